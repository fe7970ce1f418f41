package io.seawall.client.apacheasync.v4;

import io.seawall.client.apache.v4.Headers;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.http.Header;
import org.apache.http.HttpException;
import org.apache.http.HttpHeaders;
import org.apache.http.HttpResponse;
import org.apache.http.nio.ContentDecoder;
import org.apache.http.nio.IOControl;
import org.apache.http.nio.protocol.HttpAsyncResponseConsumer;
import org.apache.http.protocol.HttpContext;
import org.jspecify.annotations.Nullable;

/** One attempt's consumer. Only the end of the whole call ends the application's. */
final class Consumer4 implements HttpAsyncResponseConsumer<Object> {
  private static final int HELD_CHUNK_BYTES = 4096;

  final Attempt4 attempt;
  private final Call4 call;
  private final HttpAsyncResponseConsumer<?> application;

  /** Whether the application's consumer has the response. */
  private volatile boolean isLive;

  Consumer4(Attempt4 attempt, Call4 call) {
    this.attempt = attempt;
    this.call = call;
    application = call.application.consumer;
  }

  @Override
  public void responseReceived(HttpResponse response) throws IOException, HttpException {
    Header type = response.getFirstHeader(HttpHeaders.CONTENT_TYPE);
    if (attempt.holdsBack(
        response.getStatusLine().getStatusCode(),
        type == null ? null : type.getValue(),
        response.containsHeader(HttpHeaders.CONTENT_LENGTH),
        Headers.valuesOf(response, HttpHeaders.RETRY_AFTER),
        body -> new Replay(call, body).start(response))) {
      return;
    }
    try {
      attempt.enterOrThrow();
      isLive = true;
      application.responseReceived(response);
    } finally {
      attempt.leave();
    }
  }

  @Override
  public void consumeContent(ContentDecoder decoder, IOControl connection) throws IOException {
    if (attempt.holdsResponse() && !attempt.isStopped()) {
      attempt.progress();
      byte[] chunk = new byte[HELD_CHUNK_BYTES];
      int count;
      while (!attempt.isStopped() && (count = decoder.read(ByteBuffer.wrap(chunk))) > 0) {
        attempt.keep(ByteBuffer.wrap(chunk, 0, count));
      }
      return;
    }
    attempt.received();
    try {
      attempt.enterOrThrow();
      application.consumeContent(decoder, attempt.watch(connection));
    } catch (IOException | RuntimeException thrown) {
      attempt.blame(thrown);
      throw thrown;
    } finally {
      attempt.leave();
    }
  }

  @Override
  public void responseCompleted(HttpContext context) {
    if (isLive && !attempt.isStopped() && attempt.bodyEnded(null)) {
      application.responseCompleted(context);
    }
  }

  @Override
  public boolean isDone() {
    return isLive && !attempt.isStopped() && application.isDone();
  }

  /** The client tells the consumer first, and its minimal kind tells no one else. */
  @Override
  public void failed(Exception cause) {
    attempt.clientFailed(cause);
  }

  /** The application has aborted its request, or the pool has shut down. */
  @Override
  public boolean cancel() {
    if (!attempt.isStopped()) {
      call.application.cancel();
    }
    return true;
  }

  @Override
  public @Nullable Exception getException() {
    return null;
  }

  @Override
  public @Nullable Object getResult() {
    return null;
  }

  @Override
  public void close() {}
}
