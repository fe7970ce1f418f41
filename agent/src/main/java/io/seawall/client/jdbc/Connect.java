package io.seawall.client.jdbc;

import static io.seawall.policy.settings.TimeoutSettings.NONE;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.seawall.client.Interrupter;
import io.seawall.client.jdbc.sql.SqlErrors;
import io.seawall.client.socket.SocketScope;
import io.seawall.guard.Alarm;
import io.seawall.guard.Attempt;
import io.seawall.guard.Guard;
import io.seawall.guard.Problem;
import io.seawall.instrument.hook.Invocation;
import io.seawall.policy.Mode;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.atomic.AtomicInteger;
import javax.sql.PooledConnection;
import org.jspecify.annotations.Nullable;

/**
 * One try at a login or a borrow. When it is overdue its sockets are closed, which ends a login,
 * and its thread is interrupted again and again, which ends a pool's waits. One within another, as
 * when a pool logs in for its borrower, shares the outer one's attempt.
 */
final class Connect {
  private static final long INTERRUPT_INTERVAL_NANOS = MILLISECONDS.toNanos(50);

  final SocketScope sockets;
  private final @Nullable Attempt attempt;
  private final boolean mayInterrupt;
  private final Connect root;
  private final @Nullable Connect outer;

  private final Interrupter interrupter = new Interrupter();
  private @Nullable Bell bell;
  private boolean finished;
  private boolean rung;
  private final AtomicInteger callsWithin = new AtomicInteger();
  private boolean reachedForServer;
  private @Nullable Problem timeout;

  /**
   * @param attempt null to share that of the connect in progress, if there is one
   * @param isLogin whether threads that start within it work for it, which a pool's do not
   */
  Connect(JdbcThread thread, @Nullable Attempt attempt, boolean isLogin, boolean mayInterrupt) {
    outer = thread.connect;
    root = attempt == null && outer != null ? outer.root : this;
    this.attempt = root == this ? attempt : root.attempt;
    this.mayInterrupt = mayInterrupt;
    sockets = isLogin ? SocketScope.inheritable() : new SocketScope();
    reachedForServer = isLogin;
  }

  /** Whether a policy has matched it, which then covers all calls within it. */
  boolean isMatched() {
    return !Guard.isUnmatched(guard());
  }

  /** Whether a call within it that has this match is part of its attempt. */
  boolean covers(@Nullable Guard match) {
    return isMatched() || (attempt != null && Guard.isUnmatched(match));
  }

  boolean isEnforced() {
    return attempt != null && attempt.guard.policy.mode == Mode.ENFORCE;
  }

  @Nullable Guard guard() {
    return attempt == null ? null : attempt.guard;
  }

  /** Whether a failure is the server's, unlike a wait for a pool that others have emptied. */
  boolean reachedForServer() {
    return reachedForServer || !sockets.isEmpty();
  }

  void blameDestination() {
    root.reachedForServer = true;
  }

  boolean timedOut() {
    return timeout != null;
  }

  /** Reports the timeout, once for all the connects that share the attempt. */
  Problem timeout() {
    if (root.timeout == null) {
      Attempt overdue = requireNonNull(attempt);
      root.timeout = overdue.guard.timedOut(overdue.limit());
    }
    return root.timeout;
  }

  long nanosLeft(long extra) {
    Attempt running = requireNonNull(attempt);
    long allowance = running.allowanceNanos();
    long spent = running.guard.watchdog.now() - running.start();
    return allowance == NONE ? NONE : Math.max(0, allowance - spent + extra);
  }

  /** A call within has its own way to end, and an interrupt could harm it. */
  void checkBegins() {
    callsWithin.incrementAndGet();
  }

  void checkEnds() {
    callsWithin.decrementAndGet();
  }

  @Nullable Object run(Invocation invocation, JdbcThread thread) throws Throwable {
    Problem injected = attempt == null ? null : attempt.injected();
    if (injected != null) {
      throw SqlErrors.injected(injected, "08001");
    }
    long allowance = attempt == null ? NONE : attempt.allowanceNanos();
    if (attempt != null && allowance != NONE) {
      if (root != this && nanosLeft(0) == 0) {
        throw SqlErrors.timeout(timeout(), false);
      }
      bell = new Bell();
      bell.armAt(attempt.start() + allowance);
    }
    Object connection;
    try {
      connection = proceed(invocation, thread);
    } catch (Throwable failure) {
      boolean overdue = finish() || root.timeout != null;
      if (reachedForServer()) {
        blameDestination();
      }
      throw overdue && SqlErrors.mayBeOurDoing(failure)
          ? SqlErrors.timeout(timeout(), false)
          : failure;
    }
    // A pool's connection that comes late is sound. A login's has had its socket closed.
    if (finish() && !sockets.isEmpty()) {
      closeQuietly(connection);
      blameDestination();
      throw SqlErrors.timeout(timeout(), false);
    }
    return connection;
  }

  private @Nullable Object proceed(Invocation invocation, JdbcThread thread) throws Throwable {
    if (outer != null) {
      outer.checkBegins();
    }
    thread.connect = this;
    SocketScope outerSockets = sockets.enter();
    try {
      return invocation.proceed();
    } finally {
      sockets.leave(outerSockets);
      thread.connect = outer;
      if (outer != null) {
        outer.checkEnds();
      }
    }
  }

  /** Returns whether it was overdue. */
  private synchronized boolean finish() {
    finished = true;
    if (bell != null) {
      bell.disarm();
    }
    if (rung) {
      interrupter.finish();
    }
    return rung;
  }

  private synchronized void ring() {
    if (finished) {
      return;
    }
    boolean closedASocket = !rung && sockets.abort();
    rung = true;
    if (mayInterrupt && !closedASocket && callsWithin.get() == 0) {
      interrupter.interrupt();
    }
    bell = new Bell();
    bell.armAfter(INTERRUPT_INTERVAL_NANOS);
  }

  static void closeQuietly(@Nullable Object connection) {
    try {
      if (connection instanceof Connection) {
        ((Connection) connection).close();
      } else if (connection instanceof PooledConnection) {
        ((PooledConnection) connection).close();
      }
    } catch (SQLException expected) {
      // Its socket is closed.
    }
  }

  private final class Bell extends Alarm {
    Bell() {
      super(requireNonNull(attempt).guard.watchdog);
    }

    @Override
    public void run() {
      ring();
    }
  }
}
