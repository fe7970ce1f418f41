package io.seawall.client.jdbc;

import io.seawall.client.Causes;
import io.seawall.client.socket.SocketScope;
import io.seawall.guard.Guard;
import io.seawall.guard.Watchdog;
import io.seawall.guard.route.Route;
import io.seawall.instrument.hook.Action;
import io.seawall.instrument.hook.Invocation;
import io.seawall.policy.Mode;
import java.sql.Connection;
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

  /** The innermost call that a driver is running. */
  @Nullable Work work;

  /** Tells the outermost call that a driver is running from this thread's later ones. */
  int callsBegun;

  /** The guard of the innermost call that has one. */
  @Nullable Guard busyGuard;

  /** The innermost login or borrow. */
  @Nullable Connect connect;

  /** Counts the connections that logins and borrows returned, so that a wrapper can be told. */
  int connectionsReturned;

  /** The identity hash of the innermost connection that the last {@code getMetaData} reached. */
  int lastAskedForMetadata;

  /** Counts the executes that reached a driver, so that one which never does can be told. */
  int executesSeen;

  /** The link on which this thread last began a transaction, and the number of that one. */
  private @Nullable Link transacting;

  private int transactionNumber;

  private int layers;
  private Operation outermost = Operation.EXECUTE;
  private @Nullable SQLException deferred;
  private @Nullable Wait lastWait;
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

  @Nullable Link lastLinkIfOf(Connection connection) {
    return lastLink != null && lastLink.connection() == connection ? lastLink : null;
  }

  void enterLayer(Operation operation) {
    if (layers++ == 0) {
      outermost = operation;
    }
  }

  void leaveLayer() {
    if (--layers == 0 && (disguise != null || deferred != null)) {
      disguise = null;
      disguised = null;
      deferred = null;
    }
  }

  boolean isInACall() {
    return layers > 0;
  }

  /** Whether the application's call is a close or a rollback, whatever a pool makes of it. */
  boolean isReleasing() {
    return outermost.releases();
  }

  /** The application's own call, of which pools and wrappers may make others. */
  Operation outermostOperation() {
    return outermost;
  }

  void workedOn(Link link) {
    if (link.transaction.isUnderWay()) {
      transacting = link;
      transactionNumber = link.transaction.number();
    }
  }

  /** Under a transaction manager, an application borrows again for each step of a transaction. */
  boolean hasTransactionOn(Route route) {
    return transacting != null
        && transacting.transaction.isUnderWay()
        && transacting.transaction.number() == transactionNumber
        && transacting.route.destination.equals(route.destination);
  }

  /** For a call that has taken effect: the layers above see it return, and the application this. */
  void throwAtTheEnd(SQLException ours) {
    deferred = ours;
  }

  void throwIfDeferred() throws SQLException {
    if (deferred != null && isOutermost()) {
      throw deferred;
    }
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
    return ours != null && isOutermost() && Causes.of(failure).contains(disguise) ? ours : failure;
  }

  /** Pools know a lost connection by SQLState class 08, which H2 does not use. */
  SQLException passOn(SQLException failure, Guard guard) {
    return guard.policy.mode == Mode.ENFORCE && SqlErrors.isH2ConnectionLoss(failure)
        ? disguise(failure, true)
        : failure;
  }

  /** Runs the real method, so that the driver's own calls within it are known as such. */
  @Nullable Object proceed(Action action, Work next) throws Throwable {
    Work outer = work;
    begin(next);
    try {
      return action.proceed();
    } finally {
      work = outer;
    }
  }

  /** Returns another thread whose call on that connection this one may have to wait for. */
  @Nullable JdbcThread begin(Work next) {
    Link link = next.link();
    JdbcThread before = link.lastCaller;
    callsBegun += work == null ? 1 : 0;
    work = next;
    if (before == this) {
      return null;
    }
    link.lastCaller = this;
    return before != null && before.isBusyOn(link) ? before : null;
  }

  boolean isBusyOn(Link link) {
    Work current = work;
    return current != null && current.link() == link;
  }

  /** Reused, since an alarm that the watchdog already knows is cheaper to arm. */
  Wait freeWait(Watchdog watchdog) {
    if (lastWait == null || !lastWait.isFree()) {
      lastWait = new Wait(watchdog);
    }
    return lastWait;
  }
}
