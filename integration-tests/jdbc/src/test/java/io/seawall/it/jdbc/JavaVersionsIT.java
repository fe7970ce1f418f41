package io.seawall.it.jdbc;

import static io.seawall.it.jdbc.app.Step.BORROW;
import static io.seawall.it.jdbc.app.Step.CLOSE;
import static io.seawall.it.jdbc.app.Step.EXECUTE;
import static io.seawall.it.jdbc.app.Step.EXECUTE_PREPARED;
import static io.seawall.it.jdbc.app.Step.PREPARE;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.it.jdbc.Application.Session;
import io.seawall.it.jdbc.app.Pool;
import io.seawall.it.support.Jdk;
import java.sql.Connection;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The four sections on each Java, with nothing on stderr but the agent's own lines. */
@Execution(ExecutionMode.SAME_THREAD) // JVMs that start together slow each other's first login.
final class JavaVersionsIT {
  @ParameterizedTest
  @ValueSource(ints = {8, 11, 17, 21, 25})
  void theFourSectionsWork(int version) throws Exception {
    try (Application application = Application.on(Jdk.of(version), JdbcRig.policies())) {
      try (JdbcRig rig = JdbcRig.in(application, "unmatched", Driver.PGJDBC_TLS)) {
        // The first login loads the driver and TLS, which may outlast the timeout.
        rig.connected(Pool.RAW).run(CLOSE);
      }
      timeoutAndBreaker(application);
      retry(application);
      bulkhead(application);
      assertThat(application.stderr().lines())
          .isNotEmpty()
          .allMatch(line -> line.matches("(INFO|WARN) seawall: .*"));
    }
  }

  /** A blocked TLS upload needs the raw socket, which each Java keeps in another place. */
  private static void timeoutAndBreaker(Application application) throws Exception {
    try (JdbcRig querying = JdbcRig.in(application, "timed", Driver.PGJDBC);
        JdbcRig uploading = JdbcRig.in(application, "opens", Driver.PGJDBC_TLS)) {
      Session query = querying.connected(Pool.RAW);
      Session upload = uploading.connected(Pool.RAW);
      upload.run(PREPARE, "select length(?)", 12_000_000);
      uploading.proxy.stopReading();
      uploading.proxy.acceptSilently();
      upload.start(EXECUTE_PREPARED);
      query.start(EXECUTE, querying.slowQuery());
      querying.awaitRunning(1);
      Expect.timeout(Expect.end(query));
      querying.awaitRunning(0);
      Expect.timeout(Expect.end(upload));
      Expect.refusedConnect(upload.attempt(BORROW), "breaker");
    }
  }

  private static void retry(Application application) throws Exception {
    try (JdbcRig rig = JdbcRig.in(application, "connects", Driver.PGJDBC)) {
      Session session = rig.open(Pool.RAW);
      rig.proxy.acceptSilently();
      session.start(BORROW);
      rig.awaitAccepted(1);
      rig.proxy.healNewConnections();
      rig.proxy.reset();
      assertThat(Expect.end(session).succeeded()).isTrue();
      assertThat(rig.proxy.accepted()).isEqualTo(2);
      session.run(CLOSE);
    }
  }

  private static void bulkhead(Application application) throws Exception {
    try (JdbcRig rig = JdbcRig.in(application, "narrow", Driver.PGJDBC)) {
      Connection holder = rig.lockRow();
      Session blocked = rig.connected(Pool.RAW);
      blocked.start(EXECUTE, rig.increment());
      rig.awaitRunning(1);
      Session late = rig.connected(Pool.RAW);
      Expect.refusedStatement(late.attempt(EXECUTE, rig.insert(2)), "bulkhead");
      holder.rollback();
      assertThat(Expect.end(blocked).succeeded()).isTrue();
      assertThat(rig.inserted()).isEmpty();
    }
  }
}
