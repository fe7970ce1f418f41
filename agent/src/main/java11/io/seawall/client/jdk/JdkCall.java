package io.seawall.client.jdk;

import static io.seawall.policy.settings.TimeoutSettings.NONE;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.seawall.client.FutureWaits;
import io.seawall.client.http.Canned;
import io.seawall.client.http.HttpAttempt;
import io.seawall.client.http.HttpCall;
import io.seawall.client.http.HttpThread;
import io.seawall.client.http.OpenCalls;
import io.seawall.guard.Guard;
import io.seawall.guard.Permit;
import io.seawall.guard.Problem;
import io.seawall.instrument.hook.Invocation;
import io.seawall.jvm.JdkInternals;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.net.http.HttpClient;
import java.net.http.HttpConnectTimeoutException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandler;
import java.net.http.HttpTimeoutException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** One {@code send} or {@code sendAsync}. */
final class JdkCall extends HttpCall<HttpResponse<Object>> {
  /** Before Java 16, a cancel or an interrupt stops nothing in the client. */
  static final boolean CANCELS = JdkInternals.VERSION >= 16;

  /** Spring's blocking clients, and so Gateway MVC, send asynchronously and wait for the future. */
  private static final String SPRING = "org.springframework.http.client.JdkClientHttpRequest";

  final @Nullable Executor executor;
  final HttpRequest request;
  final BodyHandler<Object> handler;
  final JdkUpload upload;
  private final Object[] arguments;
  private final @Nullable OpenCalls<JdkCall> open;
  private final long ownTimeoutNanos;
  private final long started;

  /**
   * Only until the call is answered. A client's thread ends once nothing refers to the client, and
   * that thread's idle connections refer to their last calls.
   */
  private volatile @Nullable HttpClient client;

  private volatile boolean clientStopped;
  private volatile boolean isRetry;
  private volatile @Nullable Thread springsThread;
  private @Nullable CompletableFuture<HttpResponse<Object>> result;

  @SuppressWarnings("unchecked")
  JdkCall(Guard guard, Invocation invocation, @Nullable OpenCalls<JdkCall> open) {
    super(guard, invocation);
    HttpClient receiver = (HttpClient) invocation.receiver();
    client = receiver;
    executor = receiver.executor().orElse(null);
    arguments = invocation.arguments();
    request = (HttpRequest) arguments[0];
    handler = (BodyHandler<Object>) arguments[1];
    upload = new JdkUpload(request.bodyPublisher().orElse(null), guard);
    ownTimeoutNanos = request.timeout().map(NANOSECONDS::convert).orElse(NONE);
    started = ownTimeoutNanos == NONE ? 0 : guard.watchdog.now();
    springsThread = SPRING.equals(invocation.site()) ? Thread.currentThread() : null;
    this.open = guard.enforces() ? open : null;
    if (this.open != null) {
      this.open.add(this);
    }
  }

  HttpClient client() {
    return requireNonNull(client);
  }

  HttpResponse<Object> callBlocking() throws Throwable {
    try {
      return execute();
    } finally {
      markAnswered();
    }
  }

  /** The client's {@code shutdownNow}, which itself fails the requests that it has. */
  void clientStops() {
    clientStopped = true;
    withdraw();
  }

  /** Where the client itself would not stop, a write must still go out whole. */
  boolean outlivesCancel() {
    return !CANCELS && !HttpThread.isSafe(method());
  }

  /** What is left of the request's own timeout, or null if the request can go out as it is. */
  @Nullable Duration shortenedTimeout() {
    return (isRetry || hasWaited()) && ownTimeoutNanos != NONE
        ? Duration.ofNanos(Math.max(1, callersTimeLeft()))
        : null;
  }

  @Override
  public @Nullable Thread blockedThread() {
    Thread starter = springsThread;
    return starter != null && FutureWaits.holds(starter) ? starter : super.blockedThread();
  }

  @Override
  public List<String> callersAmong(List<String> frames) {
    return springsThread != null
        ? FutureWaits.framesIfWithin(SPRING, frames)
        : super.callersAmong(frames);
  }

  private void markAnswered() {
    client = null;
    springsThread = null;
    if (open != null) {
      open.remove(this);
    }
  }

  CompletableFuture<HttpResponse<Object>> callAsynchronously() {
    CompletableFuture<HttpResponse<Object>> future =
        new CancellingFuture<>(new WeakReference<>(this));
    result = future;
    try {
      enqueue(
          (response, failure) -> {
            markAnswered();
            if (failure != null) {
              future.completeExceptionally(failure);
            } else {
              future.complete(response);
            }
          });
    } catch (RuntimeException | Error notSent) {
      markAnswered();
      throw notSent;
    }
    return future;
  }

  /** The application's arguments, with this request and this handler. */
  Object[] argumentsWith(HttpRequest sent, BodyHandler<Object> receiving) {
    Object[] copy = arguments.clone();
    copy[0] = sent;
    copy[1] = receiving;
    return copy;
  }

  @Override
  protected String method() {
    return request.method();
  }

  @Override
  protected String path() {
    return String.valueOf(request.uri().getRawPath());
  }

  @Override
  protected @Nullable String header(String name) {
    return joined(request.headers().allValues(name));
  }

  @Override
  protected long callersTimeLeft() {
    return ownTimeoutNanos == NONE ? NONE : ownTimeoutNanos - (guard.watchdog.now() - started);
  }

  @Override
  protected IOException callersTimeout() {
    return new HttpTimeoutException("request timed out");
  }

  @Override
  protected boolean canSendAgain() {
    // Once the application has completed the future itself, as by orTimeout, nobody is waiting.
    boolean awaited = result == null || !result.isDone();
    return awaited && !isWebSocket() && upload.canRepeat();
  }

  @Override
  protected HttpAttempt<HttpResponse<Object>> newAttempt(Permit permit, boolean first) {
    isRetry = !first;
    upload.newAttempt();
    return new JdkAttempt(this, permit);
  }

  @Override
  protected CompletableFuture<HttpResponse<Object>> respond(Canned response) {
    return new CannedResponse(response, request).readBy(handler);
  }

  @Override
  protected boolean hasBodyHandler() {
    return true;
  }

  @Override
  protected IOException timeoutException(Problem timeout) {
    return new HttpTimeoutException(timeout.message());
  }

  @Override
  protected IOException connectTimeoutException(Problem timeout) {
    return new HttpConnectTimeoutException(timeout.message());
  }

  @Override
  protected Throwable asThrown(IOException exception) {
    return isAsynchronous() ? new CompletionException(exception) : exception;
  }

  @Override
  protected Throwable cancellation() {
    return clientStopped
        ? asThrown(new IOException("shutdownNow"))
        : new CancellationException("Request cancelled");
  }

  @Override
  protected Throwable interruption(InterruptedException interrupt) {
    return interrupt;
  }
}
