package io.seawall.client.jdbc;

import static java.util.Objects.requireNonNull;

import io.seawall.client.socket.SocketScope;
import io.seawall.guard.Alarm;
import io.seawall.guard.Watchdog;
import io.seawall.hook.Invocation;
import io.seawall.policy.TimeoutSettings;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;

/** Runs a call on a driver's connection under a time limit. It can be used again until it rings. */
final class Wait extends Alarm {
  private final Watchdog watchdog;

  // Published to the thread that rings by the arming.
  private @Nullable Link link;
  private @Nullable Connection connection;
  private @Nullable Statement statement;

  private boolean over;
  private @Nullable Stop stop;

  /** We interfered with the call, so whatever the driver made of that is beside the point. */
  static final class Stopped extends Exception {
    private static final long serialVersionUID = 1;

    final boolean dropped;

    /** Whether the driver returned all the same, and with what. */
    final boolean returned;

    final transient @Nullable Object result;

    Stopped(boolean dropped, boolean returned, @Nullable Object result) {
      super(null, null, false, false);
      this.dropped = dropped;
      this.returned = returned;
      this.result = result;
    }
  }

  Wait(Watchdog watchdog) {
    super(watchdog);
    this.watchdog = watchdog;
  }

  /**
   * Runs the real method.
   *
   * @param statement the statement to cancel, or null to close the connection at the limit
   * @throws Stopped if the limit ran out
   */
  static @Nullable Object proceed(
      Invocation invocation,
      JdbcThread thread,
      Watchdog watchdog,
      Link link,
      Connection connection,
      @Nullable Statement statement,
      long nanos)
      throws Throwable {
    if (nanos == TimeoutSettings.NONE) {
      return invocation.proceed();
    }
    Wait wait = thread.takeWait(watchdog);
    wait.link = link;
    wait.connection = connection;
    wait.statement = statement;
    int networkTimeout =
        link.reach == Link.Reach.API
            ? NetworkTimeout.shorten(connection, nanos)
            : NetworkTimeout.UNCHANGED;
    SocketScope outer = thread.sockets.swap(link.sockets);
    Wait outerWait = thread.waiting;
    thread.waiting = wait;
    try {
      return wait.time(invocation, thread, nanos);
    } finally {
      thread.waiting = outerWait;
      thread.sockets.swap(outer);
      NetworkTimeout.restore(connection, networkTimeout);
    }
  }

  /** The proxies of MySQL's multi-host connections would hold a cancel until the call has ended. */
  synchronized void reached(Statement inner) {
    if (statement != null && Proxy.isProxyClass(statement.getClass())) {
      statement = inner;
    }
  }

  private @Nullable Object time(Invocation invocation, JdbcThread thread, long nanos)
      throws Throwable {
    armAfter(nanos);
    Object result;
    try {
      result = invocation.proceed();
    } catch (Throwable failure) {
      Stop interference = finish(thread);
      if (interference != null && SqlErrors.mayBeOurDoing(failure)) {
        throw new Stopped(interference.conclude(false), false, null);
      }
      if (interference != null) {
        interference.conclude(false);
      }
      throw failure;
    }
    Stop interference = finish(thread);
    if (interference != null) {
      throw new Stopped(interference.conclude(true), true, result);
    }
    return result;
  }

  /** Returns null if the call was left alone. */
  private @Nullable Stop finish(JdbcThread thread) {
    if (disarm()) {
      link = null;
      connection = null;
      statement = null;
      thread.keep(this);
      return null;
    }
    synchronized (this) {
      over = true;
      return stop != null && stop.callOffUnlessBegun() ? null : stop;
    }
  }

  @Override
  public synchronized void run() {
    if (!over) {
      stop = new Stop(watchdog, requireNonNull(link), requireNonNull(connection), statement);
      stop.begin();
    }
  }
}
