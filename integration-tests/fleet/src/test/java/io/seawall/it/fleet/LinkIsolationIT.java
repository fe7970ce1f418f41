package io.seawall.it.fleet;

import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.it.fleet.link.LinkUser;
import io.seawall.it.support.Drills;
import io.seawall.it.support.FaultProxy;
import io.seawall.it.support.Jdk;
import io.seawall.it.support.Jvm;
import io.seawall.it.support.RedisServer;
import io.seawall.it.support.RunningJvm;
import io.seawall.it.support.http.Tls;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The agent's connection to Redis and the application leave each other alone. */
class LinkIsolationIT {
  private static final String REJECTS_ALL =
      """
      defaults: {timeout: 1ms, breaker: {force: open}}
      policies:
        - {name: any, match: {protocol: [redis, tcp], host: "*"}}
        - {name: jedis, match: {call: "redis.clients.**#*"}}
      """;

  @TempDir Path directory;

  @ParameterizedTest(name = "Java {0}")
  @ValueSource(ints = {8, 25})
  void itMatchesNoPolicyIsNotListedAndLeavesTheDefaultTlsContextOpen(int java) throws Exception {
    int port = RedisServer.freePort();
    Path report = directory.resolve("report.yaml");
    try (RedisServer redis = new RedisServer(RedisServer.tlsOptions(port));
        RunningJvm jvm =
            Jvm.of(LinkUser.class)
                .on(Jdk.of(java))
                .policy(REJECTS_ALL + "report: " + report)
                .args("redis: 'rediss://127.0.0.1:" + port + "', ca-file: " + Tls.certificateFile())
                .start()) {
      assertThat(ask(jvm, "count")).isEqualTo("[1]");
      assertThat(ask(jvm, "" + redis.port)).as("the application's own").contains("seawall");
      assertThat(ask(jvm, "choose TLS")).isEqualTo("in time");

      String log = jvm.awaitExit().stderr();
      assertThat(log.lines()).allMatch(line -> line.startsWith("seawall: "));
      assertThat(log + Files.readString(report))
          .contains(":" + redis.port)
          .doesNotContain(":" + port, "Jedis");
    }
  }

  @Test
  void itPassesTheApplicationsProxyAndADrill() throws Exception {
    try (RedisServer redis = new RedisServer();
        FaultProxy socks = FaultProxy.silentServer();
        RunningJvm jvm =
            Jvm.of(LinkUser.class)
                .policy("policies: [{name: any, match: {protocol: [redis, tcp]}, timeout: 1s}]")
                .options("-DsocksProxyHost=127.0.0.1", "-DsocksProxyPort=" + socks.port())
                .options("-DsocksNonProxyHosts=")
                .args("redis: 'redis://127.0.0.1:" + redis.port + "'")
                .start()) {
      assertThat(ask(jvm, "count")).isEqualTo("[1]");
      assertThat(socks.accepted()).isZero();
      RunningJvm drill = Drills.begin(jvm.pid(), redis.port, "30s");
      try (drill) {
        assertThat(ask(jvm, "count")).isEqualTo("[2]");
      }
    }
  }

  @Test
  void withoutAFleetNoClassOfItLoads() throws Exception {
    RunningJvm.Exit exit =
        Jvm.of("-verbose:class", "-version")
            .policy("policies: [{name: any, rate-limit: 1/s, bulkhead: 1}]")
            .run();
    assertThat(String.join("\n", exit.stdout()))
        .contains("io.seawall.policy.Policy")
        .doesNotContain("io.seawall.fleet.", "RedisUrl");
  }

  private static String ask(RunningJvm jvm, String line) throws Exception {
    jvm.send(line);
    return jvm.readLine();
  }
}
