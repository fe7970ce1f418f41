package io.seawall.it.jdbc;

import static io.seawall.it.jdbc.app.Step.BATCH;
import static io.seawall.it.jdbc.app.Step.BORROW;
import static io.seawall.it.jdbc.app.Step.EXECUTE;
import static io.seawall.it.support.DatabaseServer.PASSWORD;
import static io.seawall.it.support.DatabaseServer.USER;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.it.jdbc.Application.Session;
import io.seawall.it.jdbc.app.Pool;
import io.seawall.it.jdbc.app.Step;
import io.seawall.it.support.Eventually;
import java.sql.BatchUpdateException;
import java.sql.Connection;
import java.sql.SQLNonTransientConnectionException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a timeout says of a write, against what the server stored. */
final class OutcomeIT {
  @ParameterizedTest
  @EnumSource(names = {"MARIADB", "MYSQL"})
  void aWriteWhoseCancelCannotLogInHasAnUnknownOutcome(Driver driver) throws Exception {
    try (JdbcRig rig = JdbcRig.under("timed", driver)) {
      String user = "'" + rig.table + "'@'127.0.0.1'";
      rig.admin("grant all on timed.* to " + user + " identified by 'before'");
      Session session = rig.open(Pool.RAW, rig.url(), rig.table, "before");
      session.run(BORROW);
      rig.admin("alter user " + user + " identified by 'after'");
      rig.lockRow();

      Expect.unknownOutcome(session.attempt(EXECUTE, rig.increment()));
      assertThat(rig.proxy.accepted()).as("a wrong password is tried once").isEqualTo(2);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          PGJDBC | create procedure p%s() language plpgsql as $$ begin %s; commit; %s; end $$
          MARIADB | create procedure p%s() begin %s; %s; end
          MYSQL | create procedure p%s() begin %s; %s; end
          """)
  void aProcedureThatMayHaveCommittedAPartHasAnUnknownOutcome(Driver driver, String definition)
      throws Exception {
    try (JdbcRig rig = JdbcRig.under("timed", driver)) {
      rig.admin(definition.formatted(rig.table, rig.insert(2), rig.increment()));
      rig.lockRow();

      Expect.unknownOutcome(rig.connected(Pool.RAW).attempt(EXECUTE, "call p" + rig.table + "()"));
      assertThat(rig.inserted()).containsExactly("2");
    }
  }

  @Test
  void soHaveSeveralStatementsInOneText() throws Exception {
    try (JdbcRig rig = JdbcRig.under("timed", Driver.MARIADB)) {
      Session session = rig.open(Pool.RAW, rig.url() + "?allowMultiQueries=true");
      session.run(BORROW);
      rig.lockRow();

      Expect.unknownOutcome(session.attempt(EXECUTE, rig.insert(2) + "; " + rig.increment()));
      assertThat(rig.inserted()).containsExactly("2");
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"MARIADB", "MYSQL"})
  void aBatchKeepsItsUpdateCounts(Driver driver) throws Exception {
    try (JdbcRig rig = JdbcRig.under("timed", driver)) {
      rig.lockRow();

      JdbcOutcome outcome =
          rig.connected(Pool.HIKARI).attempt(BATCH, rig.insert(2), rig.increment());

      Expect.ours(outcome, BatchUpdateException.class, "timeout");
      assertThat(outcome.sqlState()).isEqualTo("08007");
      assertThat(outcome.message()).matches(".* \\[1(, -3)?]");
      assertThat(rig.inserted()).containsExactly("2");
    }
  }

  @Test
  void aBatchInATransactionIsKnownToBeUncommitted() throws Exception {
    try (JdbcRig rig = JdbcRig.under("timed", Driver.MARIADB)) {
      rig.lockRow();

      JdbcOutcome outcome =
          rig.inTransaction(Pool.RAW).attempt(BATCH, rig.insert(2), rig.increment());

      Expect.ours(outcome, BatchUpdateException.class, "timeout");
      assertThat(outcome.sqlState()).isEqualTo("HYT00");
      assertThat(outcome.message()).endsWith("[1, -3]");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"", " returning id"})
  void aWriteThatNoStandbyHasIsNoSuccess(String ending) throws Exception {
    try (JdbcRig rig = JdbcRig.under("timed", Driver.PGJDBC)) {
      Session session = rig.connected(Pool.RAW);
      session.run(EXECUTE, "set synchronous_commit = on");

      Expect.unknownOutcome(session.attempt(EXECUTE, rig.insert(2) + ending));
      assertThat(Eventually.within(10_000, () -> rig.inserted().equals(List.of("2")))).isTrue();
    }
  }

  @ParameterizedTest
  @CsvSource({
    "MARIADB, COMMIT, ''",
    "MARIADB, EXECUTE, create table made_%s (id int)",
    "MYSQL, EXECUTE, create table made_%s (id int)",
    "PGJDBC, EXECUTE, insert into %s_deferred values (9); commit"
  })
  void aWriteAfterATransactionThatEndedUnseenHasAnUnknownOutcome(
      Driver driver, Step end, String sql) throws Exception {
    try (JdbcRig rig = JdbcRig.under("timed", driver)) {
      if (driver == Driver.PGJDBC) {
        rig.admin(
            "create table %s_deferred (id int references %<s initially deferred)"
                .formatted(rig.table));
      }
      Session session = rig.connected(Pool.RAW);
      session.run(EXECUTE, "begin");
      session.attempt(end, sql.formatted(rig.table));
      Expect.timeout(session.attempt(EXECUTE, rig.slowQuery()));
      session.run(EXECUTE, "begin");
      session.run(EXECUTE, "commit");

      rig.proxy.dropReplies();
      Expect.unknownOutcome(session.attempt(EXECUTE, rig.increment()));
      assertThat(rig.count()).isEqualTo(1);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"MARIADB", "MYSQL"})
  void aBatchDoesNotGoOnToItsNextStatementForLong(Driver driver) throws Exception {
    try (JdbcRig rig = JdbcRig.under("timed", driver)) {
      Connection holder = rig.lockRow();

      JdbcOutcome outcome =
          rig.connected(Pool.RAW).attempt(BATCH, rig.increment(), rig.increment());

      assertThat(outcome.sqlState()).as("%s", outcome).isEqualTo("08007");
      rig.awaitRunning(0);
      holder.rollback();
      assertThat(rig.count()).isZero();
    }
  }

  @Test
  void aTextThatWritesAndThenCommitsIsCancelled() throws Exception {
    try (JdbcRig rig = JdbcRig.under("timed", Driver.PGJDBC)) {
      Session session = rig.inTransaction(Pool.RAW);
      rig.lockRow();

      Expect.unknownOutcome(session.attempt(EXECUTE, rig.increment() + "; commit"));

      rig.awaitRunning(0);
      assertThat(session.attempt(Step.COMMIT).sqlState()).isEqualTo("08007");
    }
  }

  @Test
  void sqlServersDriverDoesNotConfirmACancel() throws Exception {
    try (TdsServer server = new TdsServer();
        Session session =
            JdbcRig.guarded()
                .open(
                    "SQL Server writes",
                    Pool.RAW,
                    Driver.SQL_SERVER.url(server.port(), "timed") + ";encrypt=false")) {
      session.awaitFirstLogin();

      Expect.unknownOutcome(session.attempt(EXECUTE, "delete " + TdsServer.DONE_AT_THE_CANCEL));

      session.run(EXECUTE, "select 1");
    }
  }

  @Test
  void aWriteOnAnUnknownSocketIsStoppedThoughAPauseMadeItsAlarmLate() throws Exception {
    try (Application application = Application.under(JdbcRig.policies());
        JdbcRig rig = JdbcRig.in(application, "timed", Driver.MARIADB)) {
      Session session = rig.session();
      session.run(Step.OPEN_UNSEEN, rig.url() + "?user=" + USER + "&password=" + PASSWORD);
      session.run(BORROW);
      rig.lockRow();
      session.start(EXECUTE, rig.increment());
      rig.awaitRunning(1);

      application.pauseFor(4);

      JdbcOutcome outcome = Expect.end(session);
      Expect.ours(outcome, SQLNonTransientConnectionException.class, "timeout");
      assertThat(outcome.sqlState()).isEqualTo("08007");
      rig.awaitRunning(0);
    }
  }
}
