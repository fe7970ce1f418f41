package io.seawall.it.jdbc;

import static io.seawall.it.jdbc.app.Step.ADD_BATCH;
import static io.seawall.it.jdbc.app.Step.BEGIN;
import static io.seawall.it.jdbc.app.Step.BORROW;
import static io.seawall.it.jdbc.app.Step.COMMIT;
import static io.seawall.it.jdbc.app.Step.EXECUTE;
import static io.seawall.it.jdbc.app.Step.EXECUTE_AS_PREPARED;
import static io.seawall.it.jdbc.app.Step.EXECUTE_BATCH;
import static io.seawall.it.jdbc.app.Step.EXECUTE_PREPARED;
import static io.seawall.it.jdbc.app.Step.HOLD;
import static io.seawall.it.jdbc.app.Step.PREPARE;
import static io.seawall.it.jdbc.app.Step.PREPARE_STREAM;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.it.jdbc.Application.Session;
import io.seawall.it.jdbc.app.Pool;
import io.seawall.it.jdbc.app.Step;
import io.seawall.it.support.DatabaseServer;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.sql.Statement;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which connects and statements are repeated, by the logins and runs that the server counted. */
final class RetryIT {
  @Test
  void silentLoginsAreTriedUntilTheTotalRunsOut() throws Exception {
    try (JdbcRig rig = JdbcRig.under("total", Driver.PGJDBC)) {
      rig.proxy.acceptSilently();
      JdbcOutcome outcome = rig.open(Pool.RAW).attempt(BORROW);
      Expect.ours(outcome, SQLTimeoutException.class, "timeout");
      outcome.assertDueAfter(3500);
      assertThat(outcome.message()).contains("total");
      assertThat(rig.proxy.accepted()).isEqualTo(2);
    }
  }

  @ParameterizedTest
  @CsvSource({"PGJDBC, RAW", "MARIADB, DBCP", "MYSQL, HIKARI", "H2, RAW"})
  void aWrongPasswordIsTriedOnce(Driver driver, Pool pool) throws Exception {
    try (JdbcRig rig = JdbcRig.under("connects", driver)) {
      JdbcOutcome outcome = rig.open(pool, rig.url(), DatabaseServer.USER, "wrong").attempt(BORROW);
      assertThat(outcome.threw(SQLException.class)).isTrue();
      assertThat(rig.proxy.accepted()).isEqualTo(1);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"MARIADB", "MYSQL"})
  void aUsersConnectionLimitIsTriedAgainThoughItComesAsASyntaxError(Driver driver)
      throws Exception {
    try (JdbcRig rig = JdbcRig.under("connects", driver)) {
      String user = rig.table;
      rig.admin(
          "grant all on connects.* to %s@'127.0.0.1' identified by 'x' with max_user_connections 1"
              .formatted(user));
      rig.open(Pool.RAW, rig.url(), user, "x").run(BORROW);
      Expect.driversOwn(rig.open(Pool.RAW, rig.url(), user, "x").attempt(BORROW), "42000");
      assertThat(rig.proxy.accepted()).isEqualTo(1 + 3);
    }
  }

  @Test
  void aWaitForAnEmptyPoolIsNotTriedAgain() throws Exception {
    try (JdbcRig rig = JdbcRig.under("total", Driver.PGJDBC)) {
      Session session = rig.open(Pool.HIKARI);
      session.run(HOLD);
      JdbcOutcome outcome = session.attempt(BORROW);
      Expect.timeout(outcome);
      assertThat(outcome.message()).contains("attempt");
    }
  }

  @ParameterizedTest
  @CsvSource({"RAW, EXECUTE", "HIKARI, EXECUTE_AS_PREPARED", "DBCP, EXECUTE", "TOMCAT, EXECUTE"})
  void aStatementThatLostAConflictIsRepeatedByOneLayer(Pool pool, Step execute) throws Exception {
    try (JdbcRig rig = conflicting("statements", 2)) {
      rig.connected(pool).run(execute, rig.increment());
      assertThat(runs(rig)).isEqualTo(3);
      assertThat(rig.count()).isEqualTo(1);
    }
  }

  @Test
  void whenTriesRunOutTheDriversExceptionComesThrough() throws Exception {
    try (JdbcRig rig = conflicting("statements", 99)) {
      JdbcOutcome outcome = rig.connected(Pool.HIKARI).attempt(EXECUTE, rig.increment());
      Expect.driversOwn(outcome, "40P01");
      assertThat(runs(rig)).isEqualTo(3);
    }
  }

  enum Unsafe {
    NOT_ASKED_FOR,
    IN_A_TRANSACTION,
    AFTER_SQL_BEGIN,
    AFTER_A_PREPARED_BEGIN,
    BATCH,
    STREAM,
    PROCEDURE,
    TWO_STATEMENTS,
    TWO_PREPARED_STATEMENTS
  }

  @ParameterizedTest
  @EnumSource(Unsafe.class)
  void whatIsNotSafeToRepeatRunsOnce(Unsafe kind) throws Exception {
    try (JdbcRig rig = conflicting(kind == Unsafe.NOT_ASKED_FOR ? "connects" : "statements", 1)) {
      Session session = rig.connected(Pool.TOMCAT);
      String withText = "update " + rig.table + " set n = length(?)";
      JdbcOutcome outcome =
          switch (kind) {
            case NOT_ASKED_FOR -> session.attempt(EXECUTE, rig.increment());
            case IN_A_TRANSACTION -> {
              session.run(BEGIN);
              yield session.attempt(EXECUTE, rig.increment());
            }
            case AFTER_SQL_BEGIN, AFTER_A_PREPARED_BEGIN -> {
              session.run(kind == Unsafe.AFTER_SQL_BEGIN ? EXECUTE : EXECUTE_AS_PREPARED, "begin");
              yield session.attempt(EXECUTE, rig.increment());
            }
            case BATCH -> {
              session.run(PREPARE, withText, 5);
              session.run(ADD_BATCH);
              yield session.attempt(EXECUTE_BATCH);
            }
            case STREAM -> {
              session.run(PREPARE_STREAM, withText, 5);
              yield session.attempt(EXECUTE_PREPARED);
            }
            case PROCEDURE -> {
              rig.admin(
                  "create procedure p%s() language sql as '%s'"
                      .formatted(rig.table, rig.increment()));
              yield session.attempt(EXECUTE, "call p" + rig.table + "()");
            }
            case TWO_STATEMENTS -> session.attempt(EXECUTE, "select 1; " + rig.increment());
            case TWO_PREPARED_STATEMENTS ->
                session.attempt(EXECUTE_AS_PREPARED, "select 1; " + rig.increment());
          };
      Expect.driversOwn(outcome, "40P01");
      assertThat(runs(rig)).isEqualTo(1);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aDeadlockNeverLeavesTheSecondWriteWithoutTheFirst(boolean bySql) throws Exception {
    try (JdbcRig rig = JdbcRig.under("statements", Driver.MARIADB)) {
      Session session = rig.connected(Pool.RAW);
      session.run(bySql ? EXECUTE : BEGIN, "start transaction");
      session.run(EXECUTE, rig.insert(2));
      Connection rival = rig.lockRow();
      try (Statement statement = rival.createStatement()) {
        // The server sacrifices the smaller transaction.
        statement.execute("insert into " + rig.table + " select seq, 0 from seq_10_to_99");
        session.start(EXECUTE, rig.increment());
        rig.awaitRunning(1);
        statement.execute("update " + rig.table + " set n = 1 where id = 2");
      }
      rival.rollback();
      Expect.driversOwn(Expect.end(session), "40001");
      session.run(bySql ? EXECUTE : COMMIT, "commit");
      assertThat(rig.inserted()).isEmpty();
      assertThat(rig.count()).isZero();
    }
  }

  @Test
  void aStatementThatTimedOutIsNotRepeated() throws Exception {
    try (JdbcRig rig = conflicting("statements", 0)) {
      String slow = "select nextval('s" + rig.table + "'), pg_sleep(30)";
      Expect.timeout(rig.connected(Pool.RAW).attempt(EXECUTE, slow));
      assertThat(runs(rig)).isEqualTo(1);
    }
  }

  /**
   * The first updates of the table fail as deadlocks. A sequence, which no rollback undoes, counts.
   */
  private static JdbcRig conflicting(String policy, int failures) throws Exception {
    JdbcRig rig = JdbcRig.under(policy, Driver.PGJDBC);
    rig.admin(
        """
        create sequence sTABLE;
        create function fTABLE() returns trigger language plpgsql as $$
        begin
          if nextval('sTABLE') <= %d then raise deadlock_detected; end if;
          return new;
        end $$;
        create trigger conflict before update on TABLE for each row execute function fTABLE()
        """
            .formatted(failures)
            .replace("TABLE", rig.table));
    return rig;
  }

  private static int runs(JdbcRig rig) throws SQLException {
    String sql = "select case when is_called then last_value else 0 end from s" + rig.table;
    return Integer.parseInt(rig.query(sql).get(0));
  }
}
