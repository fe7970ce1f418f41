package io.seawall.client.okhttp.adapter;

import static io.seawall.client.okhttp.OkHttpHooks.OLDEST_VERSION;
import static java.util.Objects.requireNonNull;

import io.seawall.call.Attempt;
import io.seawall.client.WeakIdentityMap;
import io.seawall.client.http.DeadlineHeader;
import io.seawall.client.http.HttpThread;
import io.seawall.client.http.OpenCalls;
import io.seawall.client.http.Resends;
import io.seawall.client.okhttp.OkHttpHooks.Operation;
import io.seawall.client.socket.Dialer;
import io.seawall.guard.Guard;
import io.seawall.guard.route.Routes;
import io.seawall.instrument.hook.Adapter;
import io.seawall.instrument.hook.Invocation;
import io.seawall.jvm.OwnClasses;
import io.seawall.jvm.log.Log;
import io.seawall.policy.destination.Destination;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import okhttp3.Call;
import okhttp3.Callback;
import okhttp3.Dispatcher;
import okhttp3.HttpUrl;
import okhttp3.Interceptor;
import okhttp3.Request;
import okhttp3.Response;
import okhttp3.internal.connection.ConnectInterceptor;
import okhttp3.internal.http.CallServerInterceptor;
import okhttp3.internal.http.RealInterceptorChain;
import okhttp3.internal.http.RetryAndFollowUpInterceptor;
import okhttp3.internal.http2.ConnectionShutdownException;
import org.jspecify.annotations.Nullable;

/** Guards {@code Call.execute} and {@code enqueue}. This package loads once for each OkHttp. */
public final class OkHttpAdapter implements Adapter {

  static {
    OwnClasses.initialize(SharedConnection.class);
  }

  private final Routes routes;

  /** Guarded calls and the clones that retry them. */
  private final WeakIdentityMap<Object, CallState> calls = new WeakIdentityMap<>();

  private final OpenCalls.Index<Call> openCalls = new OpenCalls.Index<>();
  private final RacingConnects racing = new RacingConnects();
  private final boolean supported = hasCallTimeouts();

  public OkHttpAdapter(Routes routes) {
    this.routes = routes;
    if (!supported) {
      Log.unprotected("calls through OkHttp before " + OLDEST_VERSION + " are not protected");
    }
  }

  private static boolean hasCallTimeouts() {
    return Arrays.stream(Call.class.getMethods())
        .anyMatch(method -> method.getName().equals("timeout"));
  }

  @Override
  public @Nullable Object intercept(Invocation invocation) throws Throwable {
    if (!supported) {
      return invocation.proceed();
    }
    switch ((Operation) invocation.operation()) {
      case EXECUTE:
        return start(invocation, false);
      case ENQUEUE:
        return start(invocation, true);
      case ADD_HEADERS:
        return addDeadline(invocation);
      case INTERCEPT:
        return runInterceptor(invocation);
      case PLAN_CONNECT:
        return racing.plan(invocation);
      case RACE_CONNECT:
        return racing.connect(invocation);
      case WRITE_BODY:
        Attempt<?> writing = invocation.context().attempt();
        return writing instanceof OkHttpAttempt
            ? ((OkHttpAttempt) writing).writeBody(invocation)
            : invocation.proceed();
      case CANCEL:
        return cancel(invocation);
      case CANCEL_ALL:
        openCalls.of(invocation.receiver()).all().forEach(Call::cancel);
        return null;
      case IS_CANCELED:
        return isCanceled(invocation);
      case IS_EXECUTED:
        return calls.get(invocation.receiver()) != null
            || Boolean.TRUE.equals(invocation.proceed());
      case LIST_QUEUED:
        List<Object> queued = new ArrayList<>((List<?>) requireNonNull(invocation.proceed()));
        queued.addAll(heldCallsOf(invocation.receiver()));
        return Collections.unmodifiableList(queued);
      case COUNT_QUEUED:
        return (Integer) requireNonNull(invocation.proceed())
            + heldCallsOf(invocation.receiver()).size();
      case SET_IDLE_CALLBACK:
        return setIdleCallback(invocation);
      case GET_IDLE_CALLBACK:
        Object set = invocation.proceed();
        return set instanceof IdleCallback ? ((IdleCallback) set).own : set;
    }
    throw new AssertionError();
  }

  private @Nullable Object setIdleCallback(Invocation invocation) throws Throwable {
    Dispatcher dispatcher = (Dispatcher) invocation.receiver();
    Runnable own = (Runnable) invocation.arguments()[0];
    return own == null
        ? invocation.proceed()
        : invocation.proceed(
            dispatcher, new IdleCallback(own, dispatcher, openCalls.of(dispatcher)));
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
    if (state == null) {
      return invocation.proceed();
    }
    // Only interceptors see our cancel, since it has to end their own retry loops. Others must
    // not: Retrofit, for one, drops the outcome of a call that reports a cancel.
    return state.wasCancelledNotByUs()
        || (Boolean.TRUE.equals(invocation.proceed()) && isInInterceptor());
  }

  private static boolean isInInterceptor() {
    return Arrays.stream(new Throwable().getStackTrace())
        .anyMatch(frame -> frame.getClassName().equals(RealInterceptorChain.class.getName()));
  }

  /** Those that wait with us for a permit or a retry. To the application they are queued. */
  private List<Call> heldCallsOf(Object dispatcher) {
    List<Call> held = openCalls.of(dispatcher).all();
    held.removeIf(call -> !requireNonNull(calls.get(call)).isHeld());
    return held;
  }

  private @Nullable Object start(Invocation invocation, boolean asynchronous) throws Throwable {
    Call call = (Call) invocation.receiver();
    Callback callback = asynchronous ? (Callback) invocation.arguments()[0] : null;
    Guard guard = asynchronous && callback == null ? null : guardFor(call, invocation.site());
    if (guard == null) {
      return invocation.proceed();
    }
    OkHttpCall started = new OkHttpCall(guard, invocation, callback, calls, openCalls);
    return callback == null ? started.executeAndClose() : started.enqueue(callback);
  }

  private @Nullable Guard guardFor(Call call, @Nullable String site) {
    // A decorator is guarded where it calls the real call, and so only once.
    String type = call.getClass().getName();
    if (!type.startsWith("okhttp3.") || !type.endsWith(".RealCall")) {
      return null;
    }
    // A call that we already guard is here again as an attempt, or to fail as already executed.
    CallState guarded = calls.get(call);
    if (guarded != null && !guarded.isAnswered()) {
      return null;
    }
    Request request = call.request();
    HttpThread.beginsRequest(request.method());
    HttpUrl url = request.url();
    Guard guard =
        routes
            .to(Destination.http(url.host(), url.port()))
            .guard(request.method(), url.encodedPath(), site);
    // OkHttp fails these at once, in its own way.
    return guard == null || call.isExecuted() || call.isCanceled() ? null : guard;
  }

  private @Nullable OkHttpAttempt attemptOf(Interceptor.Chain chain) {
    CallState state = calls.get(chain.call());
    return state == null ? null : state.attemptRunning(chain.call());
  }

  /** Where OkHttp adds its own headers: after the queue and the application's interceptors. */
  private @Nullable Object addDeadline(Invocation invocation) throws Throwable {
    Interceptor.Chain chain = (Interceptor.Chain) invocation.receiver();
    Request request = (Request) invocation.arguments()[0];
    OkHttpAttempt owner = attemptOf(chain);
    DeadlineHeader deadline = owner == null ? null : owner.deadline;
    if (deadline == null) {
      return invocation.proceed();
    }
    Destination host = Destination.http(request.url().host(), request.url().port());
    Request.Builder stamped = request.newBuilder().removeHeader(deadline.name);
    for (String value : deadline.valuesFor(host, request.headers(deadline.name))) {
      stamped.addHeader(deadline.name, value);
    }
    return invocation.proceed(chain, stamped.build());
  }

  private @Nullable Object runInterceptor(Invocation invocation) throws Throwable {
    Interceptor.Chain chain = (Interceptor.Chain) invocation.arguments()[0];
    OkHttpAttempt owner = attemptOf(chain);
    Attempt<?> outer = invocation.context().swapAttempt(owner);
    try {
      return runInterceptor(invocation, chain, owner);
    } finally {
      invocation.context().swapAttempt(outer);
    }
  }

  private static @Nullable Object runInterceptor(
      Invocation invocation, Interceptor.Chain chain, @Nullable OkHttpAttempt owner)
      throws Throwable {
    Object interceptor = invocation.receiver();
    if (owner != null) {
      owner.running(chain.connection());
    }
    if (interceptor instanceof RetryAndFollowUpInterceptor) {
      return followUp(invocation, owner);
    }
    if (interceptor instanceof ConnectInterceptor && owner != null) {
      owner.connecting(chain);
      return Dialer.proceedWith(owner.dialer, invocation);
    }
    if (owner != null && chain.connection() != null) {
      // This runs within that interceptor, and what connects from here on is the application's.
      invocation.context().swapDialer(null);
    }
    return interceptor instanceof CallServerInterceptor
        ? callServer(invocation, chain, owner)
        : invocation.proceed();
  }

  /** All inside this interceptor is OkHttp's own, but for the network interceptors. */
  private static @Nullable Object followUp(Invocation invocation, @Nullable OkHttpAttempt owner)
      throws Throwable {
    try {
      return invocation.proceed();
    } catch (Unrecoverable carrier) {
      throw carrier.failure;
    } catch (IOException failure) {
      if (owner != null) {
        owner.trail.broke(failure);
      }
      throw failure;
    }
  }

  private static @Nullable Object callServer(
      Invocation invocation, Interceptor.Chain chain, @Nullable OkHttpAttempt owner)
      throws Throwable {
    try {
      if (owner == null) {
        return invocation.proceed();
      }
      owner.transmitting(chain.request());
      return owner.received((Response) requireNonNull(invocation.proceed()));
    } catch (IOException failure) {
      boolean neverSent = failure instanceof ConnectionShutdownException;
      if (neverSent || !SharedConnection.wasClosedByUs(chain.connection())) {
        throw failure;
      }
      boolean safe = HttpThread.isSafe(chain.request().method());
      throw new Unrecoverable(safe ? failure : Resends.forbidAfter(failure));
    } finally {
      if (owner != null) {
        owner.transmitted();
      }
    }
  }
}
