package io.seawall.it.fleet;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.it.fleet.link.Idle;
import io.seawall.it.fleet.link.LinkUser;
import io.seawall.it.support.Drills;
import io.seawall.it.support.Eventually;
import io.seawall.it.support.FaultProxy;
import io.seawall.it.support.Jdk;
import io.seawall.it.support.Jvm;
import io.seawall.it.support.Ports;
import io.seawall.it.support.RedisServer;
import io.seawall.it.support.RunningJvm;
import io.seawall.it.support.http.Tls;
import java.io.InputStream;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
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
    int port = Ports.free();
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
      assertThat(log.lines()).allMatch(line -> line.matches("[A-Z]+ seawall: .*"));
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
  void underASecurityManagerItConnectsAndThePasswordAppearsNowhere() throws Exception {
    Path report = directory.resolve("report.yaml");
    Path file = directory.resolve("policies.yaml");
    String grant =
        "grant codeBase \"%s\" { permission java.security.AllPermission; };"
            .formatted(Jvm.AGENT_JAR.toUri());
    Path grants = Files.writeString(directory.resolve("grants"), grant);
    int metrics = Ports.free();
    try (RedisServer redis = new RedisServer("--requirepass", "marker-right")) {
      String yaml =
          """
          fleet: {redis: 'redis://:marker-wrong@127.0.0.1:%d', name: shop}
          report: %s
          metrics: %d
          policies: [{name: any, rate-limit: {rate: 9/s, scope: fleet}}]
          """
              .formatted(redis.port, report, metrics);
      try (RunningJvm jvm =
          Jvm.of(Idle.class)
              .on(Jdk.of(8))
              .options("-Djava.security.manager", "-Djava.security.policy=" + grants)
              .policy(Files.writeString(file, yaml))
              .start()) {
        jvm.awaitOnStderr(Pattern.compile("cannot reach Redis.*the password was refused"));
        Files.writeString(file, yaml.replace("@", ""));
        jvm.awaitOnStderr(Pattern.compile("not valid for redis"));
        Files.writeString(file, yaml.replace("wrong", "right"));
        Eventually.patiently("it has written", () -> !redis.ask("KEYS *").isEmpty());

        for (String path : List.of("/", "/metrics")) {
          try (InputStream page = new URL("http://127.0.0.1:" + metrics + path).openStream()) {
            assertThat(new String(page.readAllBytes(), UTF_8)).doesNotContain("marker-");
          }
        }
        assertThat(jvm.awaitExit().stderr() + Files.readString(report))
            .contains("SEAWALL_REDIS_LOGIN")
            .doesNotContain("marker-");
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
