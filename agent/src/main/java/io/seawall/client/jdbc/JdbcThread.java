package io.seawall.client.jdbc;

import io.seawall.client.socket.SocketScope;
import io.seawall.guard.Guard;
import io.seawall.guard.Watchdog;
import io.seawall.hook.Invocation;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** The JDBC calls in progress on one thread. Between calls it keeps nothing of the application. */
final class JdbcThread {
  private static final ThreadLocal<JdbcThread> THREADS = ThreadLocal.withInitial(JdbcThread::new);

  final RecentRows recentRows = new RecentRows();
  final SocketScope.Slot sockets = SocketScope.slot();

  /** The link that this thread found last, which it most often needs next. */
  @Nullable Link lastLink;

  /** What a driver does for our cancel or abort is not guarded. */
  boolean isHelper;

  /** The connection whose driver is running a call, and that call's guard. */
  @Nullable Link busyLink;

  @Nullable Guard busyGuard;

  /** The innermost call that is being timed. */
  @Nullable Wait waiting;

  /** The innermost login or borrow. */
  @Nullable Connect connect;

  /** Counts the connections that logins and borrows returned, so that a wrapper can be told. */
  int connectionsReturned;

  /** The identity hash of the innermost connection that the last {@code getMetaData} reached. */
  int lastAskedForMetadata;

  private int layers;
  private boolean releasing;
  private @Nullable Wait spareWait;
  private @Nullable SQLException disguise;
  private @Nullable SQLException disguised;

  static JdbcThread current() {
    return THREADS.get();
  }

  static JdbcThread of(Invocation invocation) {
    if (!(invocation.threadState instanceof JdbcThread)) {
      invocation.threadState = current();
    }
    return (JdbcThread) invocation.threadState;
  }

  void enterLayer(Operation operation) {
    if (layers++ == 0) {
      releasing = operation.releases();
    }
  }

  void leaveLayer() {
    if (--layers == 0 && disguise != null) {
      disguise = null;
      disguised = null;
    }
  }

  boolean isInACall() {
    return layers > 0;
  }

  /** Whether the application's call is a close or a rollback, whatever a pool makes of it. */
  boolean isReleasing() {
    return releasing;
  }

  boolean isOutermost() {
    return layers == 1;
  }

  /**
   * What to throw through the layers above, in place of our exception. Pools judge a connection by
   * the exceptions they see, so this one says no more than whether the connection is lost.
   */
  SQLException disguise(SQLException ours, boolean connectionLost) {
    if (isOutermost()) {
      return ours;
    }
    disguised = ours;
    disguise = new SQLException(ours.getMessage(), connectionLost ? "08006" : "HY000");
    return disguise;
  }

  SQLException revealIfOutermost(SQLException failure) {
    SQLException ours = disguised;
    return ours != null && isOutermost() && SqlErrors.causesOf(failure).contains(disguise)
        ? ours
        : failure;
  }

  /** Reused, since an alarm that the watchdog already knows is cheaper to arm. */
  Wait takeWait(Watchdog watchdog) {
    Wait wait = spareWait;
    spareWait = null;
    return wait != null ? wait : new Wait(watchdog);
  }

  void keep(Wait wait) {
    spareWait = wait;
  }
}
