package io.seawall.client.jdbc;

import io.seawall.call.BareWait;
import io.seawall.client.jdbc.cancel.SqliteCancel;
import io.seawall.client.jdbc.connection.ConnectionState;
import io.seawall.client.jdbc.connection.Transaction;
import io.seawall.client.jdbc.sql.SqlErrors;
import io.seawall.guard.Guard;
import io.seawall.guard.WaitPhase;
import io.seawall.instrument.hook.Action;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;

/** The calls that we make on a driver's connection ourselves. None waits longer than an attempt. */
final class AgentCalls {
  private AgentCalls() {}

  static void run(
      ConnectionState state, Guard guard, JdbcThread thread, WaitPhase phase, Action action)
      throws Throwable {
    BareWait wait = thread.context.bareWait();
    try {
      wait.begin(guard, phase);
      DriverTimeout.proceed(
          action, thread, state, guard.watchdog, guard.policy.timeout.oneAttemptNanos);
    } catch (DriverTimeout.TimedOut timedOut) {
      throw SqlErrors.timeout(guard.timedOut(Allowance.kindOf(guard), phase), timedOut.dropped);
    } finally {
      wait.end();
    }
  }

  /**
   * Undoes a doomed transaction on the server, and leaves it doomed. An XA branch is left to its
   * manager, and the server rolls back what a lost connection leaves.
   */
  static void rollBackIfDoomed(ConnectionState state, JdbcThread thread) throws Throwable {
    Transaction transaction = state.transaction;
    Guard doomedBy = transaction.doomedBy();
    Connection connection = state.connection();
    if (doomedBy == null || connection == null || state.lost || transaction.branch() != null) {
      return;
    }
    if (transaction.fellBackToAutoCommit()) {
      // Nothing is left, and SQLite and SQL Server would fail the rollback.
      return;
    }
    try {
      run(
          state,
          doomedBy,
          thread,
          WaitPhase.COMMIT,
          () -> rollBack(connection, transaction.isOpenedBySql() || state.autoCommitOffBySql));
      transaction.gone();
    } catch (SQLException failure) {
      state.markBroken();
      throw failure;
    }
  }

  /**
   * Applications take a failed commit for a rollback, and Spring goes on to reset the connection.
   */
  static void afterFailedCommit(ConnectionState state, JdbcThread thread) throws Throwable {
    state.transaction.commitFailed();
    if (rollBackQuietly(state, thread)) {
      state.transaction.undone();
    }
  }

  static boolean rollBackQuietly(ConnectionState state, JdbcThread thread) throws Throwable {
    try {
      rollBackIfDoomed(state, thread);
      return true;
    } catch (SQLException failure) {
      // The connection now counts as broken.
      return false;
    }
  }

  /**
   * SQLite answers a cancelled write by rolling back the whole transaction. Its driver then fails
   * every rollback, while each later write commits by itself.
   */
  static void beginAgainIfNeeded(ConnectionState state, JdbcThread thread) throws Throwable {
    Connection connection = state.mustBeginAgain ? state.connection() : null;
    if (connection == null) {
      return;
    }
    try {
      thread.proceed(() -> execute(connection, "begin"), state);
      state.mustBeginAgain = false;
    } catch (SQLException failure) {
      // The cancel lasts while any result set is open. Otherwise the transaction is still there.
      state.mustBeginAgain = failure.getErrorCode() == SqliteCancel.INTERRUPTED;
    }
  }

  private static boolean rollBack(Connection connection, boolean bySql) throws SQLException {
    if (bySql) {
      return execute(connection, "rollback");
    }
    connection.rollback();
    return true;
  }

  private static boolean execute(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      return statement.execute(sql);
    }
  }
}
