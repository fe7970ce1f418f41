package io.seawall.client.jdbc;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.seawall.call.SocketScope;
import io.seawall.client.Interrupter;
import io.seawall.client.jdbc.driver.DataSourceType;
import io.seawall.client.jdbc.sql.SqlErrors;
import io.seawall.client.socket.Dialer;
import io.seawall.client.socket.Habit;
import io.seawall.guard.Alarm;
import io.seawall.guard.Guard;
import io.seawall.guard.Permit;
import io.seawall.guard.Problem;
import io.seawall.guard.Requester;
import io.seawall.guard.WaitPhase;
import io.seawall.instrument.hook.Invocation;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.atomic.AtomicInteger;
import javax.sql.PooledConnection;
import org.jspecify.annotations.Nullable;

/**
 * A login or a borrow in flight. When it is overdue its sockets are closed, which ends a login, and
 * its thread is interrupted again and again, which ends a pool's waits. One within another, as when
 * a pool logs in for its borrower, is part of the outer one's attempt.
 */
final class Connect implements Dialer.Owner {
  private static final long INTERRUPT_INTERVAL_NANOS = MILLISECONDS.toNanos(50);

  final SocketScope sockets;
  private final @Nullable Permit permit;
  private final @Nullable ConnectTime time;
  private final @Nullable Dialer dialer;
  private final boolean mayInterrupt;
  private final boolean isLogin;
  private final boolean isFromAPool;
  private final Connect root;
  private final @Nullable Connect outer;

  private final Interrupter interrupter = new Interrupter();

  /** The one in flight within it that is part of the same attempt. */
  private volatile @Nullable Connect inner;

  private @Nullable Alarm nextStep;
  private volatile boolean finished;
  private boolean aborted;
  private final AtomicInteger callsWithin = new AtomicInteger();
  private boolean reachedForServer;
  private @Nullable Problem timeout;

  /** Taken before the abort, which ends a login within it. */
  private volatile @Nullable WaitPhase phaseAtAbort;

  /**
   * @param permit null to share that of the connect in progress, if there is one
   * @param source null for a login, whose new threads work for it, as a pool's do not
   */
  Connect(
      JdbcThread thread,
      @Nullable Permit permit,
      @Nullable DataSourceType source,
      boolean mayInterrupt) {
    outer = thread.connect;
    root = permit == null && outer != null ? outer.root : this;
    this.permit = root == this ? permit : root.permit;
    this.mayInterrupt = mayInterrupt;
    isLogin = source == null;
    isFromAPool = source != null && source.isKnownPool;
    dialer = root != this ? root.dialer : permit == null ? null : Dialer.under(permit.guard, this);
    sockets = isLogin ? SocketScope.inheritable(dialer) : new SocketScope();
    reachedForServer = isLogin;
    time = root != this ? root.time : permit == null ? null : new ConnectTime(permit);
  }

  /** Whether a policy has matched it, which then covers all calls within it. */
  boolean isMatched() {
    return !Guard.isUnmatched(guard());
  }

  /** Whether a call within it that has this match is part of its permit. */
  boolean covers(@Nullable Guard match) {
    return isMatched() || (permit != null && Guard.isUnmatched(match));
  }

  /** A known pool's login is a connect of its own, or else shows by its socket. */
  boolean mayBeALogin() {
    return !isFromAPool || !sockets.isEmpty();
  }

  boolean isEnforced() {
    return permit != null && permit.guard.enforces();
  }

  @Nullable Guard guard() {
    return permit == null ? null : permit.guard;
  }

  /** Whether a failure is the server's, unlike a wait for a pool that others have emptied. */
  boolean reachedForServer() {
    return reachedForServer || !sockets.isEmpty() || (dialer != null && dialer.wasUsed());
  }

  void blameDestination() {
    root.reachedForServer = true;
  }

  boolean timedOut() {
    return timeout != null;
  }

  /** Reports the timeout, once for all the connects that share the permit. */
  Problem timeout() {
    if (root.timeout == null) {
      Permit overdue = requireNonNull(permit);
      overdue.noteTimeout();
      WaitPhase known = root.phaseAtAbort;
      root.timeout =
          overdue.guard.timedOut(overdue.timeoutKind(), known != null ? known : root.phase());
    }
    return root.timeout;
  }

  /** A data source that is no pool logs in by itself, which shows in its sockets. */
  WaitPhase phase() {
    Connect within = inner;
    if (within != null && !within.finished) {
      return within.phase();
    }
    WaitPhase connecting = Dialer.phaseOf(dialer);
    return isLogin || connecting == WaitPhase.LOOK_UP || !sockets.isEmpty()
        ? connecting
        : WaitPhase.POOL;
  }

  @Override
  public Requester requester() {
    return requireNonNull(permit).requester();
  }

  @Override
  public void noteTimeout() {
    requireNonNull(permit).noteTimeout();
  }

  @Override
  public long nanosToTimeout() {
    return time().nanosLeft();
  }

  ConnectTime time() {
    return requireNonNull(time);
  }

  /** Most drivers try only the first address of a host, so their login is run again. */
  @Override
  public Habit habit() {
    return Habit.MOVES_ON;
  }

  @Override
  public boolean logsIn() {
    return true;
  }

  @Override
  public boolean mayStartOver(Exception failure) {
    return failure instanceof SQLException && SqlErrors.isTransient(failure);
  }

  /**
   * A call within has its own way to end. An interrupt, even one from just before, would close a
   * virtual thread's socket, and a pool would discard each sound connection that it checks.
   */
  void checkBegins() {
    callsWithin.incrementAndGet();
    interrupter.hold();
  }

  void checkEnds() {
    interrupter.release();
    callsWithin.decrementAndGet();
  }

  @Nullable Object run(Invocation invocation, JdbcThread thread) throws Throwable {
    if (root != this) {
      // Before the check, so that either the abort finds this connect or the check fails.
      requireNonNull(outer).inner = this;
      if (time != null && !time.allowsAnother()) {
        finish();
        throw SqlErrors.timeout(timeout(), false);
      }
    }
    Object connection;
    try {
      connection = proceed(invocation, thread);
    } catch (Throwable failure) {
      boolean wasAborted = finish();
      if (!wasAborted && dialer != null && root.timeout == null) {
        root.timeout = dialer.timeout();
      }
      if (root == this && dialer != null) {
        dialer.stop();
      }
      boolean overdue = wasAborted || root.timeout != null;
      if (reachedForServer()) {
        blameDestination();
      }
      throw overdue && SqlErrors.mayBeOurDoing(failure)
          ? SqlErrors.timeout(timeout(), false)
          : failure;
    }
    if (dialer != null) {
      dialer.loggedIn();
    }
    // A pool's connection that comes late is sound. A login's has had its socket closed.
    if (finish() && !sockets.isEmpty()) {
      closeQuietly(connection);
      blameDestination();
      throw SqlErrors.timeout(timeout(), false);
    }
    if (time != null && root.isFromAPool && root != this && (isLogin || !sockets.isEmpty())) {
      time.poolLoggedIn();
    }
    return connection;
  }

  /** For a pool whose logins are no connects of their own. */
  static void poolLogsIn(JdbcThread thread) {
    if (thread.connect != null && thread.connect.time != null) {
      thread.connect.time.restartUnlessOverdue();
    }
  }

  private @Nullable Object proceed(Invocation invocation, JdbcThread thread) throws Throwable {
    if (outer != null) {
      outer.checkBegins();
    }
    thread.connect = this;
    SocketScope outerSockets = sockets.enter();
    Object outerDialer = thread.context.swapDialer(dialer);
    try {
      return dialer == null ? invocation.proceed() : dialer.tryEachAddress(invocation);
    } finally {
      thread.context.swapDialer(outerDialer);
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
    if (nextStep != null) {
      nextStep.disarm();
    }
    if (aborted) {
      interrupter.finish();
    }
    return aborted;
  }

  /** Its attempt has timed out. */
  void abort() {
    if (putOffAbort()) {
      return;
    }
    phaseAtAbort = phaseAtAbort != null ? phaseAtAbort : phase();
    for (Connect next = this; next != null; next = next.inner) {
      next.closeOrInterrupt();
    }
    // Only now, or a caller that is freed from a look-up would not know that it is overdue.
    if (dialer != null) {
      dialer.stop();
    }
  }

  private synchronized boolean putOffAbort() {
    long left = finished ? 0 : time().nanosGained();
    if (left > 0) {
      nextStep = new NextStep();
      nextStep.armAfter(left);
    }
    return left > 0;
  }

  private synchronized void closeOrInterrupt() {
    if (finished) {
      return;
    }
    boolean closedASocket = !aborted && sockets.abort();
    aborted = true;
    if (mayInterrupt && !closedASocket && callsWithin.get() == 0) {
      interrupter.interrupt();
    }
    nextStep = new NextStep();
    nextStep.armAfter(INTERRUPT_INTERVAL_NANOS);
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

  private final class NextStep extends Alarm {
    private final boolean wasPutOff = !aborted;

    NextStep() {
      super(requireNonNull(permit).guard.watchdog);
    }

    @Override
    public void run() {
      if (wasPutOff) {
        abort();
      } else {
        closeOrInterrupt();
      }
    }
  }
}
