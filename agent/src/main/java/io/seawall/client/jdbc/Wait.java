package io.seawall.client.jdbc;

import io.seawall.client.socket.SocketScope;
import io.seawall.guard.Alarm;
import io.seawall.guard.Watchdog;
import io.seawall.instrument.hook.Action;
import io.seawall.jvm.log.Log;
import io.seawall.policy.settings.TimeoutSettings;
import java.sql.Connection;
import org.jspecify.annotations.Nullable;

/** Runs a call on a driver's connection under a time limit. It can be used again until it rings. */
final class Wait extends Alarm {
  private final Watchdog watchdog;

  /** Published to the thread that rings by the arming. */
  private @Nullable Work work;

  private @Nullable Stop stop;

  /** The thread whose call had the connection when this one began, and the number of that call. */
  private @Nullable JdbcThread ahead;

  private int callAhead;

  /** We interfered with the call, so the application gets our account of it, not the driver's. */
  static final class Stopped extends Exception {
    private static final long serialVersionUID = 1;

    final transient @Nullable Object result;

    /** Null if the driver returned all the same. */
    final @Nullable Throwable failure;

    final boolean dropped;

    /** Whether the failure is the server's answer, which is how it confirms a cancel. */
    final boolean failedOnServer;

    final boolean cancelMayHaveArrived;

    Stopped(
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

  Wait(Watchdog watchdog) {
    super(watchdog);
    this.watchdog = watchdog;
  }

  /**
   * Runs the real method.
   *
   * @throws Stopped if the limit ran out
   */
  static @Nullable Object proceed(
      Action action, JdbcThread thread, Work work, Watchdog watchdog, long nanos) throws Throwable {
    // Also while we end the call, or our close of its connection would pass for the application's.
    Work outer = thread.work;
    JdbcThread ahead = thread.begin(work);
    try {
      return nanos == TimeoutSettings.NONE
          ? action.proceed()
          : thread
              .freeWait(watchdog)
              .behind(ahead)
              .timeWithinReach(action, thread.sockets, work, nanos);
    } finally {
      thread.work = outer;
    }
  }

  private Wait behind(@Nullable JdbcThread other) {
    if (other != null || ahead != null) {
      ahead = other;
      callAhead = other == null ? 0 : other.callsBegun;
    }
    return this;
  }

  boolean isFree() {
    return work == null && !hasRung();
  }

  /**
   * Sees to it that whatever the driver waits on can be ended: by its socket, or else by itself.
   */
  private @Nullable Object timeWithinReach(
      Action action, SocketScope.Slot sockets, Work timed, long nanos) throws Throwable {
    Link link = timed.link();
    Connection socketless = link.reach == Link.Reach.API ? timed.connection() : null;
    int networkTimeout = NetworkTimeout.shorten(socketless, nanos);
    SocketScope outer = sockets.swap(link.sockets);
    try {
      return time(action, timed, nanos);
    } finally {
      sockets.swap(outer);
      NetworkTimeout.restore(socketless, networkTimeout);
    }
  }

  private @Nullable Object time(Action action, Work timed, long nanos) throws Throwable {
    work = timed;
    armAfter(nanos);
    Object result;
    try {
      result = action.proceed();
    } catch (Throwable failure) {
      Stop interference = finish();
      if (interference != null) {
        Stopped stopped = interference.conclude(null, failure);
        if (SqlErrors.mayBeOurDoing(failure)) {
          throw stopped;
        }
      }
      throw failure;
    }
    Stop interference = finish();
    if (interference != null) {
      throw interference.conclude(result, null);
    }
    return result;
  }

  /** Returns null if the call was left alone. */
  private @Nullable Stop finish() {
    if (disarm()) {
      work = null;
      return null;
    }
    synchronized (this) {
      work = null;
      return stop != null && stop.callOffUnlessBegun() ? null : stop;
    }
  }

  @Override
  public synchronized void run() {
    if (work == null) {
      return;
    }
    if (ahead != null && ahead.callsBegun == callAhead && ahead.isBusyOn(work.link())) {
      // This call waits for the driver's lock, and a cancel would hit the other thread's.
      Log.unprotected(
          "threads share a connection to "
              + work.link().route.destination
              + ", so a call that waits for another's outlasts its timeout");
      new Alarm(watchdog) {
        @Override
        public void run() {
          Wait.this.run();
        }
      }.armAfter(Stop.GRACE_NANOS);
      return;
    }
    stop = new Stop(watchdog, work);
    stop.begin();
  }
}
