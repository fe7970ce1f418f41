package io.seawall.it.jdbc;

import static io.seawall.it.jdbc.app.Step.AS_BILLING;
import static io.seawall.it.jdbc.app.Step.BORROW;
import static io.seawall.it.jdbc.app.Step.CLOSE;
import static io.seawall.it.jdbc.app.Step.COMMIT;
import static io.seawall.it.jdbc.app.Step.EXECUTE;
import static io.seawall.it.jdbc.app.Step.ROLLBACK;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.it.jdbc.Application.Session;
import io.seawall.it.jdbc.app.Pool;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Counting calls changes nothing that the server or the application sees. */
final class ObserveIT {
  @ParameterizedTest
  @CsvSource({"PGJDBC, HIKARI", "PGJDBC, TOMCAT", "MARIADB, DBCP", "H2, HIKARI"})
  void anObservedPolicyLeavesEveryOutcomeAsItIsWithoutTheAgent(Driver driver, Pool pool)
      throws Exception {
    try (JdbcRig alone = JdbcRig.withoutTheAgent(driver);
        JdbcRig observed = JdbcRig.under("observed", driver)) {
      assertThat(history(observed, pool)).isEqualTo(history(alone, pool));
    }
  }

  /** Each step would meet one of the policy's sections, or our care for a pool, if enforced. */
  private static List<String> history(JdbcRig rig, Pool pool) throws Exception {
    Session session = rig.inTransaction(pool);
    session.run(EXECUTE, rig.insert(2));
    Connection holder = rig.lockRow();
    session.start(EXECUTE, rig.increment());
    rig.awaitRunning(1);
    rig.connected(Pool.RAW).run(EXECUTE, rig.insert(3));
    Thread.sleep(400);
    holder.rollback();
    List<JdbcOutcome> outcomes = new ArrayList<>(List.of(Expect.end(session)));
    outcomes.add(session.attempt(COMMIT));
    rig.proxy.reset();
    outcomes.add(session.attempt(EXECUTE, rig.increment()));
    outcomes.add(session.attempt(ROLLBACK));
    outcomes.add(session.attempt(CLOSE));
    // After this long HikariCP checks a connection, which otherwise would depend on the load.
    Thread.sleep(600);
    outcomes.add(session.attempt(BORROW));
    outcomes.add(session.attempt(EXECUTE, rig.insert(4)));

    List<String> history = new ArrayList<>();
    outcomes.forEach(outcome -> history.add(outcome.type() + " " + outcome.sqlState()));
    history.add(rig.count() + " " + rig.inserted() + " in " + rig.proxy.accepted() + " logins");
    return history;
  }

  @Test
  void countingUnmatchedCallsTakesNoTransactionFromItsPolicy() throws Exception {
    String policy =
        """
        report: target/unmatched-report.yaml
        policies:
          - {name: billing, match: {class: io.seawall.it.jdbc.app.Billing}, timeout: 2s}
        """;
    try (Application application = Application.under(policy);
        JdbcRig rig = JdbcRig.in(application, "unmatched", Driver.PGJDBC)) {
      Session session = rig.inTransaction(Pool.HIKARI);
      session.run(EXECUTE, rig.insert(2));
      session.run(AS_BILLING, EXECUTE, rig.insert(3));
      rig.proxy.blackHole();
      JdbcOutcome commit = session.attempt(COMMIT);
      assertThat(commit.sqlState()).isEqualTo("08007");
      assertThat(commit.message()).contains("policy 'billing'");
    }
  }
}
