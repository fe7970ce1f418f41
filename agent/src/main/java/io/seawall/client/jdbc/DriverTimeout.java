package io.seawall.client.jdbc;

import io.seawall.client.jdbc.connection.CallingThread;
import io.seawall.client.jdbc.connection.ConnectionState;
import io.seawall.client.jdbc.connection.DriverCall;
import io.seawall.client.jdbc.sql.SqlErrors;
import io.seawall.client.socket.SocketScope;
import io.seawall.guard.Alarm;
import io.seawall.guard.Watchdog;
import io.seawall.instrument.hook.Action;
import io.seawall.jvm.log.Log;
import io.seawall.policy.settings.TimeoutSettings;
import java.sql.Connection;
import org.jspecify.annotations.Nullable;

/** Runs a call on a driver's connection under a time limit. It can be used again until it rings. */
final class DriverTimeout extends Alarm {
  private final Watchdog watchdog;

  /** Published to the thread that rings by the arming. */
  private @Nullable DriverCall driverCall;

  private @Nullable Cancellation cancellation;

  /** The thread whose call had the connection when this one began, and the number of that call. */
  private @Nullable CallingThread ahead;

  private int callAhead;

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
   * Runs the real method.
   *
   * @throws TimedOut if the limit ran out
   */
  static @Nullable Object proceed(
      Action action, JdbcThread thread, DriverCall driverCall, Watchdog watchdog, long nanos)
      throws Throwable {
    // Also while we end the call, or our close of its connection would pass for the application's.
    DriverCall outer = thread.driverCall;
    CallingThread ahead = thread.begin(driverCall);
    try {
      return nanos == TimeoutSettings.NONE
          ? action.proceed()
          : thread
              .freeTimeout(watchdog)
              .behind(ahead)
              .timeWithinReach(action, thread.sockets, driverCall, nanos);
    } finally {
      thread.driverCall = outer;
    }
  }

  private DriverTimeout behind(@Nullable CallingThread other) {
    if (other != null || ahead != null) {
      ahead = other;
      callAhead = other == null ? 0 : other.callsBegun;
    }
    return this;
  }

  boolean isFree() {
    return driverCall == null && !hasRung();
  }

  /**
   * Sees to it that whatever the driver waits on can be ended: by its socket, or else by itself.
   */
  private @Nullable Object timeWithinReach(
      Action action, SocketScope.Slot sockets, DriverCall timed, long nanos) throws Throwable {
    ConnectionState state = timed.state();
    Connection socketless = state.reach == ConnectionState.Reach.API ? timed.connection() : null;
    int networkTimeout = NetworkTimeout.shorten(socketless, nanos);
    SocketScope outer = sockets.swap(state.sockets);
    try {
      return time(action, timed, nanos);
    } finally {
      sockets.swap(outer);
      NetworkTimeout.restore(socketless, networkTimeout);
    }
  }

  private @Nullable Object time(Action action, DriverCall timed, long nanos) throws Throwable {
    driverCall = timed;
    armAfter(nanos);
    Object result;
    try {
      result = action.proceed();
    } catch (Throwable failure) {
      Cancellation interference = finish();
      if (interference != null) {
        TimedOut timedOut = interference.conclude(null, failure);
        if (SqlErrors.mayBeOurDoing(failure)) {
          throw timedOut;
        }
      }
      throw failure;
    }
    Cancellation interference = finish();
    if (interference != null) {
      throw interference.conclude(result, null);
    }
    return result;
  }

  /** Returns null if the call was left alone. */
  private @Nullable Cancellation finish() {
    if (disarm()) {
      driverCall = null;
      return null;
    }
    synchronized (this) {
      driverCall = null;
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
    cancellation = new Cancellation(watchdog, driverCall);
    cancellation.begin();
  }
}
