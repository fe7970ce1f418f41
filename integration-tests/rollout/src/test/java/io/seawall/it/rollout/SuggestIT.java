package io.seawall.it.rollout;

import static io.seawall.it.rollout.Operator.ask;
import static io.seawall.it.rollout.Operator.output;
import static org.assertj.core.api.Assertions.assertThat;

import com.example.courier.Courier;
import io.seawall.it.support.DatabaseServer;
import io.seawall.it.support.FaultProxy;
import io.seawall.it.support.Jvm;
import io.seawall.it.support.Ports;
import io.seawall.it.support.Postgres;
import io.seawall.it.support.RunningJvm;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** From the policy file of a running JVM, through its report, to the suggested file. */
final class SuggestIT {
  @TempDir Path directory;

  @Test
  void whatIsNotWorkedOutIsKeptWithItsVariables() throws Exception {
    String kept =
        """
        report: ${REPORTS}/${POD}.yaml
        metrics: ${METRICS_PORT}
        jmx: true
        inbound:
          - name: api
            match:
              path: /hooks/${TOKEN}/**
            max-concurrent: 20
        """;
    Jvm courier =
        Jvm.of(Courier.class)
            .env("REPORTS", directory.toString())
            .env("POD", "pod-2")
            .env("METRICS_PORT", "" + Ports.free())
            .env("TOKEN", "zq7x");
    courier.policy("mode: observe\n" + kept).run();
    Path report = directory.resolve("pod-2.yaml");
    assertThat(report).content().doesNotContain("zq7x");
    assertThat(output("suggest", report)).contains(kept).doesNotContain("pod-2", "zq7x");
  }

  @Test
  void aSlowConnectWidensTheTimeout() throws Exception {
    Postgres postgres = Postgres.shared();
    Path report = directory.resolve("report.yaml");
    Jvm jvm = Jvm.of(Courier.class).withJarsOf(Class.forName("org.postgresql.Driver"));
    try (FaultProxy proxy = new FaultProxy(postgres.port());
        RunningJvm courier = jvm.policy("{mode: observe, report: " + report + "}").start()) {
      String url =
          "jdbc:postgresql://127.0.0.1:%d/postgres?sslmode=disable&user=%s&password=%s"
              .formatted(proxy.port(), DatabaseServer.USER, DatabaseServer.PASSWORD);
      assertThat(ask(courier, "poll " + url + " 1000")).isEqualTo("polled");
      // The room for connects is capped by a multiple of the slowest statements.
      for (int i = 0; i < 2; i++) {
        assertThat(ask(courier, "sql " + url + " select pg_sleep(0.25)")).isEqualTo("true");
      }
      proxy.delayNewConnections(Duration.ofSeconds(2));
      assertThat(ask(courier, "sql " + url + " select 1")).isEqualTo("true");
      courier.awaitExit();
    }
    assertThat(Files.readString(report)).containsPattern("connect-latency-us: [^a-z]*\\d{7}=1");
    assertThat(output("suggest", report).replaceAll("\n *# ", " "))
        .contains("raised for the slowest connect")
        .containsPattern("timeout: [2-9](\\.\\d+)?s|timeout: [2-9]\\d{3}ms");
  }
}
