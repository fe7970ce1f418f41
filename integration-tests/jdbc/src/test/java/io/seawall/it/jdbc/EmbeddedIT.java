package io.seawall.it.jdbc;

import static io.seawall.it.jdbc.app.Step.BEGIN;
import static io.seawall.it.jdbc.app.Step.CLOSE_ROWS;
import static io.seawall.it.jdbc.app.Step.COMMIT;
import static io.seawall.it.jdbc.app.Step.EXECUTE;
import static io.seawall.it.jdbc.app.Step.EXECUTE_AS_PREPARED;
import static io.seawall.it.jdbc.app.Step.EXPECT;
import static io.seawall.it.jdbc.app.Step.QUERY;
import static io.seawall.it.jdbc.app.Step.READ_ROWS;
import static io.seawall.it.jdbc.app.Step.ROLLBACK;
import static io.seawall.it.jdbc.app.Step.SERIALIZABLE;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.it.jdbc.Application.Session;
import io.seawall.it.jdbc.app.OwnProgressHandler;
import io.seawall.it.jdbc.app.Pool;
import io.seawall.it.support.Jvm;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A database in the application's own process is still usable after a timeout. */
final class EmbeddedIT {
  private static final String COUNTING =
      "with recursive c(x) as (select 1 union all select x + 1 from c where x < 1e10) ";

  private static Application application;

  @BeforeAll
  static void start() throws Exception {
    application = Application.under("policies: [{name: all, timeout: 2s}]");
  }

  @AfterAll
  static void stop() {
    application.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"insert into t select max(x) from c", "select max(x) from c"})
  void sqliteKeepsItsTransactionsApart(String slow, @TempDir Path folder) throws Exception {
    try (Session session = connected(slow, "jdbc:sqlite:" + folder.resolve("db"))) {
      session.run(EXECUTE, "create table t (id int)");
      session.run(BEGIN);
      session.run(EXECUTE, "insert into t values (1)");
      Expect.timeout(session.attempt(EXECUTE, COUNTING + slow));
      session.run(EXECUTE, "insert into t values (2)");
      Expect.doomed(session.attempt(COMMIT));
      session.run(ROLLBACK);

      session.run(EXECUTE, "insert into t values (3)");
      session.run(ROLLBACK);
      session.run(EXECUTE, "insert into t values (4)");
      session.run(COMMIT);

      session.run(EXPECT, "select group_concat(id) from t", "4");
    }
  }

  @Test
  void sqlitesCancelSparesLaterStatementsWhileAResultIsOpen() throws Exception {
    try (Session session = connected("open result", "jdbc:sqlite::memory:")) {
      session.run(EXECUTE, "create table t (id int)");
      session.run(QUERY, COUNTING + "select x from c limit 5", 0);
      Expect.timeout(session.attempt(EXECUTE, COUNTING + "select max(x) from c"));

      session.run(EXECUTE, "insert into t values (1)");
      session.run(READ_ROWS);
      session.run(EXPECT, "select count(*) from t", 1);
    }
  }

  /** SQLite asks its handler once more after the commit, if enough steps have come since. */
  @Test
  void aWriteThatSqliteStoppedAfterItsCommitIsNoPlainTimeout(@TempDir Path folder)
      throws Exception {
    String url = "jdbc:sqlite:" + folder.resolve("db");
    String manySteps = ("+ (n" + " * n".repeat(400) + ") ").repeat(30);
    try (Session reader = connected("reader", url);
        Session writer = connected("writer", url)) {
      writer.run(EXECUTE, "create table t (id integer primary key, n int)");
      writer.run(EXECUTE, "insert into t values (1, 0), (2, 0)");
      reader.run(QUERY, "select id from t", 0);
      writer.start(EXECUTE, "update t set n = 1 " + manySteps + "where id = 1");
      Thread.sleep(JdbcRig.TIMEOUT_MILLIS + 30);
      reader.run(CLOSE_ROWS);

      boolean saysNothingIsStored = "HYT00".equals(Expect.end(writer).sqlState());
      reader.run(EXPECT, "select n from t where id = 1", saysNothingIsStored ? 0 : 1);
    }
  }

  /** The older driver keeps one handler for all its connections. */
  @ParameterizedTest
  @ValueSource(strings = {"lib/sqlite-jdbc.jar", "drivers/sqlite-jdbc-3.34.0.jar"})
  void theApplicationsOwnProgressHandlerStaysInForce(String driver) throws Exception {
    Jvm jvm =
        Jvm.of(OwnProgressHandler.class)
            .withJars(Path.of("target", driver))
            .args(COUNTING + "select max(x) from c");

    assertThat(jvm.policy("policies: [{name: all, timeout: 10s}]").run().stdout())
        .singleElement()
        .asString()
        .startsWith("[SQLITE_INTERRUPT]");
  }

  @Test
  void aCancelThatH2DidNotHeedSparesTheNextStatement() throws Exception {
    String url = "jdbc:h2:mem:embedded;LOCK_TIMEOUT=20000";
    String update = "update t set n = n + 1 where id = 1";
    try (Session holder = connected("holder", url);
        Session waiter = connected("waiter", url)) {
      holder.run(
          EXECUTE, "create table t (id int primary key, n int); insert into t values (1, 0)");
      holder.run(BEGIN);
      holder.run(EXECUTE, update);
      waiter.start(EXECUTE_AS_PREPARED, update);
      Thread.sleep(JdbcRig.TIMEOUT_MILLIS + 1000);
      holder.run(ROLLBACK);
      int first = Expect.end(waiter).succeeded() ? 1 : 0;

      // H2 does not look at a command's flag in every run.
      for (int i = 0; i < 200; i++) {
        waiter.run(EXECUTE_AS_PREPARED, update);
      }
      waiter.run(EXPECT, "select n from t", first + 200);
      application.stderrWith("jdbc:h2/embedded outlasts its timeout");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"isolation", "mode"})
  void aSettingDoesNotCommitWhatTimedOut(String setting) throws Exception {
    try (Session session = connected(setting, "jdbc:h2:mem:" + setting)) {
      session.run(EXECUTE, "create table t (id int)");
      session.run(BEGIN);
      session.run(EXECUTE, "insert into t values (1)");
      Expect.timeout(session.attempt(EXECUTE, "select sum(rand()) from system_range(1, 1e11)"));

      if (setting.equals("mode")) {
        session.run(EXECUTE, "set mode MySQL");
      } else {
        session.run(SERIALIZABLE);
      }

      Expect.doomed(session.attempt(COMMIT));
      session.run(EXPECT, "select count(*) from t", 0);
    }
  }

  @Test
  void whatAFunctionRunsWithinAStatementIsNotLimitedAgain() throws Exception {
    String policy = "policies: [{name: all, rate-limit: {rate: 1/m, burst: 2}}]";
    try (Application paced = Application.under(policy);
        Session session = paced.open("function", Pool.RAW, "jdbc:h2:mem:function")) {
      session.awaitFirstLogin();
      session.run(
          EXECUTE,
          "create alias nested for 'org.h2.tools.RunScript.execute(java.sql.Connection, java.io.Reader)'");

      session.run(EXECUTE, "call nested(cast('select 1; select 2; select 3' as clob))");

      assertThat(paced.stderr()).doesNotContain("jdbc:default");
    }
  }

  private static Session connected(String name, String url) throws Exception {
    Session session = application.open(name, Pool.RAW, url);
    session.awaitFirstLogin();
    return session;
  }
}
