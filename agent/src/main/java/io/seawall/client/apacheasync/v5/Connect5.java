package io.seawall.client.apacheasync.v5;

import io.seawall.call.Attempt;
import io.seawall.call.ThreadContext;
import io.seawall.client.apacheasync.TimedConnect;
import io.seawall.instrument.hook.Invocation;
import java.net.SocketAddress;
import java.util.concurrent.Future;
import org.apache.hc.core5.concurrent.Cancellable;
import org.apache.hc.core5.concurrent.ComplexFuture;
import org.apache.hc.core5.concurrent.FutureCallback;
import org.apache.hc.core5.io.CloseMode;
import org.apache.hc.core5.io.Closer;
import org.apache.hc.core5.net.NamedEndpoint;
import org.apache.hc.core5.reactor.ConnectionInitiator;
import org.apache.hc.core5.reactor.IOSession;
import org.apache.hc.core5.util.Timeout;
import org.jspecify.annotations.Nullable;

/**
 * The pool's connect for an attempt, from the look-up to the end of the TLS handshake. The client
 * goes through a name's addresses by itself.
 */
final class Connect5 implements ConnectionInitiator, FutureCallback<Object> {
  private final Attempt5 attempt;
  private final ConnectionInitiator reactor;
  private final FutureCallback<Object> chain;
  private volatile @Nullable Future<?> whole;

  /** Until the pool has it. The client's cancel does not close one that is in its handshake. */
  private volatile @Nullable IOSession session;

  private Connect5(Attempt5 attempt, ConnectionInitiator reactor, FutureCallback<Object> chain) {
    this.attempt = attempt;
    this.reactor = reactor;
    this.chain = chain;
  }

  /** Stands in for the connection manager's {@code connect}. */
  @SuppressWarnings({"unchecked", "FutureReturnValueIgnored"}) // The client gets the future.
  static @Nullable Object intercept(Invocation invocation) throws Throwable {
    Attempt<?> owner = invocation.context().attempt();
    Object[] arguments = invocation.arguments().clone();
    if (!(owner instanceof Attempt5)
        || ((Attempt5) owner).call.scope.clientContext != arguments[4]) {
      return invocation.proceed();
    }
    Attempt5 attempt = (Attempt5) owner;
    Connect5 connect =
        new Connect5(
            attempt, (ConnectionInitiator) arguments[1], (FutureCallback<Object>) arguments[5]);
    arguments[1] = connect;
    arguments[5] = connect;
    attempt.runtime.connects(connect);
    Object outer = invocation.context().swapDialer(attempt.dialer);
    try {
      connect.whole = (Future<?>) invocation.proceed(invocation.receiver(), arguments);
    } finally {
      invocation.context().swapDialer(outer);
    }
    if (attempt.isStopped()) {
      connect.stop();
    }
    return connect.whole;
  }

  void stop() {
    Future<?> running = whole;
    if (running != null) {
      running.cancel(true);
    }
    Closer.close(session, CloseMode.IMMEDIATE);
  }

  @Override
  public Future<IOSession> connect(
      NamedEndpoint host,
      SocketAddress remote,
      SocketAddress local,
      Timeout timeout,
      Object attachment,
      FutureCallback<IOSession> callback) {
    ComplexFuture<IOSession> result = new ComplexFuture<>(callback);
    ComplexFuture<IOSession> socket = new ComplexFuture<>(null);
    TimedConnect timed =
        TimedConnect.start(
            attempt,
            remote,
            reason -> {
              result.failed(reason);
              socket.cancel();
            });
    result.setDependency((Cancellable) socket);
    socket.setDependency(
        reactor.connect(host, remote, local, timeout, attachment, new Address(result, timed)));
    return result;
  }

  @Override
  public void completed(Object endpoint) {
    session = null;
    withoutDialer(() -> chain.completed(endpoint));
  }

  @Override
  public void failed(Exception cause) {
    withoutDialer(() -> chain.failed(cause));
  }

  @Override
  public void cancelled() {
    withoutDialer(chain::cancelled);
  }

  /** A failed look-up calls back at once, and the application's own look-ups are not ours. */
  private static void withoutDialer(Runnable step) {
    ThreadContext thread = ThreadContext.current();
    Object dialer = thread.swapDialer(null);
    try {
      step.run();
    } finally {
      thread.swapDialer(dialer);
    }
  }

  /** The end of the connect to one address. */
  private final class Address implements FutureCallback<IOSession> {
    private final ComplexFuture<IOSession> result;
    private final @Nullable TimedConnect timed;

    Address(ComplexFuture<IOSession> result, @Nullable TimedConnect timed) {
      this.result = result;
      this.timed = timed;
    }

    @Override
    public void completed(IOSession opened) {
      end(true);
      session = opened;
      if (attempt.isStopped()) {
        result.cancel();
      }
      if (!result.completed(opened)) {
        opened.close(CloseMode.IMMEDIATE);
      }
    }

    @Override
    public void failed(Exception cause) {
      end(false);
      result.failed(cause);
    }

    @Override
    public void cancelled() {
      end(false);
      result.cancel();
    }

    private void end(boolean connected) {
      if (timed != null) {
        timed.ended(connected);
      }
    }
  }
}
