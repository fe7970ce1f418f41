package io.seawall.client.jdbc;

import io.seawall.guard.Guard;
import io.seawall.instrument.hook.Action;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;

/** The calls that we make on a driver's connection ourselves. None waits longer than an attempt. */
final class OwnCalls {
  private OwnCalls() {}

  static void run(Link link, Guard guard, JdbcThread thread, Action action) throws Throwable {
    try {
      Wait.proceed(action, thread, link, guard.watchdog, guard.policy.timeout.oneAttemptNanos);
    } catch (Wait.Stopped stopped) {
      throw SqlErrors.timeout(guard.timedOut(Allowance.limitOf(guard)), stopped.dropped);
    }
  }

  /**
   * Undoes a doomed transaction on the server, and leaves it doomed. An XA branch is left to its
   * manager, and the server rolls back what a lost connection leaves.
   */
  static void rollBackIfDoomed(Link link, JdbcThread thread) throws Throwable {
    Transaction transaction = link.transaction;
    Guard doomedBy = transaction.doomedBy();
    Connection connection = link.connection();
    if (doomedBy == null || connection == null || link.lost || transaction.branch() != null) {
      return;
    }
    if (transaction.fellBackToAutoCommit()) {
      // Nothing is left, and SQLite and SQL Server would fail the rollback.
      return;
    }
    try {
      run(link, doomedBy, thread, () -> rollBack(connection, transaction.isOpenedBySql()));
      transaction.gone();
    } catch (SQLException failure) {
      link.markBroken();
      throw failure;
    }
  }

  /**
   * Applications take a failed commit for a rollback, and Spring goes on to reset the connection.
   */
  static void afterFailedCommit(Link link, JdbcThread thread) throws Throwable {
    link.transaction.commitFailed();
    if (rollBackQuietly(link, thread)) {
      link.transaction.undone();
    }
  }

  static boolean rollBackQuietly(Link link, JdbcThread thread) throws Throwable {
    try {
      rollBackIfDoomed(link, thread);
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
  static void beginAgainIfNeeded(Link link, JdbcThread thread) throws Throwable {
    Connection connection = link.mustBeginAgain ? link.connection() : null;
    if (connection == null) {
      return;
    }
    try {
      thread.proceed(() -> execute(connection, "begin"), link);
      link.mustBeginAgain = false;
    } catch (SQLException failure) {
      // The cancel lasts while any result set is open. Otherwise the transaction is still there.
      link.mustBeginAgain = failure.getErrorCode() == SqliteCancel.INTERRUPTED;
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
