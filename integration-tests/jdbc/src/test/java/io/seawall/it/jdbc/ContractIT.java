package io.seawall.it.jdbc;

import static io.seawall.it.jdbc.app.Step.BORROW;
import static io.seawall.it.jdbc.app.Step.CLOSE;
import static io.seawall.it.jdbc.app.Step.COMMIT;
import static io.seawall.it.jdbc.app.Step.EXECUTE;
import static io.seawall.it.jdbc.app.Step.EXECUTE_WITH_TIMEOUT;
import static io.seawall.it.jdbc.app.Step.ROLLBACK;
import static io.seawall.it.jdbc.app.Step.VALIDATE;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.it.jdbc.Application.Session;
import io.seawall.it.jdbc.app.Pool;
import io.seawall.it.support.Contract;
import java.sql.Connection;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** What the JDBC adapter owes the engine, on the newest drivers and pools. */
@Contract
final class ContractIT {
  // The timeout stops the statement on the server.

  @ParameterizedTest
  @EnumSource(names = {"PGJDBC", "MARIADB", "MYSQL", "H2"})
  void aCancelledQueryKeepsItsPooledConnectionAndIsNotQuoted(Driver driver) throws Exception {
    try (JdbcRig rig = JdbcRig.under("timed", driver)) {
      Session session = rig.connected(Pool.HIKARI);
      session.start(EXECUTE, rig.slowQuery());
      rig.awaitRunning(1);
      JdbcOutcome outcome = Expect.end(session);
      Expect.timeout(outcome);
      assertThat(outcome.message())
          .contains("'timed'", "127.0.0.1:" + rig.proxy.port() + "/timed", "2s")
          .doesNotContain("select", rig.table);
      assertThat(JdbcRig.guarded().settledStderr()).doesNotContain("/* " + rig.table);
      rig.awaitRunning(0);

      session.run(CLOSE);
      session.run(BORROW);
      session.run(EXECUTE, rig.increment());
      assertThat(rig.proxy.accepted()).as("one login and one cancel").isEqualTo(2);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"PGJDBC", "PGJDBC_TLS", "MARIADB", "MYSQL", "H2"})
  void aDriversQueryTimeoutThatHangsInABlackHoleIsEnded(Driver driver) throws Exception {
    try (JdbcRig rig = JdbcRig.under("timed", driver)) {
      Session session = rig.connected(Pool.RAW);
      rig.proxy.blackHole();
      Expect.timeout(session.attempt(EXECUTE_WITH_TIMEOUT, rig.slowQuery(), 1));
    }
  }

  // The exception's type says whether a write may have been stored.

  @ParameterizedTest
  @EnumSource(names = {"PGJDBC", "MARIADB", "MYSQL"})
  void aWriteWhoseCancelIsConfirmedIsAPlainTimeoutAndStoresNothing(Driver driver) throws Exception {
    try (JdbcRig rig = JdbcRig.under("timed", driver)) {
      Session session = rig.connected(Pool.RAW);
      Connection holder = rig.lockRow();

      Expect.timeout(session.attempt(EXECUTE, rig.increment()));
      holder.rollback();
      rig.awaitRunning(0);
      assertThat(rig.count()).isZero();
    }
  }

  @ParameterizedTest
  @CsvSource({"PGJDBC, RAW", "PGJDBC, HIKARI", "MARIADB, DBCP", "MYSQL, TOMCAT", "H2, AGROAL"})
  void aWriteWhoseReplyIsLostHasAnUnknownOutcome(Driver driver, Pool pool) throws Exception {
    try (JdbcRig rig = JdbcRig.under("statements", driver)) {
      Session session = rig.connected(pool);
      rig.proxy.dropReplies();

      Expect.unknownOutcome(session.attempt(EXECUTE, rig.increment()));
      assertThat(rig.count()).isLessThanOrEqualTo(1);
    }
  }

  @ParameterizedTest
  @CsvSource({"PGJDBC, RAW", "PGJDBC, HIKARI", "MARIADB, DBCP", "MYSQL, TOMCAT", "H2, HIKARI"})
  void afterATimeoutCommitThrowsUntilTheRollback(Driver driver, Pool pool) throws Exception {
    try (JdbcRig rig = JdbcRig.under("timed", driver)) {
      Session session = rig.doomedAfterAWrite(pool);
      Expect.doomed(session.attempt(COMMIT));
      Expect.doomed(session.attempt(COMMIT));
      Expect.doomed(session.attempt(EXECUTE, "commit"));
      session.run(ROLLBACK);
      session.run(EXECUTE, rig.insert(3));
      session.run(COMMIT);
      assertThat(rig.inserted()).containsExactly("3");
    }
  }

  // Only what is known to have had no effect is repeated.

  /** Agroal logs in on a thread of its own, and gives up at the first failure. */
  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "AGROAL")
  void aLoginThatIsResetIsTriedAgain(Pool pool) throws Exception {
    try (JdbcRig rig = JdbcRig.under("connects", Driver.PGJDBC)) {
      Session session = rig.open(pool);
      rig.proxy.acceptSilently();
      session.start(BORROW);
      rig.awaitAccepted(1);
      rig.proxy.healNewConnections();
      rig.proxy.reset();
      assertThat(Expect.end(session).succeeded()).isTrue();
      session.run(EXECUTE, rig.increment());
    }
  }

  @Test
  void aLockWaitIsRepeatedOnMariaDb() throws Exception {
    try (JdbcRig rig = JdbcRig.under("statements", Driver.MARIADB)) {
      Session session = rig.connected(Pool.RAW);
      session.run(EXECUTE, "set innodb_lock_wait_timeout = 1");
      Connection holder = rig.lockRow();
      session.start(EXECUTE, rig.increment());
      rig.awaitRunning(1);
      Thread.sleep(1200);
      holder.rollback();
      JdbcOutcome outcome = Expect.end(session);
      assertThat(outcome.succeeded()).as("%s", outcome).isTrue();
      assertThat(rig.count()).isEqualTo(1);
    }
  }

  // A rejected call sends nothing, and the permit comes back.

  @ParameterizedTest
  @EnumSource(names = {"HIKARI", "DBCP", "TOMCAT"})
  void anOpenBreakerSendsNothingAndCostsThePoolNoConnection(Pool pool) throws Exception {
    try (JdbcRig rig = JdbcRig.under("opens", Driver.PGJDBC)) {
      Session session = rig.connected(pool);
      Expect.timeout(session.attempt(EXECUTE, rig.slowQuery()));
      int sockets = rig.proxy.accepted();
      for (int i = 0; i < 1000; i++) {
        Expect.refusedStatement(session.attempt(EXECUTE, rig.increment()), "breaker");
      }
      session.run(VALIDATE);
      session.run(CLOSE);
      Expect.refusedConnect(session.attempt(BORROW), "breaker");
      Expect.refusedConnect(rig.open(Pool.RAW).attempt(BORROW), "breaker");
      assertThat(rig.count()).isZero();
      assertThat(rig.proxy.accepted()).isEqualTo(sockets);
      assertThat(rig.proxy.open()).isEqualTo(1);
    }
  }

  @ParameterizedTest
  @EnumSource(Pool.class)
  void aFullBulkheadRefusesNewWorkOnly(Pool pool) throws Exception {
    try (JdbcRig rig = JdbcRig.under("narrow", Driver.PGJDBC)) {
      Session underWay = rig.inTransaction(pool);
      underWay.run(EXECUTE, rig.insert(2));
      Connection holder = rig.lockRow();
      Session blocked = rig.connected(pool);
      blocked.start(EXECUTE, rig.increment());
      rig.awaitRunning(1);

      Session late = rig.connected(pool);
      Expect.refusedStatement(late.attempt(EXECUTE, rig.insert(3)), "bulkhead");
      underWay.run(EXECUTE, rig.insert(4));
      underWay.run(COMMIT);
      holder.rollback();
      assertThat(Expect.end(blocked).succeeded()).isTrue();
      late.run(EXECUTE, rig.insert(5));
      assertThat(rig.inserted()).containsExactly("2", "4", "5");
    }
  }
}
