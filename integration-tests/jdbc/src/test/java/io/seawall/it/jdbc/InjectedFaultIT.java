package io.seawall.it.jdbc;

import static io.seawall.it.jdbc.app.Step.ADD_BATCH;
import static io.seawall.it.jdbc.app.Step.AS_BILLING;
import static io.seawall.it.jdbc.app.Step.BORROW;
import static io.seawall.it.jdbc.app.Step.CLOSE;
import static io.seawall.it.jdbc.app.Step.COMMIT;
import static io.seawall.it.jdbc.app.Step.EXECUTE;
import static io.seawall.it.jdbc.app.Step.EXECUTE_BATCH;
import static io.seawall.it.jdbc.app.Step.HOLD;
import static io.seawall.it.jdbc.app.Step.PREPARE;
import static io.seawall.it.jdbc.app.Step.QUERY;
import static io.seawall.it.jdbc.app.Step.READ_ROWS;
import static io.seawall.it.jdbc.app.Step.ROLLBACK;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.it.jdbc.Application.Session;
import io.seawall.it.jdbc.app.Pool;
import java.sql.SQLTimeoutException;
import java.sql.SQLTransientConnectionException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The fault section. Its policies match only the calls that are made as billing. */
final class InjectedFaultIT {
  private static void expectInjected(JdbcOutcome outcome) {
    Expect.ours(outcome, SQLTransientConnectionException.class, "fault");
    assertThat(outcome.sqlState()).startsWith("08");
  }

  @ParameterizedTest
  @EnumSource(Pool.class)
  void anErrorIsNotSentAndCostsThePoolNoConnection(Pool pool) throws Exception {
    try (JdbcRig rig = JdbcRig.under("failing", Driver.PGJDBC)) {
      Session session = rig.connected(pool);
      int logins = rig.proxy.accepted();
      expectInjected(session.attempt(AS_BILLING, EXECUTE, rig.increment()));
      expectInjected(session.attempt(AS_BILLING, HOLD));
      session.run(PREPARE, "update " + rig.table + " set n = n + length(?)", 10);
      session.run(ADD_BATCH);
      expectInjected(session.attempt(AS_BILLING, EXECUTE_BATCH));
      session.run(ADD_BATCH);
      session.run(EXECUTE_BATCH);
      assertThat(rig.count()).isEqualTo(10);
      assertThat(rig.proxy.accepted()).isEqualTo(logins);
    }
  }

  @Test
  void onlyTheFirstStatementOfATransactionIsHit() throws Exception {
    try (JdbcRig rig = JdbcRig.under("failing", Driver.PGJDBC)) {
      Session session = rig.inTransaction(Pool.HIKARI);
      expectInjected(session.attempt(AS_BILLING, EXECUTE, rig.insert(2)));
      expectInjected(session.attempt(AS_BILLING, EXECUTE, rig.insert(2)));
      session.run(EXECUTE, rig.insert(3));
      session.run(AS_BILLING, EXECUTE, rig.insert(4));
      session.run(AS_BILLING, QUERY, rig.driver.manyRows(), 100);
      session.run(AS_BILLING, READ_ROWS);
      session.run(AS_BILLING, COMMIT);
      session.run(AS_BILLING, ROLLBACK);
      session.run(AS_BILLING, CLOSE);
      assertThat(rig.inserted()).containsExactly("3", "4");
    }
  }

  @Test
  void aConnectThatIsHitIsTriedAgainAndCountsForTheBreaker() throws Exception {
    try (JdbcRig rig = JdbcRig.under("failing_twice", Driver.PGJDBC)) {
      Session session = rig.open(Pool.RAW);
      expectInjected(session.attempt(AS_BILLING, BORROW));
      Expect.refusedConnect(session.attempt(AS_BILLING, BORROW), "breaker");
      assertThat(rig.proxy.accepted()).isZero();
    }
  }

  @Test
  void aDelayCountsAgainstTheTimeout() throws Exception {
    try (JdbcRig rig = JdbcRig.under("slowed", Driver.PGJDBC)) {
      Session quick = rig.connected(Pool.RAW);
      Session slow = rig.connected(Pool.RAW);
      quick.start(AS_BILLING, EXECUTE, rig.increment());
      JdbcOutcome outcome = slow.attempt(AS_BILLING, EXECUTE, "select pg_sleep(5.5)");
      Expect.ours(outcome, SQLTimeoutException.class, "timeout");
      assertThat(Expect.end(quick).millis()).isGreaterThanOrEqualTo(4500);
      assertThat(rig.count()).isEqualTo(1);
    }
  }

  @Test
  void aDelayBeyondTheTimeoutEndsAsThatTimeoutAndSendsNothing() throws Exception {
    try (JdbcRig rig = JdbcRig.under("stalled", Driver.PGJDBC)) {
      Session session = rig.connected(Pool.RAW);
      Expect.timeout(session.attempt(AS_BILLING, EXECUTE, rig.increment()));
      Expect.timeout(session.attempt(AS_BILLING, HOLD));
      assertThat(rig.count()).isZero();
      assertThat(rig.proxy.accepted()).isEqualTo(1);
    }
  }
}
