package io.seawall.it.jdbc;

import static io.seawall.it.jdbc.app.Step.BORROW;
import static io.seawall.it.jdbc.app.Step.EXECUTE;
import static io.seawall.it.jdbc.app.Step.EXECUTE_PREPARED;
import static io.seawall.it.jdbc.app.Step.HOLD;
import static io.seawall.it.jdbc.app.Step.OPEN_VENDOR;
import static io.seawall.it.jdbc.app.Step.PREPARE;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.it.jdbc.Application.Session;
import io.seawall.it.jdbc.app.Pool;
import io.seawall.it.jdbc.app.Step;
import io.seawall.it.support.DatabaseServer;
import io.seawall.it.support.Eventually;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The ways to a connection: drivers' data sources, wrapping drivers, and logins that hang. */
final class ConnectIT {
  private static final String USER = DatabaseServer.USER;
  private static final String PASSWORD = DatabaseServer.PASSWORD;

  @ParameterizedTest
  @CsvSource({
    "PGJDBC, org.postgresql.ds.PGSimpleDataSource, false",
    "PGJDBC, org.postgresql.ds.PGSimpleDataSource, true",
    "MARIADB, org.mariadb.jdbc.MariaDbDataSource, false",
    "MARIADB, org.mariadb.jdbc.MariaDbDataSource, true",
    "MYSQL, com.mysql.cj.jdbc.MysqlDataSource, false",
    "H2, org.h2.jdbcx.JdbcDataSource, true"
  })
  void aDriversDataSourceIsBoundedAndSoIsItsConnection(Driver driver, String type, boolean pooled)
      throws Exception {
    try (JdbcRig rig = JdbcRig.under("timed", driver)) {
      Session session = rig.session();
      session.run(OPEN_VENDOR, type, rig.url(), USER, PASSWORD, pooled);
      rig.proxy.acceptSilently();
      Expect.timeout(session.attempt(BORROW));
      rig.proxy.heal();
      session.run(BORROW);
      rig.proxy.blackHole();
      int sockets = rig.proxy.accepted();
      Expect.unknownOutcome(session.attempt(EXECUTE, rig.increment()));
      assertThat(Eventually.within(5000, () -> rig.proxy.openAmongFirst(sockets) == 0)).isTrue();
    }
  }

  @Test
  void aPoolWithoutAUrlIsKnownByItsConnections() throws Exception {
    try (JdbcRig rig = JdbcRig.under("timed", Driver.PGJDBC)) {
      Session session = rig.session();
      String type = "org.postgresql.ds.PGSimpleDataSource";
      session.run(OPEN_VENDOR, type, rig.url(), USER, PASSWORD, true);
      session.run(HOLD);
      Expect.timeout(session.attempt(BORROW));
    }
  }

  @Test
  void aloneOneHungLoginEmptiesThePoolForGood() throws Exception {
    try (JdbcRig rig = JdbcRig.withoutTheAgent(Driver.PGJDBC)) {
      Session session = hangTheReplacementLogin(rig);
      session.start(BORROW);
      Expect.stillBlocked(session);
    }
  }

  @Test
  void aPoolRefillsAfterOneHungLogin() throws Exception {
    try (JdbcRig rig = JdbcRig.under("timed", Driver.PGJDBC)) {
      Session session = hangTheReplacementLogin(rig);
      assertThat(Eventually.within(10_000, () -> session.attempt(BORROW).succeeded())).isTrue();
      session.run(EXECUTE, rig.increment());
      assertThat(rig.proxy.openAmongFirst(2)).isZero();
    }
  }

  private static Session hangTheReplacementLogin(JdbcRig rig) throws Exception {
    Session session = rig.connected(Pool.HIKARI);
    rig.proxy.acceptSilently();
    rig.proxy.reset();
    Expect.driversOwn(session.attempt(EXECUTE, rig.increment()), "08006");
    rig.awaitAccepted(2);
    rig.proxy.healNewConnections();
    return session;
  }

  @ParameterizedTest
  @CsvSource({"PGJDBC, &loginTimeout=30", "MYSQL, &autoReconnect=true", "H2, ;AUTO_RECONNECT=TRUE"})
  void aLoginOnAnotherThreadOrThatReconnectsIsEnded(Driver driver, String option) throws Exception {
    try (JdbcRig rig = JdbcRig.under("timed", driver)) {
      rig.proxy.acceptSilently();
      Expect.timeout(rig.open(Pool.RAW, rig.url() + option, USER, PASSWORD).attempt(BORROW));
      assertThat(Eventually.within(5000, () -> rig.proxy.open() == 0)).isTrue();
      assertThat(rig.proxy.accepted()).isEqualTo(1);
    }
  }

  @ParameterizedTest
  @CsvSource({"H2, jdbc:h2:, ;AUTO_RECONNECT=TRUE", "MARIADB, jdbc:mariadb:sequential:, ''"})
  void aDriverCannotAnswerOurAbortByRunningTheStatementAgain(
      Driver driver, String prefix, String option) throws Exception {
    try (JdbcRig rig = JdbcRig.under("timed", driver)) {
      String url = rig.url().replaceFirst("jdbc:\\w+:", prefix) + option;
      Session session = rig.open(Pool.RAW, url, USER, PASSWORD);
      session.run(BORROW);
      session.run(PREPARE, "update " + rig.table + " set n = n + length(?)", 1);
      rig.proxy.dropReplies();
      Expect.unknownOutcome(session.attempt(EXECUTE_PREPARED));
      assertThat(rig.count()).isEqualTo(1);
    }
  }

  @Test
  void aWrappingDriverGetsThePolicyOfTheUrlWithinOnce() throws Exception {
    try (JdbcRig rig = JdbcRig.under("narrow", Driver.PGJDBC)) {
      // A second permit for the inner layer would be refused.
      spied(rig).run(EXECUTE, rig.increment());
      assertThat(rig.count()).isEqualTo(1);
    }
    try (JdbcRig rig = JdbcRig.under("timed", Driver.PGJDBC)) {
      Session session = spied(rig);
      rig.proxy.blackHole();
      Expect.unknownOutcome(session.attempt(EXECUTE, rig.increment()));
    }
  }

  private static Session spied(JdbcRig rig) throws Exception {
    Session session =
        rig.open(Pool.HIKARI, rig.url().replace("jdbc:", "jdbc:p6spy:"), USER, PASSWORD);
    session.run(BORROW);
    return session;
  }

  @ParameterizedTest
  @ValueSource(strings = {"jdbc:mysql:loadbalance://", "jdbc:mysql://127.0.0.1:%d,"})
  void aDriverThatFailsOverIsCancelledAndCannotTryHostAfterHost(String start) throws Exception {
    try (JdbcRig rig = JdbcRig.under("timed", Driver.MYSQL)) {
      String url = rig.url().replace("jdbc:mysql://", start.formatted(rig.proxy.port()));
      Session session = rig.open(Pool.RAW, url, USER, PASSWORD);
      session.run(BORROW);
      Expect.timeout(session.attempt(EXECUTE, rig.slowQuery()));
      rig.awaitRunning(0);
      rig.proxy.blackHole();
      Expect.unknownOutcome(session.attempt(EXECUTE, rig.increment()));
      // The driver may answer the next call of any kind with a login.
      assertThat(session.attempt(EXECUTE, rig.increment()).succeeded()).isFalse();
      Expect.timeout(session.attempt(BORROW));
    }
  }

  @Test
  void aConnectionWhoseLoginWasNotSeenIsBoundedThroughTheJdbcApi() throws Exception {
    try (JdbcRig rig = JdbcRig.under("timed", Driver.MARIADB)) {
      Session session = rig.session();
      session.run(Step.OPEN_UNSEEN, rig.url() + "?user=" + USER + "&password=" + PASSWORD);
      session.run(BORROW);
      Expect.timeout(session.attempt(EXECUTE, rig.slowQuery()));
      rig.awaitRunning(0);
      // A cancel that is slow, as on a busy machine, costs the connection.
      session.run(BORROW);
      rig.proxy.blackHole();
      Expect.unknownOutcome(session.attempt(EXECUTE, rig.increment()));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "jdbc:postgresql://127.0.0.1:%d/timed?password=%s",
        "jdbc:mysql://app:%2$s@127.0.0.1:%1$d/timed",
        "jdbc:sqlserver://127.0.0.1:%d;database=timed;password={a;%s}",
        "jdbc:oracle:thin:app/\"%2$s\"@//127.0.0.1:%1$d/timed"
      })
  void aPasswordInTheUrlIsInNoOutput(String form) throws Exception {
    try (JdbcRig rig = JdbcRig.under("timed", Driver.PGJDBC)) {
      rig.proxy.acceptSilently();
      String url = form.formatted(rig.proxy.port(), PASSWORD);
      JdbcOutcome outcome = rig.open(Pool.RAW, url, USER, PASSWORD).attempt(BORROW);
      Expect.timeout(outcome);
      assertThat(outcome.message() + JdbcRig.guarded().settledStderr()).doesNotContain(PASSWORD);
    }
  }
}
