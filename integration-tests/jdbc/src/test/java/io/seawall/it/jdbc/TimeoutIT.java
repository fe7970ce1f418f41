package io.seawall.it.jdbc;

import static io.seawall.it.jdbc.app.Step.BORROW;
import static io.seawall.it.jdbc.app.Step.CLOSE;
import static io.seawall.it.jdbc.app.Step.CLOSE_ROWS;
import static io.seawall.it.jdbc.app.Step.COMMIT;
import static io.seawall.it.jdbc.app.Step.DESCRIBE;
import static io.seawall.it.jdbc.app.Step.EXECUTE;
import static io.seawall.it.jdbc.app.Step.EXECUTE_WITH_TIMEOUT;
import static io.seawall.it.jdbc.app.Step.QUERY;
import static io.seawall.it.jdbc.app.Step.READ_ROWS;
import static io.seawall.it.jdbc.app.Step.READ_ROWS_SLOWLY;
import static io.seawall.it.jdbc.app.Step.ROLLBACK;
import static io.seawall.it.jdbc.app.Step.VALIDATE;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.it.jdbc.Application.Session;
import io.seawall.it.jdbc.app.Pool;
import io.seawall.it.jdbc.app.Step;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a timeout does beyond the fault matrix, and what it leaves alone. */
final class TimeoutIT {
  @Test
  void aTimedOutTransactionGivesUpItsLocksAtTheRollback() throws Exception {
    try (JdbcRig rig = JdbcRig.under("timed", Driver.PGJDBC)) {
      Session session = rig.inTransaction(Pool.HIKARI);
      session.run(EXECUTE, rig.increment());
      Expect.timeout(session.attempt(EXECUTE, rig.slowQuery()));
      rig.awaitRunning(0);
      session.run(ROLLBACK);
      rig.admin("set lock_timeout = '1s'", rig.increment());
      assertThat(rig.count()).isEqualTo(1);
    }
  }

  @Test
  void aloneADriversQueryTimeoutHangsInABlackHole() throws Exception {
    try (JdbcRig rig = JdbcRig.withoutTheAgent(Driver.PGJDBC)) {
      Session session = rig.connected(Pool.RAW);
      rig.proxy.blackHole();
      session.start(EXECUTE_WITH_TIMEOUT, rig.increment(), 1);
      Expect.stillBlocked(session);
    }
  }

  @Test
  void theApplicationsShorterTimeoutWins() throws Exception {
    try (JdbcRig rig = JdbcRig.under("narrow", Driver.PGJDBC)) {
      Session session = rig.connected(Pool.RAW);
      Expect.driversOwn(session.attempt(EXECUTE_WITH_TIMEOUT, rig.slowQuery(), 1), "57014");
    }
  }

  @Test
  void theServerGetsTheStatementAsItWasWritten() throws Exception {
    try (JdbcRig rig = JdbcRig.under("timed", Driver.MARIADB)) {
      // Given a query timeout, the driver would wrap this in SQL that only MariaDB knows.
      String sql =
          ("update %s set n = (select length(info) from information_schema.processlist"
                  + " where id = connection_id())")
              .formatted(rig.table);
      Session session = rig.connected(Pool.RAW);
      session.run(EXECUTE, sql);
      assertThat(rig.count()).isEqualTo(sql.length());
      session.run(EXECUTE_WITH_TIMEOUT, sql, 1);
      assertThat(rig.count()).isGreaterThan(sql.length());
    }
  }

  @ParameterizedTest
  @CsvSource({"PGJDBC, 300", "MARIADB, 300", "MYSQL, 300", "PGJDBC, 1000", "MARIADB, 1000"})
  void aLateCancelNeverHitsTheNextStatement(Driver driver, int delayMillis) throws Exception {
    try (JdbcRig rig = JdbcRig.under("timed", driver)) {
      String sleep = driver == Driver.PGJDBC ? "pg_sleep" : "sleep";
      Session session = rig.connected(Pool.RAW);
      rig.proxy.delayNewConnections(Duration.ofMillis(delayMillis));
      session.start(EXECUTE, "select " + sleep + "(2.1)");
      session.start(EXECUTE, "select " + sleep + "(1.2)");
      JdbcOutcome first = Expect.end(session);
      JdbcOutcome second = Expect.end(session);
      if (!first.succeeded() && first.message().contains("the connection was closed")) {
        assertThat(second.message()).containsIgnoringCase("closed");
      } else {
        assertThat(second.succeeded()).as("%s, then %s", first, second).isTrue();
        assertThat(second.millis()).isGreaterThanOrEqualTo(1200);
      }
    }
  }

  @Test
  void aWriteThatEndsWhileItsCancelIsOnTheWaySucceeds() throws Exception {
    try (JdbcRig rig = JdbcRig.under("timed", Driver.PGJDBC)) {
      Session session = rig.connected(Pool.RAW);
      rig.proxy.acceptSilently();
      session.run(EXECUTE, rig.increment() + " and pg_sleep(2.1) is not null");
      assertThat(rig.count()).isEqualTo(1);
    }
  }

  @Test
  void inATransactionSuchAWriteIsLostWithItsConnectionAndSaysSo() throws Exception {
    try (JdbcRig rig = JdbcRig.under("timed", Driver.PGJDBC)) {
      Session session = rig.inTransaction(Pool.RAW);
      rig.proxy.acceptSilently();
      Expect.timeout(session.attempt(EXECUTE, rig.increment() + " and pg_sleep(2.4) is not null"));
      Expect.doomed(session.attempt(COMMIT));
      assertThat(rig.count()).isZero();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"timed", "idle"})
  void aSlowReaderIsNotCut(String policy) throws Exception {
    try (JdbcRig rig = JdbcRig.under(policy, Driver.PGJDBC)) {
      Session session = rig.inTransaction(Pool.HIKARI);
      session.run(QUERY, "select generate_series(1, 3)", 1);
      session.run(READ_ROWS_SLOWLY, JdbcRig.TIMEOUT_MILLIS + 300);
    }
  }

  @Test
  void idleLetsAQueryRunLongAndCancelsARowThatDoesNotCome() throws Exception {
    try (JdbcRig rig = JdbcRig.under("idle", Driver.PGJDBC)) {
      Session session = rig.inTransaction(Pool.DBCP);
      String sleeps = "select pg_sleep(s) from unnest(array[2.5, 30]) s /* " + rig.table + " */";
      session.run(QUERY, sleeps, 1);
      JdbcOutcome outcome = session.attempt(READ_ROWS);
      Expect.timeout(outcome);
      assertThat(outcome.message()).contains("idle");
      rig.awaitRunning(0);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"MARIADB", "MYSQL"})
  void closingAStreamedResultIsBounded(Driver driver) throws Exception {
    try (JdbcRig rig = JdbcRig.under("timed", driver)) {
      Session session = rig.connected(Pool.RAW);
      session.run(QUERY, driver.manyRows(), driver.streamingFetchSize());
      Expect.timeout(session.attempt(CLOSE_ROWS));
    }
  }

  @Test
  void movingToTheLastRowOfAStreamedResultIsBounded() throws Exception {
    try (JdbcRig rig = JdbcRig.under("timed", Driver.MARIADB)) {
      Session session = rig.connected(Pool.HIKARI);
      Expect.timeout(session.attempt(Step.QUERY_LAST, Driver.MARIADB.manyRows(), 2));
      rig.awaitRunning(0);
    }
  }

  @ParameterizedTest
  @CsvSource({"MARIADB, BEGIN", "MYSQL, BEGIN", "H2, SAVEPOINT"})
  void callsThatSetUpATransactionAreBounded(Driver driver, Step step) throws Exception {
    try (JdbcRig rig = JdbcRig.under("timed", driver)) {
      Session session = rig.connected(Pool.RAW);
      rig.proxy.blackHole();
      Expect.timeout(session.attempt(step));
    }
  }

  @Test
  void askingForTheTypesOfParametersIsBounded() throws Exception {
    try (JdbcRig rig = JdbcRig.under("timed", Driver.PGJDBC)) {
      Session session = rig.connected(Pool.HIKARI);
      rig.lockRow().createStatement().execute("lock table " + rig.table);

      Expect.timeout(session.attempt(DESCRIBE, "select n from " + rig.table + " where id = ?"));
      rig.awaitRunning(0);
    }
  }

  @Test
  void aCheckThatGetsNoAnswerSaysInvalid() throws Exception {
    try (JdbcRig rig = JdbcRig.under("timed", Driver.PGJDBC)) {
      Session session = rig.connected(Pool.RAW);
      rig.proxy.blackHole();
      assertThat(session.attempt(VALIDATE).message()).isEqualTo("not valid");
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"HIKARI", "DBCP"})
  void aPoolsCheckOfADeadConnectionIsPartOfTheBorrow(Pool pool) throws Exception {
    try (JdbcRig rig = JdbcRig.under("timed", Driver.PGJDBC)) {
      Session session = rig.connected(pool);
      session.run(CLOSE);
      rig.proxy.blackHole();
      // HikariCP checks a connection that has been idle for 500 ms.
      Thread.sleep(600);
      Expect.timeout(session.attempt(BORROW));
    }
  }

  @ParameterizedTest
  @CsvSource({"PGJDBC, select pg_sleep(4)", "MARIADB, select sleep(4)"})
  void onASharedConnectionTheCancelSparesTheOtherThreadsStatement(Driver driver, String job)
      throws Exception {
    try (JdbcRig rig = JdbcRig.under("billing_only", driver)) {
      Session unmatched = rig.connected(Pool.RAW);
      unmatched.run(Step.SHARE, rig.table);
      Session timed = rig.session();
      timed.run(Step.SHARE, rig.table);
      unmatched.start(EXECUTE, job + " /* " + rig.table + " */");
      rig.awaitRunning(1);

      timed.attempt(Step.AS_BILLING, EXECUTE, "select 1");

      JdbcOutcome outcome = Expect.end(unmatched);
      assertThat(outcome.succeeded()).as("%s", outcome).isTrue();
      assertThat(outcome.millis()).isGreaterThanOrEqualTo(4000);
    }
  }

  @Test
  void anUnmatchedCallIsNeitherTimedNorTranslated() throws Exception {
    try (JdbcRig rig = JdbcRig.under("unmatched", Driver.PGJDBC)) {
      Session session = rig.connected(Pool.HIKARI);
      session.run(EXECUTE, "select pg_sleep(2.5)");
      JdbcOutcome outcome = session.attempt(EXECUTE, rig.insert(1));
      assertThat(outcome.type()).isEqualTo("org.postgresql.util.PSQLException");
      Expect.driversOwn(outcome, "23505");
      assertThat(rig.proxy.accepted()).isEqualTo(1);
    }
  }
}
