package io.seawall.client.jdk;

import static io.seawall.policy.settings.TimeoutSettings.NONE;
import static java.util.Collections.emptyList;
import static java.util.Objects.requireNonNull;

import io.seawall.client.Causes;
import io.seawall.client.Interrupter;
import io.seawall.client.http.HttpAttempt;
import io.seawall.client.http.Stage;
import io.seawall.client.socket.Habit;
import io.seawall.guard.Alarm;
import io.seawall.guard.Permit;
import io.seawall.guard.WaitPhase;
import io.seawall.instrument.hook.Invocation;
import io.seawall.policy.destination.Destination;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpConnectTimeoutException;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandler;
import java.net.http.HttpResponse.BodySubscriber;
import java.net.http.HttpResponse.ResponseInfo;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** One sending by the JDK's client. The application's handler sees only the final response. */
final class JdkAttempt extends HttpAttempt<HttpResponse<Object>> implements BodyHandler<Object> {

  private final JdkCall call;
  private final @Nullable Interrupter interrupter;
  private volatile @Nullable CompletableFuture<?> pending;
  private volatile @Nullable ClientExchange inClient;
  private volatile @Nullable HeldBody held;
  private volatile @Nullable TimedBody body;
  private volatile boolean aborted;
  private volatile boolean abandoned;
  private volatile boolean sentACopy;
  private final AtomicInteger requests = new AtomicInteger();
  private volatile boolean checkingResponse;

  /** The application's values of the deadline header, if ours is to replace them. */
  private volatile List<String> ownDeadlines = emptyList();

  private volatile boolean setsDeadline;

  JdkAttempt(JdkCall call, Permit permit) {
    super(call, permit);
    this.call = call;
    interrupter = call.isAsynchronous() ? null : new Interrupter();
  }

  void clientStarts(Object multiExchange) {
    trail.enter(Stage.QUEUED);
    ClientExchange started = new ClientExchange(multiExchange);
    inClient = started;
    if (aborted) {
      started.cancel();
    }
  }

  /**
   * The first request, a redirect or a login. Returns the deadline header's value, if it gets one.
   */
  @Nullable String startsRequest(URI uri) {
    requests.incrementAndGet();
    checkingResponse = false;
    Destination host =
        Destination.http(uri.getScheme(), String.valueOf(uri.getHost()), uri.getPort());
    headsFor(host);
    trail.enter(Stage.CONNECTING);
    if (deadline == null || !setsDeadline) {
      return null;
    }
    List<String> values = deadline.valuesFor(host, ownDeadlines);
    return values.isEmpty() ? null : String.join(",", values);
  }

  /**
   * The client has looked up the name, and begun a connect or reserved an HTTP/2 stream. An abort
   * that came meanwhile has missed those. Java 11 would go on connecting, and the client never
   * gives back a stream that it has not used, so the connection would run out of them.
   */
  void requestBegun() {
    ClientExchange running = inClient;
    if (aborted && running != null) {
      running.retireConnection(permit.guard.watchdog);
      running.cancel();
    }
  }

  @Nullable Object connect(Invocation invocation, @Nullable InetSocketAddress to) throws Throwable {
    ClientExchange running = inClient;
    return dialer == null || running == null || to == null
        ? invocation.proceed()
        : JdkConnect.start(invocation, to, dialer, permit.guard, running);
  }

  @Override
  protected WaitPhase phaseWhenQueued() {
    return WaitPhase.QUEUE;
  }

  @Override
  protected boolean hasConnected() {
    ClientExchange running = inClient;
    return running != null && running.isConnected();
  }

  @Override
  public Habit habit() {
    ClientExchange running = inClient;
    return running != null && running.connectsAgain() ? Habit.MOVES_ON : Habit.GIVES_UP;
  }

  void checksResponse() {
    checkingResponse = true;
  }

  @Override
  @SuppressWarnings("ReferenceEquality") // Requests that differ only in their bodies are equal.
  protected void send() {
    String replaced = null;
    if (deadline != null && !call.isWebSocket()) {
      ownDeadlines = call.request.headers().allValues(deadline.name);
      setsDeadline = deadline.replaces(ownDeadlines);
      replaced = setsDeadline && !ownDeadlines.isEmpty() ? deadline.name : null;
    }
    // The request of a WebSocket has parts that no copy can have.
    HttpRequest request =
        call.isWebSocket()
            ? call.request
            : AmendedRequest.of(
                call.request, call.upload.publisherFor(this), replaced, call.shortenedTimeout());
    sentACopy = request != call.request;
    Object[] arguments = call.argumentsWith(request, this);
    Object result;
    try {
      result = callClient(arguments);
    } catch (Throwable thrown) {
      if (call.isAsynchronous() && call.isOnCallersStack()) {
        throw (RuntimeException) thrown;
      }
      boolean interrupted = thrown instanceof InterruptedException && !hasTimedOut();
      abandoned = interrupted && call.outlivesCancel();
      failed(thrown);
      // Java 11 leaves the exchange running, and the attempt's clock no longer does.
      if (abandoned) {
        abortAtTimeout();
      } else if (interrupted) {
        cancel();
      }
      return;
    }
    if (call.isAsynchronous()) {
      follow(result);
    } else {
      returned(asResponse(result));
    }
  }

  @Override
  protected boolean getsASpan() {
    return true;
  }

  @Override
  protected void abort(boolean timedOut) {

    aborted = true;
    stopDialing();
    ClientExchange running = inClient;
    if (timedOut && running != null) {
      running.retireConnection(permit.guard.watchdog);
    }
    TimedBody reading = body;
    if (reading != null) {
      reading.abort(abortReason());
      return;
    }
    HeldBody holding = held;
    boolean failsByItself = true;
    if (holding != null) {
      holding.cancel();
    } else if (running != null) {
      failsByItself = running.cancel();
    }
    // The client reports the end through its executor, which may be busy. A timeout does not wait
    // for that, and must leave the future alone: it may be a stage that a tracing agent has added
    // to end its span, and a stage that is cancelled never runs.
    if (!timedOut || !failsByItself) {
      cancelFuture();
    }
    if (timedOut && interrupter != null) {
      interrupter.interrupt();
    }
  }

  @Override
  protected void passOnCancel() {
    cancelFuture();
  }

  private void abortAtTimeout() {
    if (permit.allowanceNanos() == NONE) {
      return;
    }
    new Alarm(permit.guard.watchdog) {
      @Override
      public void run() {
        if (trail.status() == 0) {
          abort(false);
        }
      }
    }.armAt(permit.start() + permit.allowanceNanos());
  }

  private IOException abortReason() {
    return hasTimedOut() ? timeoutException() : new IOException("Request cancelled");
  }

  private void cancelFuture() {
    CompletableFuture<?> future = pending;
    if (future != null) {
      future.cancel(true);
    }
  }

  /** The stage does not tell, since no hook sees the request go out. */
  @Override
  protected boolean failedToConnect(Throwable thrown) {
    return Causes.include(thrown, ConnectException.class)
        || Causes.include(thrown, HttpConnectTimeoutException.class);
  }

  @Override
  protected boolean isCertainlyUnsent(Throwable failure) {
    // The connect may have been for a redirect or a login, after a first request was answered.
    return failedToConnect(failure)
        && requests.get() == 1
        && !checkingResponse
        && !call.upload.wasRead();
  }

  @Override
  protected Stage stageAt(@Nullable Throwable thrown) {
    boolean queued = thrown == null ? Backlog.isIn(call.executor) : Backlog.hasRefused(thrown);
    if (queued) {
      return Stage.QUEUED;
    }
    // The client's filters run the application's Authenticator and CookieHandler.
    boolean local =
        thrown == null
            ? call.upload.awaitsSource()
            : checkingResponse
                || call.upload.sourceFailed()
                || Causes.aroseIn(thrown, "requestFilters");
    return local && trail.status() == 0 ? Stage.LOCAL : trail.stage();
  }

  @Override
  protected void discard(HttpResponse<Object> unwanted) {
    HeldBody holding = held;
    if (holding != null) {
      holding.cancel();
    }
  }

  @Override
  protected CompletableFuture<HttpResponse<Object>> handOver(HttpResponse<Object> wanted) {
    HeldBody holding = held;
    if (holding == null) {
      if (body == null) {
        // No handler hears of a proxy's 407 to a CONNECT.
        bodyEnded(null);
      }
      return CompletableFuture.completedFuture(
          sentACopy ? new AmendedResponse(wanted, wanted.body(), call.request) : wanted);
    }
    try {
      TimedBody reading = applyHandler(holding.info);
      holding.releaseTo(reading);
      // A cancel that came with the headers has silenced the held body, which would keep its
      // permit.
      if (aborted) {
        reading.abort(abortReason());
      }
      return reading.getBody().thenApply(value -> new AmendedResponse(wanted, value, call.request));
    } catch (RuntimeException fromHandler) {
      holding.cancel();
      return CompletableFuture.failedFuture(new IOException(fromHandler));
    }
  }

  private Object callClient(Object[] arguments) throws Throwable {

    try {
      return requireNonNull(call.callClient(call.client(), arguments));
    } finally {

      if (interrupter != null) {
        interrupter.finish();
      }
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored")
  private void follow(Object result) {
    CompletableFuture<?> future = (CompletableFuture<?>) result;
    pending = future;
    future.whenComplete(
        (response, failure) -> {
          if (failure != null) {
            failed(failure);
          } else {
            returned(asResponse(response));
          }
        });
    if (aborted && !hasTimedOut()) {
      future.cancel(true);
    }
  }

  @Override
  public BodySubscriber<Object> apply(ResponseInfo info) {
    HttpHeaders headers = info.headers();
    String type = headers.firstValue("Content-Type").orElse(null);
    boolean hasLength = headers.firstValue("Content-Length").isPresent();
    List<String> retryAfter = headers.allValues("Retry-After");
    trail.answered(info.statusCode(), retryAfter);
    if (abandoned) {
      return call.handler.apply(info);
    }
    if (aborted || answered(info.statusCode(), type, hasLength, retryAfter)) {
      HeldBody holding = new HeldBody(info);
      held = holding;
      if (aborted) {
        holding.cancel();
      }
      return holding;
    }
    return TrustedBody.keepingMark(applyHandler(info));
  }

  private TimedBody applyHandler(ResponseInfo info) {
    try {
      TimedBody reading = new TimedBody(requireNonNull(call.handler.apply(info)), this);
      body = reading;
      return reading;
    } catch (RuntimeException | Error fromHandler) {
      bodyEnded(fromHandler);
      throw fromHandler;
    }
  }

  @SuppressWarnings("unchecked")
  private static HttpResponse<Object> asResponse(Object result) {
    return (HttpResponse<Object>) result;
  }
}
