package io.seawall.it.jdbc;

import static io.seawall.it.jdbc.app.Step.BORROW;
import static io.seawall.it.jdbc.app.Step.COMMIT;
import static io.seawall.it.jdbc.app.Step.EXECUTE;
import static io.seawall.it.jdbc.app.Step.HOLD;
import static io.seawall.it.jdbc.app.Step.QUERY;
import static io.seawall.it.jdbc.app.Step.READ_ROWS;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.it.jdbc.Application.Session;
import io.seawall.it.jdbc.app.Pool;
import io.seawall.it.support.Contract;
import io.seawall.it.support.DatabaseServer;
import io.seawall.it.support.WaitingReport;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A pool wait, a login, a query, a row and a commit are told apart. */
@Contract
final class WaitingIT {
  private static final String TASK = com.example.Task.class.getName();

  @TempDir Path directory;

  /** Leaves one session waiting in each phase. */
  private static Map<String, Session> stuckInEachPhase(JdbcRig rig) throws Exception {
    Session pool = rig.open(Pool.DBCP);
    pool.run(HOLD);
    Session connect = rig.open(Pool.RAW);
    Session answer = rig.connected(Pool.HIKARI);
    Session body = rig.inTransaction(Pool.RAW);
    body.run(QUERY, "select generate_series(1, 3)", 1);
    Session commit = rig.inTransaction(Pool.RAW);
    commit.run(EXECUTE, rig.insert(2));

    rig.proxy.stall();
    pool.start(BORROW);
    connect.start(BORROW);
    answer.start(EXECUTE, "select 'MARKER'");
    body.start(READ_ROWS);
    commit.start(COMMIT);
    return Map.of(
        "pool", pool, "connect", connect, "answer", answer, "body", body, "commit", commit);
  }

  @Test
  void aTimeoutNamesItsPhaseAndCaller() throws Exception {
    try (JdbcRig rig = JdbcRig.under("timed", Driver.PGJDBC)) {
      for (Map.Entry<String, Session> stuck : stuckInEachPhase(rig).entrySet()) {
        assertThat(Expect.end(stuck.getValue()).message())
            .startsWith("seawall: timeout: policy 'timed'")
            .endsWith(" (phase: " + stuck.getKey() + ", caller: " + TASK + ")");
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"[{name: db, bulkhead: 9}]", "[{name: db, match: {database: other}}]"})
  void eachPhaseIsListedWithNoTimeoutAndWithNoPolicy(String policies) throws Exception {
    WaitingReport report = new WaitingReport(directory);
    try (Application app = Application.under(report.key() + "policies: " + policies);
        JdbcRig rig = JdbcRig.in(app, "timed", Driver.PGJDBC)) {
      report.awaitJust(
          stuckInEachPhase(rig).keySet().stream()
              .map(phase -> destinationOf(rig) + " 1 " + phase + " " + TASK)
              .toArray(String[]::new));
    }
  }

  @Test
  void eighteenCallsBehindALockLeadTheStatusAndThenGo() throws Exception {
    WaitingReport report = new WaitingReport(directory);
    try (Application app = Application.under(report.key() + "policies: [{name: db, timeout: 2m}]");
        JdbcRig rig = JdbcRig.in(app, "timed", Driver.PGJDBC)) {
      List<Session> sessions = new ArrayList<>();
      for (int i = 0; i < 18; i++) {
        sessions.add(app.open("exec-" + i + " GET /?token=MARKER", Pool.RAW, rig.url()));
        sessions.get(i).run(BORROW);
      }
      Connection lock = rig.lockRow();
      for (Session session : sessions) {
        session.start(EXECUTE, rig.increment() + " and 'MARKER' <> ''");
      }

      report.awaitJust(destinationOf(rig) + " 18 answer " + TASK);
      String status = report.status();
      assertThat(status)
          .containsSubsequence(
              "Waiting calls\n  " + destinationOf(rig) + ": 18 waiting\n    18 calls, oldest ",
              ", phase answer, called by " + TASK + "\n      threads: exec-",
              " and 13 more\n\nDestination");
      assertThat(status + report.file()).doesNotContain("MARKER", DatabaseServer.PASSWORD);
      lock.rollback();
      report.awaitJust();
      assertThat(rig.count()).isEqualTo(18);
    }
  }

  private static String destinationOf(JdbcRig rig) {
    return "127.0.0.1:" + rig.proxy.port() + "/timed";
  }
}
