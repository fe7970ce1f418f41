package io.seawall.client.reactor.adapter;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufHolder;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPromise;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.LastHttpContent;
import io.seawall.client.http.DeadlineHeader;
import io.seawall.client.http.HttpThread;
import io.seawall.client.http.Stage;
import org.jspecify.annotations.Nullable;
import reactor.netty.http.client.HttpClientRequest;

/**
 * One request as it is written. While all that the application has given is in the socket and more
 * is to come, the wait is for the application, and the clock stands. It runs on the channel's loop.
 */
@SuppressWarnings("FutureReturnValueIgnored") // A write's result is in its promise.
final class Upload {
  private final ReactorAttempt attempt;
  final HttpClientRequest request;
  private final Channel channel;
  private final @Nullable SentRequest sent;

  /** What the declared length leaves. A publisher need not complete once it has given it all. */
  private long bytesToCome = Long.MAX_VALUE;

  private @Nullable Outflow outflow;
  private int unfinishedWrites;
  private boolean awaitsSource;
  private boolean stopped;
  private volatile boolean complete;

  Upload(ReactorAttempt attempt, HttpClientRequest request, Channel channel) {
    this.attempt = attempt;
    this.request = request;
    this.channel = channel;
    sent = attempt.call.sent;
  }

  /** The application's body function is about to run. */
  void start() {
    attempt.trail.enter(Stage.LOCAL);
    // The headers of a Mono wait for its value. Most often that is written before this task runs.
    if (!HttpThread.isSafe(request.method().name())) {
      Channels.onLoopOf(channel, this::awaitSourceIfIdle);
    }
  }

  /** A response or a failure has come, so the rest of the body no longer matters to the clock. */
  void stop() {
    stopped = true;
    resumeClock();
    if (outflow != null) {
      outflow.unwatch(channel);
    }
  }

  boolean isComplete() {
    return complete;
  }

  void write(ChannelHandlerContext context, Object message, ChannelPromise promise) {
    if (complete || stopped) {
      context.write(message, promise);
      return;
    }
    resumeClock();
    attempt.trail.enter(Stage.EXCHANGING);
    if (message instanceof HttpRequest) {
      writesHead((HttpRequest) message);
    }
    ByteBuf bytes = bytesOf(message);
    bytesToCome -= bytes == null ? 0 : bytes.readableBytes();
    // On HTTP/2 a WebSocket's handshake is a head that nothing ends.
    complete =
        message instanceof LastHttpContent || bytesToCome <= 0 || attempt.call.opensAWebSocket();
    if (sent != null) {
      sent.writes(message, bytes, complete);
    }
    if (outflow == null && attempt.watchesProgress() && Outflow.isNeededFor(message, bytes)) {
      outflow = Outflow.watch(channel, attempt);
    }
    if (complete) {
      context.write(message, promise);
      return;
    }
    unfinishedWrites++;
    // Reactor Netty's own promise takes no listener.
    context
        .write(message)
        .addListener(
            written -> {
              unfinishedWrites--;
              Outflow.relay(written, promise);
              if (written.isSuccess()) {
                attempt.progress();
                awaitSourceIfIdle();
              }
            });
  }

  private void writesHead(HttpRequest head) {
    if (attempt.call.sentHeaders == null) {
      attempt.call.sentHeaders = head.headers();
    }
    if (!(head instanceof LastHttpContent) && !HttpUtil.isTransferEncodingChunked(head)) {
      bytesToCome = HttpUtil.getContentLength(head, Long.MAX_VALUE);
    }
    if (sent != null) {
      sent.writesHead(head, request, channel);
    }
    DeadlineHeader deadline = attempt.deadline;
    if (deadline != null && !attempt.call.opensAWebSocket()) {
      HttpHeaders headers = head.headers();
      headers.set(deadline.name, deadline.valuesFor(attempt.host(), headers.getAll(deadline.name)));
    }
  }

  private void awaitSourceIfIdle() {
    if (unfinishedWrites == 0 && !complete && !stopped && !awaitsSource) {
      awaitsSource = true;
      attempt.trail.enter(Stage.LOCAL);
      attempt.awaitSource();
    }
  }

  private void resumeClock() {
    if (awaitsSource) {
      awaitsSource = false;
      attempt.beginWaitForCallback();
    }
  }

  /** Null for a head alone, and for a file or the like. */
  private static @Nullable ByteBuf bytesOf(Object message) {
    if (message instanceof ByteBufHolder) {
      return ((ByteBufHolder) message).content();
    }
    return message instanceof ByteBuf ? (ByteBuf) message : null;
  }
}
