package io.seawall.client.apacheasync.v5;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.seawall.client.NamedField;
import io.seawall.client.apache.v5.Headers;
import io.seawall.client.apacheasync.AsyncAttempt;
import io.seawall.client.http.DeadlineHeader;
import io.seawall.client.http.Stage;
import io.seawall.guard.Alarm;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.hc.core5.concurrent.Cancellable;
import org.apache.hc.core5.http.EntityDetails;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.HttpHeaders;
import org.apache.hc.core5.http.HttpRequest;
import org.apache.hc.core5.http.HttpResponse;
import org.apache.hc.core5.http.HttpStatus;
import org.apache.hc.core5.http.message.BasicHttpRequest;
import org.apache.hc.core5.http.nio.AsyncClientExchangeHandler;
import org.apache.hc.core5.http.nio.CapacityChannel;
import org.apache.hc.core5.http.nio.DataStreamChannel;
import org.apache.hc.core5.http.nio.RequestChannel;
import org.apache.hc.core5.http.protocol.HttpContext;
import org.jspecify.annotations.Nullable;

/** One request and its response on a connection, between the connection and the chain. */
final class Exchange5 implements AsyncClientExchangeHandler {
  private static final String HTTP2 = "org.apache.hc.core5.http2.";
  private static final long PAST_LINGER_NANOS = MILLISECONDS.toNanos(1100);

  /** The channel that a stream hands out is an inner class in some versions, and else a lambda. */
  private static final NamedField STREAM_HANDLER = new NamedField("this$0", "arg$1");

  private static final NamedField STREAM = new NamedField("outputChannel");
  private static final NamedField REQUEST_ENDED = new NamedField("localEndStream");
  private static final NamedField RESPONSE_ENDED = new NamedField("remoteEndStream");
  private static final NamedField RESET_DEADLINE = new NamedField("deadline");

  private final Attempt5 attempt;
  private final AsyncClientExchangeHandler chain;
  private final AtomicBoolean chainEnded = new AtomicBoolean();

  /** Set once the request's head is out. A reset before that would break the whole connection. */
  private volatile @Nullable RequestChannel begun;

  private volatile boolean over;
  private volatile boolean isConsuming;
  private boolean isTunnel;
  private boolean reachedChannel;

  Exchange5(Attempt5 attempt, AsyncClientExchangeHandler chain) {
    this.attempt = attempt;
    this.chain = chain;
  }

  boolean isWaitingToBegin() {
    return begun == null && !over;
  }

  boolean isOver() {
    return over;
  }

  boolean isHttp2() {
    RequestChannel channel = begun;
    return channel != null && isHttp2(channel);
  }

  private static boolean isHttp2(RequestChannel channel) {
    return channel.getClass().getName().startsWith(HTTP2);
  }

  /** Returns false if it has no HTTP/2 stream. */
  synchronized boolean resetStream() {
    Object stream = isHttp2() ? STREAM.of(STREAM_HANDLER.of(begun)) : null;
    if (!(stream instanceof Cancellable)) {
      return false;
    }
    if (!((Cancellable) stream).cancel()
        && Long.valueOf(0).equals(RESET_DEADLINE.of(stream))
        && Boolean.FALSE.equals(RESPONSE_ENDED.of(stream))) {
      // HttpCore 5.1 resets no stream whose request is complete.
      REQUEST_ENDED.set(stream, false);
      ((Cancellable) stream).cancel();
    }
    // The stream keeps its place for a second, and after that until the connection next writes.
    new Alarm(attempt.permit.guard.watchdog) {
      @Override
      public void run() {
        ((DataStreamChannel) stream).requestOutput();
      }
    }.armAfter(PAST_LINGER_NANOS);
    return true;
  }

  /**
   * Lets the application's interceptors see an end, though the connection reports none. That frees
   * the chain's decompressor, so it waits until the I/O thread has left that.
   */
  void endChain() {
    if (!isConsuming && chainEnded.compareAndSet(false, true)) {
      Runtime5.refuse(chain::failed);
    }
  }

  @Override
  public void produceRequest(RequestChannel channel, HttpContext context)
      throws HttpException, IOException {
    try {
      chain.produceRequest((request, body, given) -> send(channel, request, body, given), context);
    } catch (HttpException | IOException | RuntimeException thrown) {
      if (!reachedChannel) {
        attempt.failsLocally();
      }
      throw thrown;
    }
    begun = channel;
    if (attempt.isStopped()) {
      attempt.runtime.stop();
    }
  }

  private void send(
      RequestChannel channel,
      HttpRequest request,
      @Nullable EntityDetails body,
      HttpContext context)
      throws HttpException, IOException {
    reachedChannel = true;
    isTunnel = AsyncAttempt.isTunnel(request.getMethod());
    if (attempt.startsRequest(request.getMethod(), String.valueOf(request.getPath()))) {
      if (!isTunnel) {
        attempt.completeHeaders(request);
        setDeadline(request);
      }
      channel.sendRequest(request, body, context);
    } else if (isHttp2(channel) && attempt.runtime.mayShareConnections()) {
      // The stream must begin before it can be reset, and an exception would end its neighbours.
      channel.sendRequest(
          new BasicHttpRequest("OPTIONS", request.getScheme(), request.getAuthority(), "*"),
          null,
          context);
    } else {
      throw new InterruptedIOException();
    }
  }

  private void setDeadline(HttpRequest request) {
    DeadlineHeader header = attempt.deadline;
    if (header != null) {
      List<String> present = Headers.valuesOf(request, header.name);
      List<String> wanted = attempt.deadlineValues(present);
      if (!wanted.equals(present)) {
        request.removeHeaders(header.name);
        wanted.forEach(value -> request.addHeader(header.name, value));
      }
    }
  }

  @Override
  public int available() {
    return attempt.isStopped() ? 0 : chain.available();
  }

  @Override
  public void produce(DataStreamChannel channel) throws IOException {
    if (!attempt.isStopped()) {
      chain.produce(channel);
    }
  }

  @Override
  public void consumeInformation(HttpResponse response, HttpContext context)
      throws HttpException, IOException {
    if (!attempt.isStopped()) {
      chain.consumeInformation(response, context);
    }
  }

  @Override
  public void consumeResponse(
      HttpResponse response, @Nullable EntityDetails details, HttpContext context)
      throws HttpException, IOException {
    if (attempt.isStopped()) {
      return;
    }
    int status = response.getCode();
    if (!isTunnel || status >= HttpStatus.SC_SERVER_ERROR) {
      attempt.serverAnswered(status, Headers.valuesOf(response, HttpHeaders.RETRY_AFTER));
    }
    if (!isTunnel
        && (status / 100 == 3
            || status == HttpStatus.SC_UNAUTHORIZED
            || status == HttpStatus.SC_PROXY_AUTHENTICATION_REQUIRED)) {
      attempt.isSentOn();
    }
    if (details == null) {
      responseEnds();
    }
    try {
      chain.consumeResponse(response, details, context);
    } catch (HttpException | IOException | RuntimeException thrown) {
      attempt.failsLocally();
      throw thrown;
    }
  }

  @Override
  public void updateCapacity(CapacityChannel channel) throws IOException {
    if (!attempt.isStopped()) {
      chain.updateCapacity(channel);
    }
  }

  @Override
  public void consume(ByteBuffer source) throws IOException {
    isConsuming = true;
    try {
      if (!attempt.isStopped()) {
        attempt.progress();
        chain.consume(source);
      }
    } catch (IOException | RuntimeException thrown) {
      attempt.failsLocally();
      throw thrown;
    } finally {
      isConsuming = false;
      if (attempt.isStopped()) {
        endChain();
      }
    }
  }

  @Override
  public void streamEnd(@Nullable List<? extends Header> trailers)
      throws HttpException, IOException {
    if (!attempt.isStopped()) {
      responseEnds();
      chain.streamEnd(trailers);
    }
  }

  /** The client may now pause before a retry of its own, which is no wait for the server. */
  private void responseEnds() {
    over = true;
    chainEnded.set(true);
    if (!isTunnel) {
      attempt.trail.enter(Stage.LOCAL);
    }
  }

  @Override
  public void failed(Exception cause) {
    if (attempt.holdsResponse() && !attempt.isStopped()) {
      // The client's own retry would give the consumer a response, and ours a second one.
      over = true;
      attempt.stopNow(cause);
    } else if (endsEarly()) {
      attempt.trail.broke(cause);
      chain.failed(cause);
    }
  }

  @Override
  public void cancel() {
    if (endsEarly()) {
      chain.cancel();
    }
  }

  /** Returns whether the chain is to be told. */
  private boolean endsEarly() {
    over = true;
    if (attempt.isStopped()) {
      attempt.runtime.stop();
      return false;
    }
    chainEnded.set(true);
    return true;
  }

  @Override
  public void releaseResources() {
    chain.releaseResources();
  }
}
