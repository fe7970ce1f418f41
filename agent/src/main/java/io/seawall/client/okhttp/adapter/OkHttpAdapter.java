package io.seawall.client.okhttp.adapter;

import io.seawall.client.WeakIdentityMap;
import io.seawall.client.http.DeadlineHeader;
import io.seawall.client.okhttp.OkHttpHooks.Operation;
import io.seawall.guard.Guard;
import io.seawall.hook.Adapter;
import io.seawall.hook.Invocation;
import io.seawall.policy.Destination;
import io.seawall.route.Routes;
import okhttp3.Call;
import okhttp3.Callback;
import okhttp3.HttpUrl;
import okhttp3.Interceptor;
import okhttp3.Request;
import org.jspecify.annotations.Nullable;

/** Guards {@code Call.execute} and {@code enqueue}. This package loads once for each OkHttp. */
public final class OkHttpAdapter implements Adapter {
  /** The try whose request this thread is writing. */
  private static final ThreadLocal<@Nullable OkHttpTry> TRANSMITTING = new ThreadLocal<>();

  private final Routes routes;

  /** Guarded calls and the clones that retry them. */
  private final WeakIdentityMap<Object, CallState> calls = new WeakIdentityMap<>();

  public OkHttpAdapter(Routes routes) {
    this.routes = routes;
  }

  @Override
  public @Nullable Object intercept(Invocation invocation) throws Throwable {
    switch ((Operation) invocation.operation()) {
      case EXECUTE:
        return start(invocation, false);
      case ENQUEUE:
        return start(invocation, true);
      case ADD_HEADERS:
        return addDeadline(invocation);
      case INTERCEPT:
        return watchNetwork(invocation);
      case WRITE_BODY:
        OkHttpTry owner = TRANSMITTING.get();
        return owner == null ? invocation.proceed() : owner.writeBody(invocation);
      case CANCEL:
        return cancel(invocation);
      case IS_CANCELED:
        return isCanceled(invocation);
    }
    throw new AssertionError();
  }

  private @Nullable Object cancel(Invocation invocation) throws Throwable {
    CallState state = calls.get(invocation.receiver());
    if (state != null) {
      state.onCancel();
    }
    return invocation.proceed();
  }

  private @Nullable Object isCanceled(Invocation invocation) throws Throwable {
    CallState state = calls.get(invocation.receiver());
    if (state != null && (state.isAnswered() || state.isCancelledByApplication())) {
      return state.isCancelledByApplication();
    }
    return invocation.proceed();
  }

  private @Nullable Object start(Invocation invocation, boolean asynchronous) throws Throwable {
    Call call = (Call) invocation.receiver();
    Callback callback = asynchronous ? (Callback) invocation.arguments()[0] : null;
    Guard guard = asynchronous && callback == null ? null : guardFor(call, invocation.site());
    if (guard == null) {
      return invocation.proceed();
    }
    OkHttpExchange exchange = new OkHttpExchange(guard, invocation, callback, calls);
    return callback == null ? exchange.execute() : exchange.enqueue(callback);
  }

  private @Nullable Guard guardFor(Call call, @Nullable String site) {
    // A decorator is guarded where it calls the real call, and so only once.
    String type = call.getClass().getName();
    if (!type.startsWith("okhttp3.") || !type.endsWith(".RealCall")) {
      return null;
    }
    Request request = call.request();
    HttpUrl url = request.url();
    Guard guard =
        routes
            .to(Destination.http(url.host(), url.port()))
            .guard(request.method(), url.encodedPath(), site);
    // OkHttp fails these at once, in its own way.
    return guard == null || call.isExecuted() || call.isCanceled() ? null : guard;
  }

  private @Nullable OkHttpTry tryOf(Interceptor.Chain chain) {
    CallState state = calls.get(chain.call());
    return state == null ? null : state.tryRunning(chain.call());
  }

  /** Where OkHttp adds its own headers: after the queue and the application's interceptors. */
  private @Nullable Object addDeadline(Invocation invocation) throws Throwable {
    Interceptor.Chain chain = (Interceptor.Chain) invocation.receiver();
    Request request = (Request) invocation.arguments()[0];
    OkHttpTry owner = tryOf(chain);
    DeadlineHeader deadline = owner == null ? null : owner.deadlineHeader(request::headers);
    return deadline == null
        ? invocation.proceed()
        : invocation.proceed(
            chain, request.newBuilder().header(deadline.name, deadline.value).build());
  }

  private @Nullable Object watchNetwork(Invocation invocation) throws Throwable {
    Interceptor.Chain chain = (Interceptor.Chain) invocation.arguments()[0];
    OkHttpTry owner = tryOf(chain);
    if (owner == null) {
      return invocation.proceed();
    }
    if (chain.connection() == null) {
      owner.connecting(chain.request());
      return invocation.proceed();
    }
    TRANSMITTING.set(owner);
    try {
      owner.transmitting(chain.request(), chain.connection());
      return invocation.proceed();
    } finally {
      owner.transmitted();
      TRANSMITTING.set(null);
    }
  }
}
