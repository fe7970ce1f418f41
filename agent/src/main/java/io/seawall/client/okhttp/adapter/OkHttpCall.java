package io.seawall.client.okhttp.adapter;

import static io.seawall.policy.settings.TimeoutSettings.NONE;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.seawall.client.WeakIdentityMap;
import io.seawall.client.http.Canned;
import io.seawall.client.http.HttpAttempt;
import io.seawall.client.http.HttpCall;
import io.seawall.client.http.OpenCalls;
import io.seawall.guard.Guard;
import io.seawall.guard.Permit;
import io.seawall.instrument.hook.Invocation;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import okhttp3.Call;
import okhttp3.Callback;
import okhttp3.Headers;
import okhttp3.MediaType;
import okhttp3.OkHttpClient;
import okhttp3.Protocol;
import okhttp3.Request;
import okhttp3.Response;
import okhttp3.ResponseBody;
import org.jspecify.annotations.Nullable;

/**
 * One {@code execute} or {@code enqueue}. The first attempt runs the call itself, retries its
 * clones.
 */
final class OkHttpCall extends HttpCall<Response> {
  final CallState state = new CallState(this);
  final OkHttpUpload upload;
  final OkHttpClient client;
  private final Call realCall;
  private final Request request;
  private final @Nullable Object tags;
  private final WeakIdentityMap<Object, CallState> calls;

  /** WebSockets and event sources go on using the original call, so a clone cannot serve them. */
  private final boolean ownedByOkHttp;

  private final OpenCalls<Call> openCalls;
  private final long callTimeoutNanos;
  private final boolean acceptedCalls;

  /** What the application gave {@code timeout().deadline}, by {@code nanoTime}, or {@code NONE}. */
  private final long ownDeadline;

  /** When the call timeout began, which for {@code enqueue} is on leaving the queue. */
  private volatile long started;

  private volatile boolean hasStarted;
  private volatile @Nullable ExecutorLease lease;
  private volatile @Nullable OkHttpAttempt latest;

  OkHttpCall(
      Guard guard,
      Invocation invocation,
      @Nullable Callback callback,
      WeakIdentityMap<Object, CallState> calls,
      OpenCalls.Index<Call> open) {
    super(guard, invocation);
    this.calls = calls;
    realCall = (Call) invocation.receiver();
    request = realCall.request();
    upload = new OkHttpUpload(request.body(), guard);
    String owner = callback == null ? "" : callback.getClass().getName();
    ownedByOkHttp = owner.startsWith("okhttp3.internal.") || owner.startsWith("okhttp3.sse.");
    client = RealCalls.clientOf(realCall);
    tags = guard.mayRetry() ? RealCalls.tagsOf(realCall) : null;
    openCalls = open.of(client.dispatcher());
    callTimeoutNanos = realCall.timeout().timeoutNanos();
    ownDeadline = realCall.timeout().hasDeadline() ? realCall.timeout().deadlineNanoTime() : NONE;
    acceptedCalls = callback != null && !isShutDown();
    if (callback == null) {
      startCallTimeout();
    }
    calls.put(realCall, state);
    openCalls.add(realCall);
  }

  void startCallTimeout() {
    if (!hasStarted) {
      started = guard.watchdog.now();
      hasStarted = true;
    }
  }

  /** Whether the dispatcher would have taken the call, had we not held it until its shutdown. */
  boolean missedDispatcher() {
    return acceptedCalls && hasWaited() && isShutDown();
  }

  private boolean isShutDown() {
    return client.dispatcher().executorService().isShutdown();
  }

  /** Gives up all that made the dispatcher look busy on this call's behalf. */
  private void close() {
    state.markAnswered();
    try {
      openCalls.remove(realCall);
    } finally {
      ExecutorLease taken = lease;
      if (taken != null) {
        taken.remove(this);
      }
      releaseDispatcherThread();
    }
  }

  private void releaseDispatcherThread() {
    OkHttpAttempt last = latest;
    if (last != null) {
      last.releaseThread();
    }
  }

  Response executeAndClose() throws Throwable {
    try {
      return execute();
    } finally {
      close();
    }
  }

  @Nullable Void enqueue(Callback callback) {
    try {
      enqueue(
          (response, failure) -> {
            state.markAnswered();
            try {
              callBack(callback, response, failure);
            } finally {
              close();
            }
          });
    } catch (RuntimeException | Error notEnqueued) {
      close();
      throw notEnqueued;
    }
    return null;
  }

  private void callBack(
      Callback callback, @Nullable Response response, @Nullable Throwable failure) {
    if (failure != null) {
      callback.onFailure(
          realCall,
          failure instanceof IOException ? (IOException) failure : new IOException(failure));
      return;
    }
    try {
      callback.onResponse(realCall, requireNonNull(response));
    } catch (IOException e) {
      throw new CallbackFailure(e);
    }
  }

  @Override
  protected void leavesClient() {
    ExecutorService executor = client.dispatcher().executorService();
    ExecutorLease taken = ExecutorLease.on(executor);
    lease = taken;
    taken.add(this, executor);
    releaseDispatcherThread();
  }

  @Nullable OkHttpAttempt attemptOf(Call running) {
    OkHttpAttempt candidate = latest;
    return candidate != null && candidate.realCall == running ? candidate : null;
  }

  @Override
  protected String method() {
    return request.method();
  }

  @Override
  protected String path() {
    return request.url().encodedPath();
  }

  @Override
  protected @Nullable String header(String name) {
    return joined(request.headers(name));
  }

  @Override
  protected boolean hasInterceptors() {
    return !client.interceptors().isEmpty();
  }

  @Override
  protected boolean mayUseCache() {
    return (client.cache() != null && method().equals("GET"))
        || (header("Cache-Control") != null && request.cacheControl().onlyIfCached());
  }

  @Override
  protected boolean canSendAgain() {
    // After a shutdown nobody would wait for a retry, and the callback might never come.
    boolean abandoned = isAsynchronous() && isShutDown();
    return !ownedByOkHttp && !abandoned && upload.canRepeat();
  }

  @Override
  protected HttpAttempt<Response> newAttempt(Permit permit, boolean first) {
    Call next = realCall;
    if (!first) {
      next = RealCalls.cloneWith(tags, realCall);
      calls.put(next, state);
      if (ownDeadline != NONE) {
        next.timeout().deadlineNanoTime(ownDeadline);
      }
    }
    if ((hasWaited() || !first) && callTimeoutLeft() != NONE) {
      next.timeout().timeout(Math.max(1, callTimeoutLeft()), NANOSECONDS);
    } else if (!first) {
      next.timeout().timeout(callTimeoutNanos, NANOSECONDS);
    }
    state.runs(next);
    upload.newAttempt();
    OkHttpAttempt created = new OkHttpAttempt(this, permit, next);
    latest = created;
    return created;
  }

  @Override
  protected CompletableFuture<Response> respond(Canned response) {
    String type = response.contentType();
    long now = System.currentTimeMillis();
    return CompletableFuture.completedFuture(
        new Response.Builder()
            .request(request)
            .protocol(Protocol.HTTP_1_1)
            .code(response.status)
            .message(Canned.REASON_PHRASE)
            .headers(Headers.of(response.headers))
            .body(ResponseBody.create(type == null ? null : MediaType.parse(type), response.body))
            .sentRequestAtMillis(now)
            .receivedResponseAtMillis(now)
            .build());
  }

  /** OkHttp's own call timeout also works by cancelling, and that does speak against the host. */
  @Override
  protected boolean wasCancelledBy(Throwable failure) {
    return isCancelled() && callersTimeLeft() > 0;
  }

  @Override
  protected Throwable cancellation() {
    return new IOException("Canceled");
  }

  @Override
  protected long callersTimeLeft() {
    return Math.min(
        callTimeoutLeft(), ownDeadline == NONE ? NONE : ownDeadline - System.nanoTime());
  }

  private long callTimeoutLeft() {
    return callTimeoutNanos == 0 || !hasStarted
        ? NONE
        : callTimeoutNanos - (guard.watchdog.now() - started);
  }

  /** Carries what the application's callback threw back to OkHttp, which logs it. */
  static final class CallbackFailure extends UncheckedIOException {
    private static final long serialVersionUID = 1L;

    CallbackFailure(IOException cause) {
      super(cause);
    }
  }
}
