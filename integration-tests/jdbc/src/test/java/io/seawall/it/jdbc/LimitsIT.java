package io.seawall.it.jdbc;

import static io.seawall.it.jdbc.app.Step.BEGIN;
import static io.seawall.it.jdbc.app.Step.BORROW;
import static io.seawall.it.jdbc.app.Step.CLOSE;
import static io.seawall.it.jdbc.app.Step.COMMIT;
import static io.seawall.it.jdbc.app.Step.EXECUTE;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.it.jdbc.Application.Session;
import io.seawall.it.jdbc.app.Pool;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The rate limit, the forced breaker and the bulkhead that finds its own limit. */
final class LimitsIT {
  @Test
  void theRateLimitCountsStatementsAndTransactionsButNoBorrows() throws Exception {
    try (JdbcRig rig = JdbcRig.under("paced", Driver.PGJDBC)) {
      Session session = rig.connected(Pool.HIKARI);
      session.run(EXECUTE, rig.insert(2));
      session.run(BEGIN);
      session.run(EXECUTE, rig.insert(3));
      session.run(EXECUTE, rig.insert(4));
      session.run(COMMIT);
      session.run(CLOSE);
      session.run(BORROW);
      Expect.refusedStatement(session.attempt(EXECUTE, rig.insert(5)), "rate limit");
      assertThat(rig.inserted()).containsExactly("2", "3", "4");
      assertThat(rig.proxy.accepted()).isEqualTo(1);
    }
  }

  @ParameterizedTest
  @EnumSource(Pool.class)
  void aBreakerForcedOpenLetsNoLoginThrough(Pool pool) throws Exception {
    try (JdbcRig rig = JdbcRig.under("forced_open", Driver.PGJDBC)) {
      Expect.refusedConnect(rig.open(pool).attempt(BORROW), "breaker");
      assertThat(rig.proxy.accepted()).isZero();
    }
  }

  @Test
  void aBreakerForcedClosedIgnoresFailures() throws Exception {
    try (JdbcRig rig = JdbcRig.under("forced_closed", Driver.PGJDBC)) {
      Session session = rig.connected(Pool.RAW);
      rig.proxy.reset();
      Expect.driversOwn(session.attempt(EXECUTE, rig.increment()), "08006");
      rig.connected(Pool.RAW).run(EXECUTE, rig.increment());
      assertThat(rig.count()).isEqualTo(1);
    }
  }

  @Test
  void anAutomaticLimitSparesAHealthyDatabaseAndFallsUnderTimeouts() throws Exception {
    try (JdbcRig rig = JdbcRig.under("adaptive", Driver.PGJDBC)) {
      List<Session> sessions = new ArrayList<>();
      while (sessions.size() < 12) {
        sessions.add(rig.open(Pool.RAW));
      }
      for (int round = 0; round < 3; round++) {
        assertThat(together(sessions, "select pg_sleep(0.2)")).allMatch(JdbcOutcome::succeeded);
      }
      List<JdbcOutcome> refused = new ArrayList<>();
      for (int round = 0; round < 6 && refused.isEmpty(); round++) {
        refused.addAll(together(sessions, rig.slowQuery()));
        refused.removeIf(JdbcOutcome::timedOutBySeawall);
      }
      assertThat(refused)
          .hasSizeBetween(1, sessions.size() - 4)
          .allSatisfy(outcome -> Expect.refusedStatement(outcome, "bulkhead"));
    }
  }

  private static List<JdbcOutcome> together(List<Session> sessions, String sql) throws Exception {
    for (Session session : sessions) {
      session.run(BORROW);
    }
    for (Session session : sessions) {
      session.start(EXECUTE, sql);
    }
    List<JdbcOutcome> outcomes = new ArrayList<>();
    for (Session session : sessions) {
      outcomes.add(Expect.end(session));
      session.run(CLOSE);
    }
    return outcomes;
  }
}
