package io.seawall.client.reactor.adapter;

import static io.netty.handler.codec.http.HttpHeaderNames.COOKIE;
import static java.util.Objects.requireNonNull;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.LastHttpContent;
import io.seawall.client.http.HttpThread;
import io.seawall.client.http.Recording;
import java.io.IOException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Mono;
import reactor.netty.NettyOutbound;
import reactor.netty.http.client.HttpClientRequest;

/**
 * What a call has written, and so whether it can go out again. No publisher says whether it can be
 * read twice, and one that cannot gives an empty body and no error. Callbacks may also make a new
 * idempotency key each time. So a write is repeated only from a recording, even with no body.
 */
final class SentRequest {
  private final ReactorCall call;
  private int begun;
  private int written;
  private boolean hasBody;
  private int handlersBefore;
  private @Nullable Recording recording;
  private @Nullable HttpHeaders headers;
  private @Nullable Duration responseTimeout;
  private byte @Nullable [] whole;

  SentRequest(ReactorCall call) {
    this.call = call;
  }

  synchronized boolean canRepeat() {
    if (begun == 0 || whole != null) {
      return true;
    }
    if (recording != null) {
      return recording.allowsARepeat();
    }
    return isRead() && !hasBody && begun == written && !call.opensAWebSocket();
  }

  /** What an attempt that begins now sends in place of the application's body, if anything. */
  synchronized Internals.@Nullable Body replayFor(ReactorAttempt attempt) {
    if (recording != null) {
      whole = requireNonNull(recording.whole());
    }
    return whole == null ? null : (request, out) -> replay(attempt, request, out);
  }

  synchronized void begins(Channel channel) {
    begun++;
    // A body that is read a second time, as for a redirect, may differ.
    recording = null;
    countHandlers(channel);
  }

  /** The handlers that a replay has too. */
  synchronized void countHandlers(Channel channel) {
    handlersBefore = mayRecord() ? channel.pipeline().names().size() : 0;
  }

  synchronized void writesHead(HttpRequest head, HttpClientRequest request, Channel channel) {
    if (whole != null && !HttpThread.isSafe(head.method().name())) {
      // The recording has the cookies of doOnRequest, which the client has just added again.
      head.headers().set(COOKIE, requireNonNull(headers).getAll(COOKIE));
    }
    // A replay would lack the handlers that the application's function has added.
    if (mayRecord()
        && call.mayRepeatItsBody()
        && channel.pipeline().names().size() == handlersBefore) {
      recording = new Recording();
      recording.begin();
      headers = head.headers().copy();
      responseTimeout = call.internals.responseTimeoutOf(request);
    }
  }

  synchronized void writes(Object message, @Nullable ByteBuf bytes, boolean isLast) {
    boolean isOpaque =
        bytes == null
            ? !(message instanceof HttpRequest)
            : message instanceof LastHttpContent
                && !((LastHttpContent) message).trailingHeaders().isEmpty();
    hasBody |= isOpaque || (bytes != null && bytes.isReadable());
    written += isLast ? 1 : 0;
    if (isOpaque) {
      recording = null;
    }
    if (recording != null && bytes != null && recording.hasRoomFor(bytes.readableBytes())) {
      recording.append(ByteBufUtil.getBytes(bytes), 0, bytes.readableBytes());
    }
    if (recording != null && isLast) {
      recording.end();
    }
  }

  /** Reads are spared the cost, since they all but never have a body. */
  private boolean mayRecord() {
    return begun == 1 && !isRead() && call.guard.mayRetry();
  }

  private boolean isRead() {
    return HttpThread.isSafe(call.method());
  }

  private Publisher<Void> replay(
      ReactorAttempt attempt, HttpClientRequest request, NettyOutbound out) {
    if (HttpThread.isSafe(request.method().name())) {
      // A 303 has made it a GET.
      return call.internals.writeOwnBody(call.config, request, out);
    }
    if (!attempt.host().equals(call.guard.destination)) {
      // The recorded headers may hold a secret, and the application's body may be spent.
      return Mono.error(
          new IOException("seawall: a repeated write cannot follow a redirect to another host"));
    }
    request.requestHeaders().set(requireNonNull(headers));
    if (responseTimeout != null) {
      request.responseTimeout(responseTimeout);
    }
    byte[] bytes = requireNonNull(whole);
    return bytes.length == 0
        ? Mono.empty()
        : out.send(Mono.fromSupplier(() -> Unpooled.wrappedBuffer(bytes)));
  }
}
