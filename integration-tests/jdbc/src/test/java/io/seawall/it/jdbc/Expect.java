package io.seawall.it.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.it.jdbc.Application.Session;
import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.SQLTimeoutException;
import java.sql.SQLTransactionRollbackException;
import java.sql.SQLTransientConnectionException;
import java.sql.SQLTransientException;
import java.time.Duration;

/** The endings that the JDBC tests look for. */
final class Expect {
  /**
   * What the slowest endings add to the timeout. An unconfirmed cancel takes half of this, and a
   * driver that fails over or a pool that is just starting can take all of it.
   */
  private static final long ENDING_MILLIS = 1000;

  private Expect() {}

  /** The outcome of a step that was started, and must end. */
  static JdbcOutcome end(Session session) throws InterruptedException {
    return session.await(Duration.ofSeconds(20)).orElseThrow();
  }

  static void stillBlocked(Session session) throws InterruptedException {
    assertThat(session.await(Duration.ofMillis(2 * JdbcRig.TIMEOUT_MILLIS))).isEmpty();
  }

  static void timeout(JdbcOutcome outcome) {
    ours(outcome, SQLTimeoutException.class, "timeout");
    cameAtTheTimeout(outcome);
  }

  static void unknownOutcome(JdbcOutcome outcome) {
    ours(outcome, SQLNonTransientConnectionException.class, "timeout");
    assertThat(outcome.sqlState()).isEqualTo("08007");
    assertThat(outcome.message()).contains("unknown");
    cameAtTheTimeout(outcome);
  }

  private static void cameAtTheTimeout(JdbcOutcome outcome) {
    outcome.assertEndedBetween(JdbcRig.TIMEOUT_MILLIS, JdbcRig.TIMEOUT_MILLIS + ENDING_MILLIS);
  }

  static void refusedStatement(JdbcOutcome outcome, String section) {
    ours(outcome, SQLTransientException.class, section);
    assertThat(outcome.sqlState()).doesNotStartWith("08");
  }

  static void refusedConnect(JdbcOutcome outcome, String section) {
    ours(outcome, SQLTransientConnectionException.class, section);
  }

  static void doomed(JdbcOutcome outcome) {
    ours(outcome, SQLTransactionRollbackException.class, "timeout");
  }

  static void driversOwn(JdbcOutcome outcome, String sqlState) {
    assertThat(outcome.sqlState()).as("%s", outcome).isEqualTo(sqlState);
    assertThat(outcome.message()).doesNotContain("seawall");
  }

  static void ours(JdbcOutcome outcome, Class<? extends SQLException> type, String reason) {
    assertThat(outcome.type()).as("%s", outcome).isEqualTo(type.getName());
    assertThat(outcome.message()).startsWith("seawall: " + reason + ": policy '");
    assertThat(outcome.interrupted()).isFalse();
  }
}
