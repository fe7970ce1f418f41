package io.seawall.client.jdbc.sql;

import io.seawall.client.Causes;
import io.seawall.client.socket.Overruled;
import io.seawall.guard.Guard;
import io.seawall.guard.Problem;
import java.sql.BatchUpdateException;
import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.SQLTimeoutException;
import java.sql.SQLTransactionRollbackException;
import java.sql.SQLTransientConnectionException;
import java.sql.SQLTransientException;
import java.util.Arrays;
import java.util.List;

/**
 * Makes our exceptions, and reads a driver's by SQLState and vendor code. Ours have no cause, since
 * a driver's message may quote the SQL or the URL.
 */
public final class SqlErrors {
  private static final String H2_CONNECTION_BROKEN = "90067";
  private static final String OURS = "seawall: ";

  private static final String OUTCOME_UNKNOWN = "08007";

  /** MySQL's codes for too many connections: in all, or for this user. */
  private static final List<Integer> SERVER_FULL = Arrays.asList(1040, 1203, 1226);

  /** An entry is a SQLState, or a SQLState and a vendor code. */
  private static final List<String> UNAVAILABLE =
      Arrays.asList(
          "53300", // PostgreSQL: too many connections
          "57P01", // PostgreSQL: shutting down, crashed, starting
          "57P02",
          "57P03",
          "08004/1040", // MySQL: too many connections, in all or for this user
          "42000/1203",
          "42000/1226",
          H2_CONNECTION_BROKEN);

  private static final List<String> LOST_A_CONFLICT =
      Arrays.asList(
          "40001", // serialization conflict or deadlock
          "40P01", // PostgreSQL: deadlock, lock wait
          "55P03",
          "HY000/1205", // MariaDB: lock wait, serialization conflict
          "HY000/1020",
          "HYT00/50200", // H2: lock wait
          "61000/60", // Oracle: deadlock, serialization conflict
          "72000/8177");

  private SqlErrors() {}

  public static SQLException timeout(Problem problem, boolean connectionClosed) {
    return new SQLTimeoutException(problem.message(closing(connectionClosed)), "HYT00");
  }

  /** Not transient, or frameworks would repeat a write that may be stored. */
  public static SQLException unknownStatement(Problem problem, boolean connectionClosed) {
    return new SQLNonTransientConnectionException(
        problem.message(" in a statement whose outcome is unknown" + closing(connectionClosed)),
        OUTCOME_UNKNOWN);
  }

  /** Frameworks look for a batch's own failure in its next exception, or in its cause. */
  public static SQLException inBatch(SQLException ours, long[] updateCounts) {
    SQLException batch =
        new BatchUpdateException(ours.getMessage(), ours.getSQLState(), 0, updateCounts, ours);
    batch.setNextException(ours);
    return batch;
  }

  public static SQLException unknownCommit(Problem problem) {
    return new SQLNonTransientConnectionException(
        problem.message(" in a commit, whose outcome is unknown"), OUTCOME_UNKNOWN);
  }

  public static SQLException stillUnknown(Guard guard) {
    return new SQLNonTransientConnectionException(
        OURS + "timeout: " + guard + ": an earlier commit timed out, and its outcome is unknown",
        OUTCOME_UNKNOWN);
  }

  public static SQLException doomed(Guard guard) {
    return new SQLTransactionRollbackException(
        OURS
            + "timeout: "
            + guard
            + ": a call in this transaction timed out, so it cannot commit; roll it back",
        "40000");
  }

  public static SQLException rejectedStatement(Problem problem) {
    return problem.isTimeout()
        ? timeout(problem, false)
        : new SQLTransientException(problem.message(), "53000");
  }

  public static SQLException rejectedConnect(Problem problem) {
    return problem.isTimeout()
        ? timeout(problem, false)
        : new SQLTransientConnectionException(problem.message(), "08001");
  }

  /** The commit never left, and the transaction is doomed. */
  public static SQLException unsentCommit(Problem problem) {
    return new SQLTransactionRollbackException(
        problem.message(" before the commit was sent; roll the transaction back"), "40000");
  }

  public static SQLException injected(Problem problem) {
    return problem.isTimeout()
        ? timeout(problem, false)
        : new SQLTransientConnectionException(problem.message(), "08006");
  }

  /** Sets the thread's flag again, as the pools do. */
  public static SQLException interrupted(Guard guard, InterruptedException interrupt) {
    Thread.currentThread().interrupt();
    return new SQLException(
        OURS + "cancelled: " + guard + ": the thread was interrupted", "HY008", interrupt);
  }

  /** Whether the database is unreachable or full. A wrong password (class 28) is neither. */
  public static boolean blamesDestination(Throwable failure) {
    boolean blames = false;
    for (Throwable cause : Causes.of(failure)) {
      if (cause instanceof SQLException) {
        SQLException error = (SQLException) cause;
        String state = String.valueOf(error.getSQLState());
        if (state.startsWith("28") || String.valueOf(error.getMessage()).startsWith(OURS)) {
          return false;
        }
        // 08003 is a use of a closed connection, and 08004 a login that the server turned down.
        blames |=
            isListed(error, UNAVAILABLE)
                || (state.startsWith("08") && !state.equals("08003") && !state.equals("08004"));
      }
    }
    return blames;
  }

  /** Whether our cancel or close can have caused it, unlike an {@code OutOfMemoryError}. */
  public static boolean mayBeOurDoing(Throwable failure) {
    return failure instanceof Exception || failure instanceof Overruled;
  }

  public static boolean isTransient(Throwable failedConnect) {
    return !Causes.includeABadCertificate(failedConnect) && blamesDestination(failedConnect);
  }

  public static boolean isServerFull(SQLException failedLogin) {
    return Causes.of(failedLogin).stream()
        .anyMatch(
            e ->
                e instanceof SQLException
                    && SERVER_FULL.contains(((SQLException) e).getErrorCode()));
  }

  public static boolean isH2ConnectionLoss(SQLException failure) {
    return H2_CONNECTION_BROKEN.equals(failure.getSQLState());
  }

  public static boolean lostAConflict(SQLException failure) {
    return isListed(failure, LOST_A_CONFLICT);
  }

  private static String closing(boolean connectionClosed) {
    return connectionClosed ? ", and the connection was closed" : "";
  }

  private static boolean isListed(SQLException error, List<String> list) {
    String state = error.getSQLState();
    return list.contains(state) || list.contains(state + "/" + error.getErrorCode());
  }
}
