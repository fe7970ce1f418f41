package io.seawall.monitor.publish;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One client of the metrics port. Nothing here waits for it. */
final class Scrape {
  private static final int LONGEST_HEAD = 8192;
  private static final long NANOS_TO_ASK = SECONDS.toNanos(5);
  private static final long NANOS_IN_ALL = SECONDS.toNanos(60);

  /** The JDK copies all that it is offered to native memory, at each write. */
  private static final int LARGEST_WRITE = 64 * 1024;

  private final SocketChannel channel;
  private final long began = System.nanoTime();
  private final StringBuilder head = new StringBuilder();

  /** Shared with the other clients that asked at the same time. */
  byte @Nullable [] answer;

  private @Nullable SelectionKey key;
  private @Nullable Request request;

  /** Null once it has become the answer. */
  private @Nullable CompletableFuture<byte[]> awaited;

  private int sent;
  private int length;

  Scrape(SocketChannel channel) {
    this.channel = channel;
  }

  void register(Selector selector) throws IOException {
    key = channel.configureBlocking(false).register(selector, SelectionKey.OP_READ, this);
  }

  boolean hasAsked() {
    return request != null;
  }

  /** Null while the request is incomplete. */
  @Nullable Request read() throws IOException {
    ByteBuffer buffer = ByteBuffer.allocate(LONGEST_HEAD);
    int count = channel.read(buffer);
    for (int i = 0; i < count; i++) {
      head.append(buffer.get(i) == '\r' ? "" : (char) buffer.get(i));
    }
    if (head.indexOf("\n\n") >= 0) {
      request = new Request(head.toString(), channel.socket().getInetAddress());
      return request;
    }
    if (count < 0 || head.length() >= LONGEST_HEAD) {
      throw new IOException("not a request");
    }
    return null;
  }

  void await(CompletableFuture<byte[]> response) {
    awaited = response;
    requireNonNull(key).interestOps(0);
    takeAnswerIfReady();
  }

  void takeAnswerIfReady() {
    if (awaited != null && awaited.isDone() && requireNonNull(key).isValid()) {
      byte[] bytes = awaited.join();
      awaited = null;
      answer = bytes;
      boolean headOnly = requireNonNull(request).method.equals("HEAD");
      length = headOnly ? Responses.headLength(bytes) : bytes.length;
      key.interestOps(SelectionKey.OP_WRITE);
    }
  }

  /** Sends what the socket takes. Returns whether that was the last of the answer. */
  boolean write() throws IOException {
    int count = 1;
    while (answer != null && sent < length && count > 0) {
      count = channel.write(ByteBuffer.wrap(answer, sent, Math.min(LARGEST_WRITE, length - sent)));
      sent += count;
    }
    return answer != null && sent == length;
  }

  boolean isClosed() {
    return !channel.isOpen();
  }

  boolean isOverdue() {
    return System.nanoTime() - began > (hasAsked() ? NANOS_IN_ALL : NANOS_TO_ASK);
  }

  void close() {
    answer = null;
    awaited = null;
    try {
      channel.close();
    } catch (IOException alreadyGone) {
      // Its next scrape starts afresh.
    }
  }
}
