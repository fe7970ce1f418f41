package io.seawall.client.apacheasync.v4;

import io.seawall.client.NamedField;
import io.seawall.client.apacheasync.AsyncThread;
import io.seawall.client.apacheasync.TimedConnect;
import io.seawall.client.http.Stage;
import io.seawall.client.socket.Dialer;
import io.seawall.instrument.hook.Invocation;
import io.seawall.instrument.hook.Target;
import java.io.InterruptedIOException;
import java.net.SocketAddress;
import org.apache.http.concurrent.BasicFuture;
import org.apache.http.concurrent.Cancellable;
import org.apache.http.concurrent.FutureCallback;
import org.apache.http.conn.routing.HttpRoute;
import org.apache.http.nio.NHttpClientConnection;
import org.apache.http.nio.reactor.SessionRequest;
import org.jspecify.annotations.Nullable;

/**
 * An attempt's wait for a connection. The pool looks up and connects for it on whichever thread
 * finds room, so the hooks there find it by the pool's own request.
 *
 * <p>The pool's future is never cancelled. If that meets a connect that is just succeeding,
 * HttpCore 4.4.16 loses a place in the pool for good. The wait is ended by failing its connect
 * instead.
 */
final class Lease4 implements FutureCallback<NHttpClientConnection> {
  private static final NamedField POOLS_FUTURE = new NamedField("future");
  private static final NamedField CALLBACK = new NamedField("callback");
  private static final NamedField MANAGERS_FUTURE = new NamedField("val$resultFuture", "future");

  private static final NamedField SESSION_STATE = new NamedField("state");

  private final Attempt4 attempt;
  private final Cancellable exchange;
  private final FutureCallback<NHttpClientConnection> client;
  private volatile boolean abandoned;
  private volatile @Nullable TimedConnect connect;
  private volatile @Nullable SessionRequest session;

  private Lease4(
      Attempt4 attempt, Cancellable exchange, FutureCallback<NHttpClientConnection> client) {
    this.attempt = attempt;
    this.exchange = exchange;
    this.client = client;
  }

  /** Stands in for the connection manager's {@code requestConnection}. */
  @SuppressWarnings({"unchecked", "FutureReturnValueIgnored"}) // The client gets the future.
  static @Nullable Object request(Invocation invocation, Attempt4 attempt, Cancellable exchange)
      throws Throwable {
    Object[] arguments = invocation.arguments().clone();
    HttpRoute route = (HttpRoute) arguments[0];
    Lease4 lease =
        new Lease4(attempt, exchange, (FutureCallback<NHttpClientConnection>) arguments[5]);
    arguments[5] = lease;
    attempt.waitsFor(lease, route);
    Target real = invocation.target();
    Object manager = invocation.receiver();
    attempt.whenAdmitted(
        null,
        () -> {
          attempt.leases(() -> Adapter4.destinationOf(route.getTargetHost()));
          real.invoke(manager, arguments);
          if (attempt.isStopped()) {
            lease.stop();
          }
          return null;
        },
        attempt::stopNow);
    // The exchange uses its future for nothing but to cancel.
    return new BasicFuture<NHttpClientConnection>(null) {
      @Override
      public boolean cancel(boolean interrupt) {
        lease.abandon();
        return true;
      }
    };
  }

  static void serve(Invocation invocation) {
    AsyncThread.of(invocation).serves(invocation.arguments()[0]);
  }

  /** The pool holds its lock meanwhile, so ending a blocked look-up frees all other calls too. */
  static @Nullable Object lookUp(Invocation invocation) throws Throwable {
    Lease4 lease = beingServed(invocation);
    if (lease == null) {
      return invocation.proceed();
    }
    if (lease.abandoned) {
      throw new InterruptedIOException();
    }
    lease.attempt.trail.enter(Stage.CONNECTING);
    return Dialer.proceedWith(lease.attempt.dialer, invocation);
  }

  static @Nullable Object connect(Invocation invocation) throws Throwable {
    Lease4 lease = beingServed(invocation);
    if (lease == null) {
      return invocation.proceed();
    }
    SocketAddress to = (SocketAddress) invocation.arguments()[0];
    lease.connect = TimedConnect.start(lease.attempt, to, lease.attempt::connectTimedOut);
    lease.session = (SessionRequest) invocation.proceed();
    if (lease.abandoned) {
      // Not before the pool has noted the connect.
      lease.attempt.permit.guard.callbacks().execute(lease::abandon);
    }
    return lease.session;
  }

  /** The pool's request calls back the manager's, which calls back ours. */
  private static @Nullable Lease4 beingServed(Invocation invocation) {
    Object ofManager = CALLBACK.of(POOLS_FUTURE.of(AsyncThread.of(invocation).lease()));
    Object callback = CALLBACK.of(MANAGERS_FUTURE.of(ofManager));
    return callback instanceof Lease4 ? (Lease4) callback : null;
  }

  void stop() {
    synchronized (this) {
      abandoned = true;
    }
    exchange.cancel();
    abandon();
  }

  private void abandon() {
    abandoned = true;
    SessionRequest connecting = session;
    if (connecting != null && SESSION_STATE.of(connecting) != null) {
      connecting.cancel();
    } else if (connecting != null && !connecting.isCompleted()) {
      // With no atomic state, as in older versions, only the reactor's own thread can end it
      // safely.
      connecting.setConnectTimeout(1);
    }
  }

  /**
   * A cancelled exchange gives its connection back at once. HttpCore 4.4.16 would lose a new one,
   * since it notes that as leased only after this returns.
   */
  @Override
  public void completed(NHttpClientConnection connection) {
    end(true);
    if (session == null) {
      handOn(connection);
      return;
    }
    synchronized (this) {
      if (abandoned) {
        attempt.permit.guard.callbacks().execute(() -> handOn(connection));
      } else {
        handOn(connection);
      }
    }
  }

  private void handOn(NHttpClientConnection connection) {
    try {
      client.completed(connection);
    } catch (RuntimeException thrown) {
      // Older versions throw if the exchange is cancelled just now, which would end the reactor.
      if (!attempt.isStopped()) {
        throw thrown;
      }
    }
  }

  @Override
  public void failed(Exception cause) {
    end(false);
    client.failed(cause);
  }

  @Override
  public void cancelled() {
    end(false);
    client.cancelled();
  }

  private void end(boolean connected) {
    TimedConnect timed = connect;
    if (timed != null) {
      timed.ended(connected);
    }
  }
}
