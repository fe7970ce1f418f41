package io.seawall.client.jdbc;

import static io.seawall.policy.settings.TimeoutSettings.NONE;
import static java.util.Objects.requireNonNull;

import io.seawall.call.SocketScope;
import io.seawall.client.jdbc.connection.CallingThread;
import io.seawall.client.jdbc.connection.ConnectionState;
import io.seawall.client.jdbc.connection.DriverCall;
import io.seawall.client.jdbc.sql.SqlErrors;
import io.seawall.guard.Alarm;
import io.seawall.guard.Deadline;
import io.seawall.guard.Watchdog;
import io.seawall.instrument.hook.Action;
import io.seawall.jvm.log.Log;
import java.sql.Connection;
import org.jspecify.annotations.Nullable;

/**
 * Starts a {@link Cancellation} when a call in a driver is overdue. For an attempt, the engine's
 * clock says when. A call that is no attempt, such as {@code next()}, arms this as a bare alarm,
 * and so allocates nothing. It can be used again until a call is overdue.
 */
final class DriverTimeout extends Alarm {
  private final Watchdog watchdog;

  /** Published to the thread that rings by the arming. */
  private @Nullable DriverCall driverCall;

  private @Nullable Cancellation cancellation;

  /** The thread whose call had the connection when this one began, and the number of that call. */
  private @Nullable CallingThread ahead;

  private int callAhead;
  private boolean spent;

  /** The deadline that it is armed for, and the limit that holds if that is lifted. */
  private @Nullable Deadline deadline;

  private long ownNanos;
  private long began;

  /** We interfered with the call, so the application gets our account of it, not the driver's. */
  static final class TimedOut extends Exception {
    private static final long serialVersionUID = 1;

    final transient @Nullable Object result;

    /** Null if the driver returned all the same. */
    final @Nullable Throwable failure;

    final boolean dropped;

    /** Whether the failure is the server's answer, which is how it confirms a cancel. */
    final boolean failedOnServer;

    final boolean cancelMayHaveArrived;

    TimedOut(
        @Nullable Object result,
        @Nullable Throwable failure,
        boolean dropped,
        boolean failedOnServer,
        boolean cancelMayHaveArrived) {
      super(null, null, false, false);
      this.result = result;
      this.failure = failure;
      this.dropped = dropped;
      this.failedOnServer = failedOnServer;
      this.cancelMayHaveArrived = cancelMayHaveArrived;
    }
  }

  DriverTimeout(Watchdog watchdog) {
    super(watchdog);
    this.watchdog = watchdog;
  }

  /**
   * Runs the real method under a bare alarm.
   *
   * @throws TimedOut if the time ran out
   */
  static @Nullable Object proceed(
      Action action, JdbcThread thread, DriverCall driverCall, Watchdog watchdog, long nanos)
      throws Throwable {
    if (nanos == NONE) {
      return thread.proceed(action, driverCall);
    }
    return thread
        .freeTimeout(watchdog)
        .watching(driverCall, thread)
        .proceedUnderItself(action, thread, nanos);
  }

  /** Comes before the arming, which publishes it. */
  DriverTimeout watching(DriverCall timed, JdbcThread thread) {
    driverCall = timed;
    deadline = null;
    CallingThread other = thread.aheadOn(timed.state());
    if (other != null || ahead != null) {
      ahead = other;
      callAhead = other == null ? 0 : other.callsBegun;
    }
    return this;
  }

  /**
   * For a bare alarm that is to be armed for a deadline, which comes before the call's own limit.
   */
  DriverTimeout unlessLifted(Deadline nearer, long own) {
    deadline = nearer;
    ownNanos = own;
    began = watchdog.now();
    return this;
  }

  @Nullable Object proceedUnderItself(Action action, JdbcThread thread, long nanos)
      throws Throwable {
    long firmNanos = deadline != null && deadline.isHandedOff() ? ownNanos : nanos;
    Object listener = thread.context.swapSocketListener(null);
    try {
      return proceedUnder(this, action, thread, nanos, firmNanos);
    } finally {
      thread.context.swapSocketListener(listener);
    }
  }

  @Override
  protected boolean mayRing() {
    Deadline armedFor = deadline;
    return armedFor == null || !armedFor.isLifted() || watchdog.lastScan() - began >= ownNanos;
  }

  boolean isFree() {
    return driverCall == null && !spent;
  }

  /**
   * Runs the real method so that whatever it waits on can be ended: by closing its socket, or else
   * by the driver's own network timeout.
   *
   * @param firmNanos the limit without a task's deadline, since a network timeout cannot be lifted
   * @throws TimedOut if the time ran out
   */
  @Nullable Object proceedUnder(
      Alarm alarm, Action action, JdbcThread thread, long nanos, long firmNanos) throws Throwable {
    DriverCall timed = requireNonNull(driverCall);
    ConnectionState state = timed.state();
    Connection socketless = state.reach == ConnectionState.Reach.API ? timed.connection() : null;
    int networkTimeout = NetworkTimeout.UNCHANGED;
    // Set until the cancellation has concluded, so that our close of the connection is not taken
    // for the application's.
    DriverCall outer = thread.driverCall;
    SocketScope outerSockets = thread.context.swapSockets(state.sockets);
    try {
      thread.begin(timed);
      networkTimeout = NetworkTimeout.shorten(socketless, firmNanos);
      long lastResortAt =
          networkTimeout == NetworkTimeout.UNCHANGED ? NONE : NetworkTimeout.endsAt(firmNanos);
      return time(alarm, action, nanos, lastResortAt);
    } finally {
      thread.context.swapSockets(outerSockets);
      NetworkTimeout.restore(socketless, networkTimeout);
      thread.driverCall = outer;
    }
  }

  private @Nullable Object time(Alarm alarm, Action action, long nanos, long lastResortAt)
      throws Throwable {
    if (alarm == this && nanos != NONE) {
      armAfter(nanos);
    }
    Object result;
    try {
      result = action.proceed();
    } catch (Throwable failure) {
      boolean lastResort = lastResortAt != NONE && NetworkTimeout.caused(failure, lastResortAt);
      Cancellation interference = lastResort ? finishAsOverdue(alarm) : finish(alarm);
      if (interference != null) {
        TimedOut timedOut = interference.conclude(null, failure);
        if (SqlErrors.mayBeOurDoing(failure)) {
          throw timedOut;
        }
      }
      throw failure;
    }
    Cancellation interference = finish(alarm);
    if (interference != null) {
      throw interference.conclude(result, null);
    }
    return result;
  }

  /** Our network timeout beats an alarm that is late, as after a pause of the whole JVM. */
  private synchronized Cancellation finishAsOverdue(Alarm alarm) {
    alarm.disarm();
    if (cancellation == null) {
      cancellation = new Cancellation(watchdog, requireNonNull(driverCall));
      cancellation.begin();
    }
    cancellation.run();
    driverCall = null;
    spent = true;
    return cancellation;
  }

  /** Returns null if the call was left alone. */
  private @Nullable Cancellation finish(Alarm alarm) {
    if (alarm.disarm()) {
      driverCall = null;
      return null;
    }
    synchronized (this) {
      driverCall = null;
      spent = true;
      return cancellation != null && cancellation.callOffUnlessBegun() ? null : cancellation;
    }
  }

  @Override
  public synchronized void run() {
    if (driverCall == null) {
      return;
    }
    if (ahead != null && ahead.callsBegun == callAhead && ahead.isBusyOn(driverCall.state())) {
      // This call waits for the driver's lock, and a cancel would hit the other thread's.
      Log.unprotected(
          "threads share a connection to "
              + driverCall.state().route.destination
              + ", so a call that waits for another's outlasts its timeout");
      new Alarm(watchdog) {
        @Override
        public void run() {
          DriverTimeout.this.run();
        }
      }.armAfter(Cancellation.GRACE_NANOS);
      return;
    }
    if (cancellation == null) {
      cancellation = new Cancellation(watchdog, driverCall);
    }
    cancellation.begin();
  }
}
