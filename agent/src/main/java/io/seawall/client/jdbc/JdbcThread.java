package io.seawall.client.jdbc;

import io.seawall.call.ThreadContext;
import io.seawall.client.Causes;
import io.seawall.client.jdbc.connection.CallingThread;
import io.seawall.client.jdbc.connection.ConnectionState;
import io.seawall.client.jdbc.sql.SqlErrors;
import io.seawall.guard.Guard;
import io.seawall.guard.Watchdog;
import io.seawall.guard.route.Route;
import io.seawall.instrument.hook.Invocation;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** The JDBC calls in progress on one thread. Between calls it keeps nothing of the application. */
final class JdbcThread extends CallingThread {
  private static final ThreadContext.Key<JdbcThread> KEY =
      new ThreadContext.Key<JdbcThread>() {
        @Override
        protected JdbcThread create(ThreadContext context) {
          return new JdbcThread(context);
        }
      };

  final RecentResultSets recentResultSets = new RecentResultSets();
  final ThreadContext context;

  /** The guard of the innermost call that has one. */
  @Nullable Guard busyGuard;

  /** The innermost login or borrow. */
  @Nullable Connect connect;

  /** Counts the connections that logins and borrows returned, so that a wrapper can be told. */
  int connectionsReturned;

  /** Counts the executes that reached a driver, so that one which never does can be told. */
  int executesSeen;

  /** The connection on which this thread last began a transaction, and the number of that one. */
  private @Nullable ConnectionState transacting;

  private int transactionNumber;

  private int layers;
  private Operation outermost = Operation.EXECUTE;
  private @Nullable SQLException deferred;
  private @Nullable DriverTimeout lastTimeout;
  private @Nullable SQLException shownToPool;
  private @Nullable SQLException forApplication;

  private JdbcThread(ThreadContext context) {
    this.context = context;
  }

  static JdbcThread of(Invocation invocation) {
    return invocation.stateOf(KEY);
  }

  @Override
  protected boolean mayBeLoggingIn() {
    return connect != null && connect.mayBeALogin();
  }

  void enterLayer(Operation operation) {
    if (layers++ == 0 && outermost != operation) {
      outermost = operation;
    }
  }

  void leaveLayer() {
    if (--layers == 0 && (shownToPool != null || deferred != null)) {
      shownToPool = null;
      forApplication = null;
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

  void executedOn(ConnectionState state) {
    if (state.transaction.isUnderWay()) {
      transacting = state;
      transactionNumber = state.transaction.number();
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
    forApplication = ours;
    shownToPool = new SQLException(ours.getMessage(), connectionLost ? "08006" : "HY000");
    return shownToPool;
  }

  SQLException revealIfOutermost(SQLException failure) {
    SQLException ours = forApplication;
    return ours != null && isOutermost() && Causes.of(failure).contains(shownToPool)
        ? ours
        : failure;
  }

  /** Pools know a lost connection by SQLState class 08, which H2 does not use. */
  SQLException translateForPool(SQLException failure, ConnectionState state) {
    return state.broken && SqlErrors.isH2ConnectionLoss(failure)
        ? disguise(failure, true)
        : failure;
  }

  /** Reused, since an alarm that the watchdog already knows is cheaper to arm. */
  DriverTimeout freeTimeout(Watchdog watchdog) {
    if (lastTimeout == null || !lastTimeout.isFree()) {
      lastTimeout = new DriverTimeout(watchdog);
    }
    return lastTimeout;
  }
}
