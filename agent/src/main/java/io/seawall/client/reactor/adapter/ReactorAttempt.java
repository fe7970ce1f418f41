package io.seawall.client.reactor.adapter;

import static java.util.Collections.emptyList;
import static java.util.Objects.requireNonNull;

import io.netty.channel.Channel;
import io.netty.channel.ConnectTimeoutException;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpResponse;
import io.seawall.client.http.HttpAttempt;
import io.seawall.client.http.Stage;
import io.seawall.guard.Permit;
import io.seawall.guard.TimeoutKind;
import io.seawall.guard.WaitPhase;
import io.seawall.policy.destination.Destination;
import java.io.IOException;
import java.net.SocketAddress;
import java.nio.channels.ClosedChannelException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Subscription;
import reactor.core.CoreSubscriber;
import reactor.netty.Connection;
import reactor.netty.http.client.HttpClientRequest;
import reactor.netty.http.client.HttpClientResponse;
import reactor.util.context.Context;

/**
 * One subscription to the real request, over its redirects. It hears of each request from its
 * {@link Link}, and of the bytes from the connection's {@link Wire}.
 */
final class ReactorAttempt extends HttpAttempt<Connection> implements CoreSubscriber<Connection> {
  final ReactorCall call;
  private final Connects connects;
  private final Link link;
  private final Context context;
  private final AtomicBoolean reported = new AtomicBoolean();
  private volatile @Nullable Subscription subscription;
  private volatile boolean stopped;
  private volatile @Nullable Response response;

  // Of the latest request, and null before the first.
  private volatile @Nullable Wire wire;
  private volatile @Nullable Upload upload;

  private Destination host;
  private boolean cameWhole;

  ReactorAttempt(ReactorCall call, Permit permit) {
    super(call, permit);
    this.call = call;
    connects = new Connects(permit.guard);
    link = new Link(this, connects);
    context = call.context.put(Link.class, link);
    host = permit.guard.destination;
  }

  @Override
  protected void send() {
    trail.enter(Stage.QUEUED);
    try {
      Internals.Body replay = call.sent == null ? null : call.sent.replayFor(this);
      call.callClient(call.internals.copyOf(call.config, call.url, link, replay), this);
    } catch (Throwable thrown) {
      trail.enter(Stage.LOCAL);
      onError(thrown);
    }
  }

  @Override
  public Context currentContext() {
    return context;
  }

  @Override
  public void onSubscribe(Subscription given) {
    subscription = given;
    if (stopped) {
      given.cancel();
    } else {
      given.request(Long.MAX_VALUE);
    }
  }

  void opens(Channel channel, @Nullable SocketAddress remote) {
    Wire current = wire;
    if (current != null && current.follows(this)) {
      // It is for a call that the request's body makes, and which has inherited our context.
      return;
    }
    if (trail.status() != 0) {
      turnTo(RequestUrl.destinationAt(remote));
    }
    trail.enter(Stage.CONNECTING);
    connects.noteLookUpOf(remote);
    connects.begin(channel, nanosToTimeout());
  }

  /** Returns false if the request must not go out. */
  boolean begins(HttpClientRequest request, Channel channel) {
    Wire next = Wire.of(channel);
    Upload begun = new Upload(this, request, channel);
    // After an upgrade to h2c, a redirect comes on a stream that no wire has seen.
    boolean wasAnswered = trail.status() != 0 || (upload != null && upload().isComplete());
    synchronized (this) {
      if (stopped) {
        return false;
      }
      upload = begun;
      moveTo(next);
      if (call.sent != null) {
        call.sent.begins(channel);
      }
    }
    connects.succeeded();
    if (wasAnswered) {
      RequestUrl url = RequestUrl.parse(String.valueOf(request.resourceUrl()), false);
      turnTo(url == null ? null : url.destination);
    }
    begun.start();
    return true;
  }

  Upload upload() {
    return requireNonNull(upload);
  }

  /** Where the latest request goes. */
  Destination host() {
    return host;
  }

  /** The clock stands while the application has nothing to write. */
  void awaitSource() {
    endStep();
  }

  /** A response begins, which the client may yet answer itself, as it does a redirect. */
  void headArrives(HttpResponse head) {
    upload().stop();
    trail.enter(Stage.EXCHANGING);
    trail.answered(head.status().code(), retryAfter(head.headers()));
  }

  /** The last of a response has arrived. Returns false if that was after the timeout. */
  boolean responseEnds(boolean withItsHead) {
    cameWhole = withItsHead;
    return response == null || bodyEnded(null);
  }

  /** The connection has failed. Returns false if that was after the timeout. */
  boolean breaks(Throwable cause) {
    upload().stop();
    trail.enter(Stage.EXCHANGING);
    return response == null || bodyEnded(Errors.forEngine(cause));
  }

  /** The channel has closed. Returns false if that was after the timeout. */
  boolean closes(Channel channel) {
    Response answer = response;
    boolean asWished = answer != null && answer.wasClosedOnPurpose(channel);
    return asWished ? bodyEnded(null) : breaks(new ClosedChannelException());
  }

  boolean isAnsweredBy(Connection connection) {
    Response answer = response;
    return answer != null && answer.isOn(connection);
  }

  boolean hasResponse() {
    return response != null;
  }

  @Override
  public void onNext(Connection connection) {
    link.cut();
    HttpClientResponse head = (HttpClientResponse) connection;
    HttpHeaders headers = head.responseHeaders();
    boolean webSocket = call.opensAWebSocket();
    // A WebSocket over HTTP/2 has the status 200.
    int status = webSocket ? SWITCHING_PROTOCOLS : head.status().code();
    List<String> retryAfter = retryAfter(headers);
    upload().stop();
    if (!requireNonNull(wire).isOf(connection.channel())) {
      // After an upgrade to h2c, the response comes on a stream.
      moveTo(Wire.of(connection.channel()));
      cameWhole = false;
    }
    Response answer = new Response(this, connection, requireNonNull(wire));
    response = answer;
    trail.answered(status, retryAfter);
    String type = headers.get(HttpHeaderNames.CONTENT_TYPE);
    if (answered(status, type, headers.contains(HttpHeaderNames.CONTENT_LENGTH), retryAfter)) {
      answer.hold();
    }
    // Some versions take 103 Early Hints for the response.
    boolean hasNoMore = cameWhole || webSocket || Wire.isInterim(head.status());
    if (hasNoMore && bodyEnded(null)) {
      requireNonNull(wire).release(this);
    }
    if (stopped && !hasTimedOut()) {
      answer.discard();
    }
    returned(connection);
  }

  @Override
  public void onError(Throwable thrown) {
    link.cut();
    Wire current = wire;
    // The wire would have seen a failure of the network first.
    if (current != null && !hasTimedOut() && current.release(this) && !upload().isComplete()) {
      trail.enter(Stage.LOCAL);
    }
    if (thrown instanceof ConnectTimeoutException && connects.ranOut()) {
      noteTimeout();
      IOException ours =
          Errors.connectTimeout(
              permit.guard.timedOut(TimeoutKind.CONNECT, WaitPhase.CONNECT, requester()));
      failed(call.asThrown(ours));
    } else {
      failed(Errors.forEngine(thrown));
    }
  }

  @Override
  public void onComplete() {}

  @Override
  protected boolean getsASpan() {
    return upload != null;
  }

  @Override
  protected void abort(boolean timedOut) {
    synchronized (this) {
      stopped = true;
    }
    link.cut();
    Wire current = wire;
    if (timedOut && current != null) {
      current.onItsLoop(() -> stopAtTimeout(current));
    } else if (timedOut) {
      stopAtTimeout(null);
    } else {
      unsubscribe();
      Response answer = response;
      if (answer != null) {
        answer.discard();
      }
      failed(call.cancellation());
    }
  }

  /** It is to be retried, so the client will not report the failure of its request. */
  void reportFailedRequest() {
    Throwable failure = failure();
    if (failure != null && response == null) {
      report(failure);
    }
  }

  /** The client reports a broken response at the close, unless the reader has had its error. */
  void reportCutResponse() {
    if (requireNonNull(response).hasNoReaderLeft()) {
      report(timeoutException());
    }
  }

  /** Tells the listeners that heard it begin. A tracer ends its span there. */
  void report(Throwable failure) {
    Upload sent = upload;
    Response answer = response;
    HttpClientResponse head = answer == null ? null : answer.head();
    if (sent != null && reported.compareAndSet(false, true)) {
      requireNonNull(wire)
          .onItsLoop(() -> call.internals.tellOfError(call.config, sent.request, head, failure));
    }
  }

  void unsubscribe() {
    Subscription given = subscription;
    if (given != null) {
      given.cancel();
    }
  }

  /** What the application gets in a body. */
  Throwable timeoutInItsBody() {
    return call.shown(timeoutException());
  }

  @Override
  protected boolean isQueued() {
    return trail.stage() == Stage.QUEUED;
  }

  @Override
  protected boolean isCertainlyUnsent(Throwable failure) {
    return upload == null;
  }

  @Override
  protected CompletableFuture<Connection> handOver(Connection wanted) {
    return CompletableFuture.completedFuture(wanted);
  }

  @Override
  protected void discard(Connection unwanted) {
    requireNonNull(response).discard();
  }

  private void stopAtTimeout(@Nullable Wire current) {
    if (current != null && current.follows(this)) {
      current.cut(this);
      return;
    }
    Wire latest = wire;
    if (latest != null && !latest.equals(current)) {
      latest.onItsLoop(() -> stopAtTimeout(latest));
      return;
    }
    unsubscribe();
    connects.stop(Math.min(permit.allowanceNanos(), permit.guard.policy.timeout.idleNanos));
  }

  private void moveTo(Wire next) {
    Wire before = wire;
    if (before != null) {
      before.release(this);
    }
    wire = next;
    next.follow(this);
  }

  private void turnTo(@Nullable Destination next) {
    if (next != null) {
      // The trail takes the first host that it hears of for the call's own.
      headsFor(permit.guard.destination);
      host = next;
      headsFor(next);
    }
  }

  private static List<String> retryAfter(HttpHeaders headers) {
    return headers.contains(HttpHeaderNames.RETRY_AFTER)
        ? headers.getAll(HttpHeaderNames.RETRY_AFTER)
        : emptyList();
  }
}
