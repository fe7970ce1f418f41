package io.seawall.client.okhttp.adapter;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.seawall.client.WeakIdentityMap;
import io.seawall.client.http.Canned;
import io.seawall.client.http.Exchange;
import io.seawall.client.http.Try;
import io.seawall.guard.Attempt;
import io.seawall.guard.Guard;
import io.seawall.hook.Invocation;
import io.seawall.policy.RetrySettings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.concurrent.CompletableFuture;
import okhttp3.Call;
import okhttp3.Callback;
import okhttp3.Headers;
import okhttp3.MediaType;
import okhttp3.Protocol;
import okhttp3.Request;
import okhttp3.Response;
import okhttp3.ResponseBody;
import org.jspecify.annotations.Nullable;

/**
 * One {@code execute} or {@code enqueue}. The first try runs the call itself, retries its clones.
 */
final class OkHttpExchange extends Exchange<Response> {
  final CallState state = new CallState(this);
  final Upload upload;
  private final Call call;
  private final Request request;
  private final WeakIdentityMap<Object, CallState> calls;

  /** WebSockets and event sources go on using the original call, so a clone cannot serve them. */
  private final boolean ownedByOkHttp;

  private final long started;
  private volatile @Nullable OkHttpTry latest;
  private volatile boolean sentUnsafeMethod;

  OkHttpExchange(
      Guard guard,
      Invocation invocation,
      @Nullable Callback callback,
      WeakIdentityMap<Object, CallState> calls) {
    super(guard, invocation);
    this.calls = calls;
    call = (Call) invocation.receiver();
    request = call.request();
    upload = new Upload(request.body(), guard);
    String owner = callback == null ? "" : callback.getClass().getName();
    ownedByOkHttp = owner.startsWith("okhttp3.internal.") || owner.startsWith("okhttp3.sse.");
    started = guard.watchdog.now();
    calls.put(call, state);
  }

  Response execute() throws Throwable {
    try {
      return call();
    } finally {
      state.markAnswered();
    }
  }

  @Nullable Void enqueue(Callback callback) {
    enqueue(
        (response, failure) -> {
          state.markAnswered();
          if (failure != null) {
            callback.onFailure(
                call,
                failure instanceof IOException ? (IOException) failure : new IOException(failure));
            return;
          }
          try {
            callback.onResponse(call, requireNonNull(response));
          } catch (IOException e) {
            throw new CallbackFailure(e);
          }
        });
    return null;
  }

  @Nullable OkHttpTry tryOf(Call running) {
    OkHttpTry candidate = latest;
    return candidate != null && candidate.call == running ? candidate : null;
  }

  /** An interceptor may send other requests than the one that the application made. */
  void sending(String method) {
    RetrySettings retry = guard.policy.retry;
    if (retry != null && !method.equals(method()) && !retry.methods.contains(method)) {
      sentUnsafeMethod = true;
    }
  }

  @Override
  protected String method() {
    return request.method();
  }

  @Override
  protected boolean hasHeader(String name) {
    return request.header(name) != null;
  }

  @Override
  protected boolean canSendAgain() {
    return !ownedByOkHttp && !sentUnsafeMethod && callTimeLeft() > 0 && upload.canRepeat();
  }

  @Override
  protected Try<Response> newTry(Attempt attempt, boolean first) {
    Call next = call;
    if (!first) {
      next = call.clone();
      calls.put(next, state);
      if (call.timeout().timeoutNanos() > 0) {
        next.timeout().timeout(Math.max(1, callTimeLeft()), NANOSECONDS);
      }
    }
    upload.newTry();
    OkHttpTry created = new OkHttpTry(this, attempt, next);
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
    return isCancelled() && callTimeLeft() > 0;
  }

  @Override
  protected Throwable cancellation() {
    return new IOException("Canceled");
  }

  /** What is left of the application's call timeout, which spans all tries. */
  private long callTimeLeft() {
    long timeout = call.timeout().timeoutNanos();
    return timeout == 0 ? Long.MAX_VALUE : timeout - (guard.watchdog.now() - started);
  }

  /** Carries what the application's callback threw back to OkHttp, which logs it. */
  static final class CallbackFailure extends UncheckedIOException {
    private static final long serialVersionUID = 1L;

    CallbackFailure(IOException cause) {
      super(cause);
    }
  }
}
