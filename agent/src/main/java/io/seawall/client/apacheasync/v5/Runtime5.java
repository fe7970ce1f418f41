package io.seawall.client.apacheasync.v5;

import static io.seawall.policy.settings.TimeoutSettings.NONE;
import static java.util.Objects.requireNonNull;

import io.seawall.call.Attempt;
import io.seawall.call.ThreadContext;
import io.seawall.client.MissingSections;
import io.seawall.client.NamedField;
import io.seawall.client.http.Stage;
import io.seawall.guard.Guard;
import io.seawall.jvm.Privileged;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.hc.client5.http.HttpRoute;
import org.apache.hc.client5.http.async.AsyncExecRuntime;
import org.apache.hc.client5.http.impl.Operations;
import org.apache.hc.client5.http.protocol.HttpClientContext;
import org.apache.hc.core5.concurrent.Cancellable;
import org.apache.hc.core5.concurrent.FutureCallback;
import org.apache.hc.core5.http.nio.AsyncClientExchangeHandler;
import org.apache.hc.core5.pool.ManagedConnPool;
import org.apache.hc.core5.util.TimeValue;
import org.jspecify.annotations.Nullable;

/**
 * Stands between the chain and the client's hold on a connection, to see how far an attempt gets
 * and to stop it. The client's own cancel cannot, since it often misses the running exchange. This
 * is a proxy because the interface grows from version to version.
 */
final class Runtime5 implements InvocationHandler {
  private static final @Nullable ClassLoader LOADER = Privileged.loaderOf(AsyncExecRuntime.class);
  private static final Class<?>[] INTERFACES = {AsyncExecRuntime.class};
  private static final NamedField MANAGER = new NamedField("manager");
  private static final NamedField POOL = new NamedField("pool");

  /** For a connection that we give back with no response to say how long it may be kept. */
  private static final TimeValue KEEP_ALIVE = TimeValue.ofSeconds(5);

  private final Attempt5 attempt;
  private final AsyncExecRuntime real;
  private volatile @Nullable Cancellable lease;
  private volatile @Nullable Connect5 connect;
  private volatile @Nullable Exchange5 exchange;

  Runtime5(Attempt5 attempt, AsyncExecRuntime real) {
    this.attempt = attempt;
    this.real = real;
  }

  AsyncExecRuntime asSeenByTheChain() {
    return (AsyncExecRuntime) Proxy.newProxyInstance(LOADER, INTERFACES, this);
  }

  @Override
  @SuppressWarnings("unchecked")
  public @Nullable Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
    switch (method.getName()) {
      case "acquireEndpoint":
        FutureCallback<AsyncExecRuntime> callback = (FutureCallback<AsyncExecRuntime>) arguments[4];
        attempt.reachesPool((HttpRoute) arguments[1]);
        return attempt.call.asksCacheFirst || attempt.call.mayWait
            ? acquireIfAdmitted(arguments, callback)
            : acquire(arguments, callback);
      case "connectEndpoint":
        return connect(
            (HttpClientContext) arguments[0], (FutureCallback<AsyncExecRuntime>) arguments[1]);
      case "execute":
        return execute(
            (String) arguments[0],
            (AsyncClientExchangeHandler) arguments[1],
            (HttpClientContext) arguments[2]);
      case "isEndpointAcquired":
        return real.isEndpointAcquired();
      case "isEndpointConnected":
        return real.isEndpointConnected();
      default:
        // Once it is stopped, the chain must not close a connection that other calls may share.
        return method.getReturnType() == void.class && attempt.isStopped()
            ? null
            : passOn(method, arguments);
    }
  }

  private @Nullable Object passOn(Method method, Object[] arguments) throws Throwable {
    try {
      return method.invoke(real, arguments);
    } catch (InvocationTargetException e) {
      throw requireNonNull(e.getCause());
    }
  }

  /** A cache hears of a rejection, since it may have a stale answer. No own retry must. */
  private Cancellable acquireIfAdmitted(
      Object[] arguments, FutureCallback<AsyncExecRuntime> callback) {
    boolean hasCache = attempt.call.asksCacheFirst;
    attempt.whenAdmitted(
        hasCache ? Adapter5.destinationOf((HttpRoute) arguments[1]) : null,
        () -> acquire(arguments, callback),
        reason -> {
          if (hasCache && !attempt.isStopped()) {
            callback.failed(reason);
          } else {
            attempt.stopNow(reason);
            refuse(callback::failed);
          }
        });
    return this::cancelLease;
  }

  private boolean cancelLease() {
    Cancellable waiting = lease;
    return waiting != null && waiting.cancel();
  }

  private Cancellable acquire(Object[] arguments, FutureCallback<AsyncExecRuntime> callback) {
    if (attempt.isStopped()) {
      return refuse(callback::failed);
    }
    HttpRoute route = (HttpRoute) arguments[1];
    attempt.leases(() -> Adapter5.destinationOf(route));
    if (isHttp2Only()) {
      attempt.trail.enter(Stage.CONNECTING);
      Guard guard = attempt.permit.guard;
      if (guard.policy.timeout.connectNanos != NONE) {
        MissingSections.note(guard, "timeout.connect", "Apache's HTTP/2-only client");
      }
    }
    Cancellable waiting =
        real.acquireEndpoint(
            (String) arguments[0],
            route,
            arguments[2],
            (HttpClientContext) arguments[3],
            new Step(callback));
    lease = waiting;
    if (attempt.isStopped()) {
      stop();
    }
    return waiting;
  }

  private Cancellable connect(
      HttpClientContext context, FutureCallback<AsyncExecRuntime> callback) {
    if (attempt.isStopped()) {
      return refuse(callback::failed);
    }
    attempt.trail.enter(Stage.CONNECTING);
    return mayConnect(() -> real.connectEndpoint(context, new Step(callback)));
  }

  private Cancellable execute(
      String id, AsyncClientExchangeHandler handler, HttpClientContext context) {
    if (attempt.isStopped()) {
      return refuse(handler::failed);
    }
    // A handshake may still stand between this and the request.
    attempt.trail.enter(Stage.CONNECTING);
    Exchange5 next = new Exchange5(attempt, handler);
    exchange = next;
    try {
      return real.isEndpointConnected()
          ? real.execute(id, next, context)
          : mayConnect(() -> real.execute(id, next, context));
    } catch (IllegalStateException connectionGone) {
      if (!attempt.isStopped()) {
        throw connectionGone;
      }
      // The stop has just taken it away. This may be the stack of another call, which gave it back.
      next.cancel();
      return Operations.nonCancellable();
    }
  }

  /** Lets {@link Connect5} find the attempt. */
  private Cancellable mayConnect(Supplier<Cancellable> step) {
    ThreadContext thread = ThreadContext.current();
    Attempt<?> outer = thread.swapAttempt(attempt);
    try {
      return step.get();
    } finally {
      thread.swapAttempt(outer);
    }
  }

  void connects(Connect5 started) {
    connect = started;
  }

  /** No {@code IOException}, which the client's own retry could answer with another request. */
  static Cancellable refuse(Consumer<Exception> chain) {
    chain.accept(new CancellationException("seawall: the attempt is over"));
    return Operations.nonCancellable();
  }

  /** The chain has ended well. After a response that was held back, its upload is left undone. */
  void release(boolean heldBack) {
    Exchange5 last = exchange;
    if (heldBack && last != null && attempt.call.upload.isUnderWay()) {
      last.resetStream();
    }
    real.releaseEndpoint();
  }

  /** The chain has failed by itself. */
  void discard() {
    real.discardEndpoint();
  }

  /** Called again for whatever the client gives the attempt after that. */
  void stop() {
    cancelLease();
    Connect5 connecting = connect;
    if (connecting != null) {
      connecting.stop();
    }
    Exchange5 last = exchange;
    if (mayShareConnections()) {
      leaveSharedConnection(last);
    } else {
      real.discardEndpoint();
    }
    if (last != null) {
      last.endChain();
    }
  }

  private void leaveSharedConnection(@Nullable Exchange5 last) {
    if (attempt.hasTimedOut() && isHttp2Only()) {
      SilentSession.retireIfOverdue(real);
    } else if (attempt.hasTimedOut()) {
      SilentSession.retireIfOverdue(real, MANAGER.of(real));
    }
    if (last != null && last.isWaitingToBegin()) {
      // Its protocol is not known yet. It comes back here when it begins or fails.
      return;
    }
    boolean isClean = last == null || last.resetStream() || last.isOver();
    if (isHttp2Only()) {
      return;
    }
    if (isClean && real.isEndpointConnected() && (last == null || last.isHttp2())) {
      real.markConnectionReusable(attempt.call.scope.clientContext.getUserToken(), KEEP_ALIVE);
      real.releaseEndpoint();
    } else {
      real.discardEndpoint();
    }
  }

  private boolean isHttp2Only() {
    return real.getClass().getName().endsWith("H2AsyncExecRuntime");
  }

  /**
   * The usual pools lend a connection to one call at a time, on HTTP/2 as well. Nothing is known of
   * an application's own connection manager.
   */
  boolean mayShareConnections() {
    Object pool = POOL.of(MANAGER.of(real));
    return !(pool instanceof ManagedConnPool)
        || pool.getClass().getName().endsWith("H2SharingConnPool");
  }

  /** The end of a lease or a connect. */
  private final class Step implements FutureCallback<AsyncExecRuntime> {
    private final FutureCallback<AsyncExecRuntime> chain;

    Step(FutureCallback<AsyncExecRuntime> chain) {
      this.chain = chain;
    }

    @Override
    public void completed(AsyncExecRuntime runtime) {
      if (attempt.isStopped()) {
        stop();
        refuse(chain::failed);
      } else {
        chain.completed(runtime);
      }
    }

    @Override
    public void failed(Exception cause) {
      attempt.trail.broke(cause);
      chain.failed(cause);
    }

    @Override
    public void cancelled() {
      chain.cancelled();
    }
  }
}
