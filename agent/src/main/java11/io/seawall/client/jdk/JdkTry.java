package io.seawall.client.jdk;

import static java.util.Objects.requireNonNull;

import io.seawall.client.Causes;
import io.seawall.client.Interrupter;
import io.seawall.client.http.DeadlineHeader;
import io.seawall.client.http.Try;
import io.seawall.guard.Attempt;
import java.io.IOException;
import java.net.ConnectException;
import java.net.http.HttpClient;
import java.net.http.HttpConnectTimeoutException;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodySubscriber;
import java.net.http.HttpResponse.ResponseInfo;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One sending by the JDK's client. The application's handler sees only the final response. */
final class JdkTry extends Try<HttpResponse<Object>> {
  /** The try that this thread is handing to the client. */
  private static final ThreadLocal<@Nullable JdkTry> SENDING = new ThreadLocal<>();

  private final JdkExchange exchange;
  private final @Nullable Interrupter interrupter;
  private volatile @Nullable CompletableFuture<?> pending;
  private volatile @Nullable ClientExchange inClient;
  private volatile @Nullable HeldBody held;
  private volatile @Nullable TimedBody body;
  private volatile boolean aborted;

  JdkTry(JdkExchange exchange, Attempt attempt) {
    super(exchange, attempt);
    this.exchange = exchange;
    interrupter = exchange.isAsynchronous() ? null : new Interrupter();
  }

  /** The client is about to start this exchange, for a guarded call or any other. */
  static void clientStarts(Object multiExchange) {
    JdkTry sending = SENDING.get();
    if (sending == null) {
      return;
    }
    SENDING.set(null);
    ClientExchange started = new ClientExchange(multiExchange);
    sending.inClient = started;
    if (sending.aborted) {
      started.cancel();
    }
  }

  @Override
  protected void send() {
    DeadlineHeader deadline = deadlineHeader(exchange.request.headers()::allValues);
    // The request of a WebSocket has parts that no copy can have.
    HttpRequest request =
        Requests.with(
            exchange.request,
            exchange.upload.publisherFor(this),
            deadline == null || exchange.isWebSocket() ? null : deadline);
    Object[] arguments = exchange.argumentsWith(request, this::onHeaders);
    Object result;
    try {
      result = callClient(arguments);
    } catch (Throwable thrown) {
      if (exchange.isAsynchronous() && exchange.isOnCallersStack()) {
        throw (RuntimeException) thrown;
      }
      failed(thrown);
      if (thrown instanceof InterruptedException) {
        // Java 11 leaves the exchange running, and no clock would end it now.
        abort(false);
      }
      return;
    }
    if (exchange.isAsynchronous()) {
      await(result);
    } else {
      returned(asResponse(result));
    }
  }

  @Override
  protected void abort(boolean timedOut) {
    if (exchange.isObserved()) {
      cancelFuture();
      return;
    }
    aborted = true;
    ClientExchange running = inClient;
    if (timedOut && running != null) {
      running.retireConnection(attempt.guard.watchdog);
    }
    TimedBody reading = body;
    if (reading != null) {
      reading.abort(timedOut ? timeoutException() : new IOException("Request cancelled"));
      return;
    }
    HeldBody holding = held;
    if (holding != null) {
      holding.cancel();
    } else if (running != null) {
      running.cancel();
    }
    // The client reports the end through its executor, which may be busy.
    cancelFuture();
    if (timedOut && interrupter != null) {
      interrupter.interrupt();
    }
  }

  private void cancelFuture() {
    CompletableFuture<?> future = pending;
    if (future != null) {
      future.cancel(true);
    }
  }

  @Override
  protected boolean isCertainlyUnsent(Throwable failure) {
    boolean neverConnected =
        Causes.include(failure, ConnectException.class)
            || Causes.include(failure, HttpConnectTimeoutException.class);
    // The connect may have been for a redirect or a login, after a first request was answered.
    boolean firstConnect =
        (exchange.upload.hasContent() && !exchange.request.expectContinue())
            ? !exchange.upload.wasRead()
            : exchange.client.followRedirects() == HttpClient.Redirect.NEVER
                && exchange.client.authenticator().isEmpty();
    return neverConnected && firstConnect;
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
      return CompletableFuture.completedFuture(wanted);
    }
    try {
      TimedBody reading = applyHandler(holding.info);
      holding.releaseTo(reading);
      return reading.getBody().thenApply(value -> new ResponseWithBody(wanted, value));
    } catch (RuntimeException fromHandler) {
      holding.cancel();
      return CompletableFuture.failedFuture(new IOException(fromHandler));
    }
  }

  private Object callClient(Object[] arguments) throws Throwable {
    SENDING.set(this);
    try {
      return requireNonNull(exchange.callClient(exchange.client, arguments));
    } finally {
      SENDING.set(null);
      if (interrupter != null) {
        interrupter.finish();
      }
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored")
  private void await(Object result) {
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
    if (aborted) {
      future.cancel(true);
    }
  }

  private BodySubscriber<Object> onHeaders(ResponseInfo info) {
    HttpHeaders headers = info.headers();
    String type = headers.firstValue("Content-Type").orElse(null);
    if (aborted || answered(info.statusCode(), type, headers.allValues("Retry-After"))) {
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
      TimedBody reading = new TimedBody(requireNonNull(exchange.handler.apply(info)), this);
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
