package io.seawall.client.tcp;

import static io.seawall.policy.settings.TimeoutSettings.NONE;

import io.seawall.guard.Alarm;
import io.seawall.guard.Guard;
import io.seawall.guard.Outcome;
import io.seawall.guard.Permit;
import io.seawall.guard.Problem;
import io.seawall.guard.Requester;
import io.seawall.guard.Role;
import io.seawall.guard.TimeoutKind;
import io.seawall.guard.WaitPhase;
import io.seawall.guard.Waiter;
import io.seawall.guard.Waiters;
import io.seawall.instrument.hook.Action;
import io.seawall.jvm.trace.Trace;
import java.io.Closeable;
import java.net.SocketTimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * One wait on a socket. Its timeout closes the socket, or the late answer would go to the next
 * request. It is no {@code Call}: it is never retried, and most waits need no permit.
 */
class TimedWait extends Alarm implements Waiter, Requester {
  final Connection connection;
  final Closeable carrier;
  final Guard guard;

  private final long nanos;
  private final TimeoutKind kind;
  private final Thread thread = Thread.currentThread();
  private final @Nullable Trace trace = Guard.currentTrace();

  /** Published by the listing. */
  private long since;

  private volatile boolean isOver;

  /** Guarded by the connection. */
  private @Nullable Problem timeout;

  TimedWait(Connection connection, Closeable carrier, Guard guard, long nanos, TimeoutKind kind) {
    super(guard.watchdog);
    this.connection = connection;
    this.carrier = carrier;
    this.guard = guard;
    this.nanos = nanos;
    this.kind = kind;
  }

  /** The permit that it runs under, if any. */
  @Nullable Permit permit() {
    return null;
  }

  /** Ends the permit whose time has run out. */
  void blame(Permit timed) {
    timed.end(Outcome.FAILURE);
  }

  void cut() {
    connection.cut(carrier);
  }

  /** Told what the application gets, which may be our timeout. */
  void ended(@Nullable Object result, @Nullable Throwable failure) {}

  /** Null for a read or a write under the idle limit, which may well be one in the background. */
  @Override
  public @Nullable WaitPhase phase() {
    return null;
  }

  /** One that may not time out has turned out to be no wait for an answer. */
  @Override
  public final long waitingSince() {
    return !isOver && mayRing() ? since : NOT_WAITING;
  }

  @Override
  public final Guard waitsUnder() {
    return guard;
  }

  @Override
  public final Requester requester() {
    return this;
  }

  @Override
  public final @Nullable Thread blockedThread() {
    return isOver && thread != Thread.currentThread() ? null : thread;
  }

  @Override
  public final @Nullable Trace trace() {
    return trace;
  }

  final @Nullable Object time(Action wait) throws Throwable {
    if (nanos != NONE) {
      armAfter(nanos);
    }
    Object result = null;
    Throwable failure = null;
    int slot = Waiters.NO_SLOT;
    try {
      if (phase() != null) {
        since = guard.watchdog.noEarlierThanNow();
        slot = guard.waiters.add(this);
      }
      result = wait.proceed();
    } catch (Throwable thrown) {
      failure = thrown;
    }
    isOver = true;
    guard.waiters.remove(slot);
    if (!disarm()) {
      // The timer may not have got to it yet.
      run();
      failure = guard.enforces() ? new SocketTimeoutException(countOnce().message()) : failure;
      forgetObservedTimeout();
    }
    ended(result, failure);
    if (trace != null) {
      trace.flush();
    }
    if (failure != null) {
      throw failure;
    }
    return result;
  }

  @Override
  public final void run() {
    if (guard.enforces()) {
      // The waiter counts it, so that nothing can fail before it is freed.
      cut();
    } else {
      countOnce();
    }
  }

  /** For a wait that had no permit. */
  final void countFailure() {
    Permit permit = acquire(guard, Role.UPKEEP);
    if (connection.judgeOpening(Outcome.FAILURE, 0)) {
      permit.settle(Outcome.IGNORED);
    }
    permit.end(Outcome.FAILURE);
  }

  /** For a role that is never rejected. */
  static Permit acquire(Guard guard, Role role) {
    Permit permit = guard.begin(role, null);
    permit.acquire().join();
    return permit;
  }

  private Problem countOnce() {
    synchronized (connection) {
      if (timeout == null) {
        timeout = connection.timeout != null ? connection.timeout : count();
        connection.timeout = timeout;
      }
      return timeout;
    }
  }

  /** In observe mode the wait goes on, and only the permit's shadow times out. */
  private Problem count() {
    Permit own = permit();
    Permit permit = own != null ? own : acquire(guard, Role.UPKEEP);
    permit.noteTimeout();
    Problem problem = permit.timed().guard.timedOut(kind, phase(), this);
    if (connection.judgeOpening(Outcome.FAILURE, 0)) {
      permit.settle(Outcome.IGNORED);
    }
    blame(permit.timed());
    if (own == null) {
      permit.end(Outcome.IGNORED);
    }
    return problem;
  }

  private void forgetObservedTimeout() {
    synchronized (connection) {
      if (!connection.isCut) {
        connection.timeout = null;
      }
    }
  }
}
