package io.seawall.it.jdbc;

import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.SQLTimeoutException;

/** How Seawall promises that a call ends. */
enum Ending {
  TIMEOUT,
  UNKNOWN_OUTCOME,
  ANY_TIMEOUT,
  RETURN_OR_TIMEOUT,
  DRIVERS_ERROR;

  boolean matches(JdbcOutcome outcome) {
    boolean timedOut =
        outcome.timedOutBySeawall() && outcome.millis() > JdbcCell.TIMEOUT_MILLIS - 50;
    return switch (this) {
      case TIMEOUT -> timedOut && outcome.threw(SQLTimeoutException.class);
      case UNKNOWN_OUTCOME ->
          timedOut
              && outcome.threw(SQLNonTransientConnectionException.class)
              && outcome.sqlState().equals("08007");
      case ANY_TIMEOUT -> timedOut && outcome.threw(SQLException.class);
      case RETURN_OR_TIMEOUT -> outcome.succeeded() || ANY_TIMEOUT.matches(outcome);
      case DRIVERS_ERROR ->
          outcome.threw(SQLException.class) && !outcome.message().startsWith("seawall:");
    };
  }
}
