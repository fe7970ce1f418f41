package io.seawall.it.compat;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.probe.Sandboxed;
import com.example.probe.WhileAsked;
import io.seawall.it.support.DatabaseServer;
import io.seawall.it.support.Eventually;
import io.seawall.it.support.FaultProxy;
import io.seawall.it.support.Jdk;
import io.seawall.it.support.Jvm;
import io.seawall.it.support.Ports;
import io.seawall.it.support.Postgres;
import io.seawall.it.support.RunningJvm;
import io.seawall.it.support.http.FaultServer;
import io.seawall.it.support.http.Reply;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The application may reach some ports, and do little else. Its libraries may reach any. */
final class SecurityManagerIT {
  private static final String GRANTS =
      """
      grant {
        permission java.util.PropertyPermission "*", "read";
        permission java.net.NetPermission "getProxySelector";
        permission java.net.SocketPermission "localhost:0", "listen";
        permission java.net.SocketPermission "127.0.0.1:*", "accept,resolve";
        permission java.net.SocketPermission "127.0.0.1:%1$d", "connect";
        permission java.net.SocketPermission "127.0.0.1:%2$d", "connect";
        permission java.net.SocketPermission "127.0.0.1:%3$d", "connect";
        permission java.net.URLPermission "http://127.0.0.1:%1$d/-", "*:*";
        permission java.net.URLPermission "http://127.0.0.1:%2$d/-", "*:*";
      };
      grant codeBase "file:%4$s/-" { permission java.security.AllPermission; };
      """;

  private static final String POLICIES =
      """
      report: %s
      metrics: %d
      jmx: true
      inbound: [{name: api, rate-limit: 1/h}]
      defaults: {timeout: 60s, retry: {attempts: 2, backoff: 1ms}, bulkhead: 50}
      policies:
        - {name: silent, match: {host: "127.0.0.1:%d", class: com.example.**}, timeout: 500ms}
        - {name: flaky, match: {host: "127.0.0.1:%d"}, breaker: on}
        - {name: sql, match: {class: com.example.probe.Ways$Sleep}, timeout: 500ms}
        - {name: logins, match: {protocol: jdbc}}
        # The delay makes an asynchronous call go on in a thread of the agent's.
        - {name: forbidden, fault: {probability: 100%%, delay: 50ms}}
      """;

  @TempDir Path directory;
  @AutoClose final FaultProxy silent = FaultProxy.silentServer();
  @AutoClose final FaultServer flaky = FaultServer.start(Reply.status(200, "ok"));
  @AutoClose final FaultServer forbidden = FaultServer.start(Reply.status(200, "ok"));
  @AutoClose RunningJvm service;
  private final Postgres postgres = Postgres.shared();
  private final int metricsPort = Ports.free();
  private int port;

  SecurityManagerIT() throws Exception {}

  @ParameterizedTest(name = "Java {0}, installed by {1}")
  @CsvSource({"8, flag", "8, main", "11, flag", "17, main", "21, flag", "21, main"})
  void withAllPermissionsForTheJarEverythingWorks(int java, String installer) throws Exception {
    start(java, installer, true);
    List<String> ways = httpWays(java);
    for (String way : ways) {
      flaky.script(Reply.status(503, "busy"), Reply.status(200, "ok"));
      assertThat(call(flaky.port(), List.of(way))).containsExactly(way + " 200");
    }
    assertThat(flaky.requests()).hasSize(2 * ways.size());
    // Only now, so that the timeout meets a call that waits and not a client that loads.
    assertThat(call(silent.port(), ways)).allMatch(line -> line.contains("seawall: timeout"));
    assertThat(call(silent.port(), List.of("Jdbc")).get(0)).contains("seawall: timeout");
    Eventually.patiently("the sockets are closed", () -> silent.open() == 0);
    assertThat(call(postgres.port(), List.of("Query")).get(0)).contains("seawall: timeout");
    Eventually.patiently("the query has ended", () -> postgres.running("pg_sleep(61)") == 0);
    assertThat(List.of(status(port), status(port))).containsExactly(204, 429);

    assertDenied(ways);

    Eventually.patiently("the metrics are served", () -> metrics().contains("policy=\"flaky\""));
    Files.writeString(policyFile(), policies().replace("1/h", "1000/s"));
    Eventually.patiently("the file is reloaded", () -> status(port) == 204);
    // Java 21 itself complains about a URLPermission in the grants.
    assertThat(service.awaitExit().stderr().lines().filter(line -> line.contains(" seawall: ")))
        .isNotEmpty()
        .noneMatch(line -> line.matches(".*(internal fault|not protected|unprotected|cannot ).*"));
    assertThat(report()).content().contains("policy: flaky", "class: com.example.probe.Ways");
  }

  @ParameterizedTest(name = "Java {0}, installed by {1}")
  @CsvSource({"8, main", "17, flag", "21, main"})
  void withNoGrantTheApplicationRunsAsAloneAndTheLogSaysSo(int java, String installer)
      throws Exception {
    start(java, installer, false);
    List<String> ways = httpWays(java);
    flaky.script(Reply.status(503, "busy"));
    assertThat(call(flaky.port(), ways)).allMatch(line -> line.endsWith(" 503"));
    assertThat(flaky.requests()).hasSameSizeAs(ways);
    assertDenied(ways);
    assertThat(List.of(status(port), status(port))).containsExactly(204, 204);
    assertThat(service.awaitExit().stderr())
        .containsOnlyOnce("runs unprotected, since the security manager does not grant")
        .doesNotContain("internal fault");
    assertThat(report()).doesNotExist();
  }

  @Test
  void noCallIsGuardedBeforeTheManagerHasAnswered() throws Exception {
    flaky.script(Reply.status(503, "busy"));
    RunningJvm.Exit exit =
        Probes.jvm(WhileAsked.class)
            .on(Jdk.of(8))
            .policy(Files.writeString(policyFile(), policies()))
            .args("" + flaky.port())
            .run();
    assertThat(exit.stdout()).containsExactly("Url 503, Url 503, Url 503");
    assertThat(flaky.requests()).hasSize(3);
    assertThat(exit.stderr()).containsOnlyOnce("runs unprotected").doesNotContain("internal fault");
  }

  /** Apache 5 connects with its own permissions, with no agent too. */
  private void assertDenied(List<String> ways) throws Exception {
    List<String> checked = ways.stream().filter(way -> !way.equals("Apache5")).toList();
    assertThat(call(forbidden.port(), checked)).allMatch(line -> line.contains("access denied"));
    assertThat(forbidden.connections()).isEmpty();
  }

  private void start(int java, String installer, boolean granted) throws Exception {
    String grants =
        GRANTS.formatted(silent.port(), flaky.port(), postgres.port(), Probes.JARS)
            + (granted
                ? "grant codeBase \"file:%s\" { permission java.security.AllPermission; };"
                    .formatted(Jvm.AGENT_JAR)
                : "");
    Jvm jvm =
        Probes.jvm(Sandboxed.class)
            .withJarsIn(Probes.JARS.resolve("apache"))
            .on(Jdk.of(java))
            .policy(Files.writeString(policyFile(), policies()))
            .options(
                "-Djava.security.policy=" + Files.writeString(directory.resolve("grants"), grants),
                "-Dlogin=sslmode=disable&user="
                    + DatabaseServer.USER
                    + "&password="
                    + DatabaseServer.PASSWORD);
    if (installer.equals("flag")) {
      jvm.options("-Djava.security.manager");
    } else {
      jvm.args("install").options(java > 11 ? "-Djava.security.manager=allow" : "-Dunused");
    }
    service = jvm.start();
    port = Integer.parseInt(service.readLine());
  }

  private static List<String> httpWays(int java) {
    List<String> ways =
        List.of("Url", "OkHttp", "OkHttpAsync", "Apache4", "Apache5", "Jdk", "JdkAsync");
    return java == 8 ? ways.subList(0, 5) : ways;
  }

  private List<String> call(int to, List<String> ways) throws Exception {
    service.send("127.0.0.1:" + to + " " + String.join(" ", ways));
    List<String> outcomes = new ArrayList<>();
    while (outcomes.size() < ways.size()) {
      outcomes.add(service.readLine());
    }
    return outcomes;
  }

  private String policies() {
    return POLICIES.formatted(report(), metricsPort, silent.port(), flaky.port());
  }

  private Path policyFile() {
    return directory.resolve("policies.yaml");
  }

  private Path report() {
    return directory.resolve("report.yaml");
  }

  private String metrics() throws IOException {
    try (InputStream in = new URL("http://127.0.0.1:" + metricsPort + "/metrics").openStream()) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8);
    }
  }

  private static int status(int port) throws IOException {
    return ((HttpURLConnection) new URL("http://127.0.0.1:" + port + "/").openConnection())
        .getResponseCode();
  }
}
