package io.seawall.it.jdbc;

import static io.seawall.it.jdbc.app.Step.ADD_BATCH;
import static io.seawall.it.jdbc.app.Step.BORROW;
import static io.seawall.it.jdbc.app.Step.CLOSE;
import static io.seawall.it.jdbc.app.Step.COMMIT;
import static io.seawall.it.jdbc.app.Step.EXECUTE;
import static io.seawall.it.jdbc.app.Step.EXECUTE_BATCH;
import static io.seawall.it.jdbc.app.Step.HOLD;
import static io.seawall.it.jdbc.app.Step.PREPARE;
import static io.seawall.it.jdbc.app.Step.ROLLBACK;
import static io.seawall.it.jdbc.app.Step.VALIDATE;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.it.jdbc.Application.Session;
import io.seawall.it.jdbc.app.Pool;
import io.seawall.it.support.Eventually;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What the breaker and the bulkhead keep from the server, and what they must let through. */
final class RefusalIT {
  @Test
  void aTransactionUnderWayFinishesPastAnOpenBreaker() throws Exception {
    try (JdbcRig rig = JdbcRig.under("opens", Driver.PGJDBC)) {
      Session session = rig.inTransaction(Pool.HIKARI);
      session.run(EXECUTE, rig.insert(2));
      Expect.timeout(rig.connected(Pool.RAW).attempt(EXECUTE, rig.slowQuery()));
      session.run(EXECUTE, rig.insert(3));
      session.run(COMMIT);
      Expect.refusedStatement(session.attempt(EXECUTE, rig.insert(4)), "breaker");
      session.run(ROLLBACK);
      session.run(CLOSE);
      assertThat(rig.inserted()).containsExactly("2", "3");
    }
  }

  @Test
  void statementsThatTimeOutOnALockKeepNoOthersOut() throws Exception {
    try (JdbcRig rig = JdbcRig.under("infers", Driver.PGJDBC)) {
      Session other = rig.connected(Pool.RAW);
      List<Session> locked = new ArrayList<>();
      for (int i = 0; i < 12; i++) {
        locked.add(rig.connected(Pool.RAW));
      }
      rig.lockRow();
      for (Session session : locked) {
        session.start(EXECUTE, rig.increment());
      }
      for (Session session : locked) {
        assertThat(Expect.end(session).succeeded()).isFalse();
      }

      // The lock is still held, and a probe may be waiting for it.
      locked.get(0).start(EXECUTE, rig.increment());
      assertThat(Eventually.within(1_000, () -> other.attempt(EXECUTE, rig.insert(2)).succeeded()))
          .isTrue();
      other.run(EXECUTE, rig.insert(3));
      assertThat(rig.inserted()).containsExactly("2", "3");
    }
  }

  @Test
  void onlyAStatementClosesAHalfOpenBreaker() throws Exception {
    try (JdbcRig rig = JdbcRig.under("recovers", Driver.PGJDBC)) {
      Session session = rig.connected(Pool.RAW);
      Expect.timeout(session.attempt(EXECUTE, rig.slowQuery()));
      Session other = rig.open(Pool.RAW);
      assertThat(Eventually.within(10_000, () -> other.attempt(BORROW).succeeded())).isTrue();
      other.run(VALIDATE);

      Connection holder = rig.lockRow();
      session.start(EXECUTE, rig.increment());
      rig.awaitRunning(1);
      Expect.refusedStatement(other.attempt(EXECUTE, rig.insert(2)), "breaker");
      holder.rollback();
      assertThat(Expect.end(session).succeeded()).isTrue();
      other.run(EXECUTE, rig.insert(3));
      assertThat(rig.inserted()).containsExactly("3");
    }
  }

  @Test
  void theApplicationsOwnMistakesAndAnEmptyPoolOpenNoBreaker() throws Exception {
    try (JdbcRig rig = JdbcRig.under("opens", Driver.PGJDBC)) {
      Session session = rig.connected(Pool.HIKARI);
      Expect.driversOwn(session.attempt(EXECUTE, rig.insert(1)), "23505");
      Expect.driversOwn(session.attempt(EXECUTE, "selekt"), "42601");
      Expect.driversOwn(rig.open(Pool.RAW, rig.url(), "app", "wrong").attempt(BORROW), "28P01");
      Expect.timeout(session.attempt(HOLD));
      session.run(EXECUTE, rig.increment());
    }
  }

  @Test
  void waitsForAPoolOpenTheBreakerWhileLoginsFail() throws Exception {
    try (JdbcRig rig = JdbcRig.under("opens_late", Driver.PGJDBC)) {
      Session lost = rig.connected(Pool.HIKARI);
      List<Session> waiting = new ArrayList<>();
      for (int i = 0; i < 6; i++) {
        waiting.add(rig.connected(Pool.HIKARI));
      }
      int logins = rig.proxy.accepted();
      rig.proxy.acceptSilently();
      rig.proxy.reset();
      Expect.driversOwn(lost.attempt(EXECUTE, rig.increment()), "08006");
      // The pool's second try shows that its first has failed.
      rig.awaitAccepted(logins + 2);
      for (Session session : waiting) {
        session.start(HOLD);
      }
      for (Session session : waiting) {
        assertThat(Expect.end(session).succeeded()).isFalse();
      }
      Expect.refusedConnect(lost.attempt(BORROW), "breaker");
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"PGJDBC", "MARIADB", "MYSQL", "H2"})
  void aLostConnectionOpensTheBreaker(Driver driver) throws Exception {
    try (JdbcRig rig = JdbcRig.under("opens", driver)) {
      Session session = rig.connected(Pool.RAW);
      rig.proxy.reset();
      assertThat(session.attempt(EXECUTE, rig.increment()).message()).doesNotContain("seawall");
      Expect.refusedConnect(session.attempt(BORROW), "breaker");
      assertThat(rig.proxy.accepted()).isEqualTo(1);
    }
  }

  @Test
  void aPoolRefillsItselfPastAnOpenBreaker() throws Exception {
    try (JdbcRig rig = JdbcRig.under("opens", Driver.PGJDBC)) {
      Session session = rig.connected(Pool.HIKARI);
      rig.proxy.reset();
      Expect.driversOwn(session.attempt(EXECUTE, rig.increment()), "08006");
      Expect.refusedConnect(session.attempt(BORROW), "breaker");
      rig.awaitAccepted(2);
    }
  }

  @Test
  void aRefusedBatchDoesNotRunWithTheNextOne() throws Exception {
    try (JdbcRig rig = JdbcRig.under("narrow", Driver.PGJDBC)) {
      Session session = rig.connected(Pool.HIKARI);
      Connection holder = rig.lockRow();
      Session blocked = rig.connected(Pool.RAW);
      blocked.start(EXECUTE, rig.increment());
      rig.awaitRunning(1);
      session.run(PREPARE, "update " + rig.table + " set n = n + length(?)", 10);
      session.run(ADD_BATCH);
      Expect.refusedStatement(session.attempt(EXECUTE_BATCH), "bulkhead");
      holder.rollback();
      Expect.end(blocked);
      session.run(ADD_BATCH);
      session.run(EXECUTE_BATCH);
      assertThat(rig.count()).isEqualTo(1 + 10);
    }
  }

  @Test
  void waitsForAConnectionHaveTheirOwnCount() throws Exception {
    try (JdbcRig rig = JdbcRig.under("narrow", Driver.PGJDBC)) {
      Session working = rig.connected(Pool.RAW);
      rig.proxy.acceptSilently();
      rig.open(Pool.RAW).start(BORROW);
      rig.awaitAccepted(2);
      Expect.refusedConnect(rig.open(Pool.DBCP).attempt(BORROW), "bulkhead");
      working.run(EXECUTE, rig.increment());
      assertThat(rig.proxy.accepted()).isEqualTo(2);
    }
  }
}
