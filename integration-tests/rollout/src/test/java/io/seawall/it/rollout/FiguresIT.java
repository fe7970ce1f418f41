package io.seawall.it.rollout;

import static io.seawall.it.rollout.Operator.ask;
import static io.seawall.it.rollout.Operator.sum;
import static org.assertj.core.api.Assertions.assertThat;

import com.example.courier.Courier;
import com.example.ledger.Cache;
import com.example.ledger.Ledger;
import com.zaxxer.hikari.HikariDataSource;
import io.seawall.it.support.DatabaseServer;
import io.seawall.it.support.Eventually;
import io.seawall.it.support.FaultProxy;
import io.seawall.it.support.Jvm;
import io.seawall.it.support.Ports;
import io.seawall.it.support.Postgres;
import io.seawall.it.support.RunningJvm;
import io.seawall.it.support.http.DeadAddress;
import java.io.IOException;
import java.sql.SQLException;
import org.apache.commons.pool2.impl.GenericObjectPool;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.slf4j.Logger;
import redis.clients.jedis.Jedis;

/** The counts during an outage. */
final class FiguresIT {
  private static final int OUTAGE_CALLS = 4;

  private final Postgres postgres = Postgres.shared();
  private final int port = Ports.free();

  FiguresIT() throws IOException, InterruptedException {}

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          timeout: 700ms                 | true
          timeout: 700ms, mode: observe  | true
          timeout: 9s, mode: observe     | false
          """)
  void callsThatFailAtThePoolAreCallsAndFailures(String policy, boolean timesOut) throws Exception {
    try (FaultProxy network = new FaultProxy(postgres.port());
        RunningJvm ledger =
            Jvm.of(Ledger.class)
                .withJarsOf(org.postgresql.Driver.class, HikariDataSource.class, Logger.class)
                .policy("{metrics: %d, policies: [{name: db, %s}]}".formatted(port, policy))
                .args(url(network.port(), DatabaseServer.PASSWORD))
                .start()) {
      Eventually.patiently("a query succeeds", () -> ask(ledger, "select 1").equals("true"));
      String before = scrape();
      // HikariCP checks a connection that has been idle for 500 ms, so no statement gets this one.
      Thread.sleep(600);
      network.blackHole();
      for (int i = 0; i < OUTAGE_CALLS; i++) {
        assertThat(ask(ledger, "select 1")).contains("SQL");
      }
      String after = scrape();
      assertThat(rise("calls", before, after)).as(after).isEqualTo(OUTAGE_CALLS);
      assertThat(rise("failures", before, after))
          .isGreaterThanOrEqualTo(OUTAGE_CALLS)
          .isGreaterThanOrEqualTo(rise("timeouts", before, after));
      assertThat(rise("timeouts", before, after) > 0).isEqualTo(timesOut);
    }
  }

  @Test
  void eachLoginThatFailsIsOneCallAndOneFailureOrRefusal() throws Exception {
    String policy =
        "{metrics: %d, policies: [{name: db, timeout: 2s, breaker: {consecutive-failures: 1, open: 1h}}]}";
    try (FaultProxy silent = FaultProxy.silentServer();
        RunningJvm courier =
            Jvm.of(Courier.class)
                .withJarsOf(org.postgresql.Driver.class)
                .policy(policy.formatted(port))
                .start()) {
      String hangs = "sql " + url(silent.port(), "any") + " select 1";
      assertThat(ask(courier, hangs)).contains("seawall: timeout");
      assertThat(ask(courier, hangs)).contains("seawall: breaker");
      // A wrong password opens no breaker.
      String denied = "sql " + url(postgres.port(), "wrong") + " select 1";
      assertThat(ask(courier, denied)).contains("password");
      assertThat(ask(courier, denied)).contains("password");
      String metrics = scrape();
      assertThat(sum(metrics, "calls_total")).as(metrics).isEqualTo(4);
      assertThat(sum(metrics, "failures_total")).isEqualTo(3);
      assertThat(sum(metrics, "timeouts_total")).isEqualTo(1);
      assertThat(sum(metrics, "breaker_refusals_total")).isEqualTo(1);
    }
  }

  @Test
  void aTimeoutOfARequestOrAConnectIsOneFailure() throws Exception {
    String policy =
        """
        metrics: %d
        defaults: {timeout: {attempt: 1s, connect: 300ms}}
        policies: [{name: sockets, match: {protocol: tcp}}, {name: rest}]
        """;
    try (Dependency dependency = new Dependency();
        DeadAddress deaf = new DeadAddress(0);
        RunningJvm courier = Jvm.of(Courier.class).policy(policy.formatted(port)).start()) {
      assertThat(ask(courier, "get " + dependency.url("/hang"))).contains("attempt limit");
      assertThat(ask(courier, "get http://" + DeadAddress.HOST + ":" + deaf.port()))
          .contains("connect limit");
      assertThat(ask(courier, "dial " + DeadAddress.HOST + " " + deaf.port()))
          .contains("connect limit");
      String metrics = scrape();
      assertThat(sum(metrics, "calls_total")).as(metrics).isEqualTo(3);
      assertThat(sum(metrics, "failures_total")).as(metrics).isEqualTo(3);
      assertThat(sum(metrics, "timeouts_total")).as(metrics).isEqualTo(3);
    }
  }

  /** Jedis has a limit of its own, of 2 s. */
  @ParameterizedTest
  @CsvSource({"500ms, 1", "1m, 0"})
  void aRedisPoolThatCannotConnectFailsOnceForEachCall(String timeout, int timeouts)
      throws Exception {
    String policy = "{metrics: %d, policies: [{name: r, match: {protocol: redis}, timeout: %s}]}";
    try (FaultProxy silent = FaultProxy.silentServer();
        RunningJvm cache =
            Jvm.of(Cache.class)
                .withJarsOf(Jedis.class, GenericObjectPool.class, Logger.class)
                .policy(policy.formatted(port, timeout))
                .args("" + Ports.free(), "" + silent.port())
                .start()) {
      assertThat(cache.readLine()).isEqualTo("failed");
      assertThat(cache.readLine()).isEqualTo("failed");
      String metrics = scrape();
      assertThat(sum(metrics, "calls_total")).as(metrics).isEqualTo(2);
      assertThat(sum(metrics, "failures_total")).as(metrics).isEqualTo(2);
      assertThat(sum(metrics, "timeouts_total")).as(metrics).isEqualTo(timeouts);
    }
  }

  private String url(int serverPort, String password) throws SQLException {
    return "%s&user=%s&password=%s"
        .formatted(
            postgres.url(serverPort, postgres.createDatabase()), DatabaseServer.USER, password);
  }

  private String scrape() throws IOException {
    return Operator.awaitAnswer(port, "/metrics");
  }

  private static long rise(String count, String before, String after) {
    return sum(after, count + "_total") - sum(before, count + "_total");
  }
}
