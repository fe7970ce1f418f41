package io.seawall.it.rollout;

import static io.seawall.it.rollout.Operator.ask;
import static io.seawall.it.rollout.Operator.fetch;
import static io.seawall.it.rollout.Operator.metric;
import static io.seawall.it.rollout.Operator.program;
import static io.seawall.it.rollout.Operator.requireInstalled;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.example.courier.Courier;
import io.seawall.it.support.Eventually;
import io.seawall.it.support.Jdk;
import io.seawall.it.support.Jvm;
import io.seawall.it.support.Ports;
import io.seawall.it.support.RedisServer;
import io.seawall.it.support.RunningJvm;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class PrometheusIT {
  private static final Path RULES = Jvm.ROOT.resolve("examples/alerts.yaml");

  @TempDir Path directory;
  @AutoClose final Dependency dependency = new Dependency();
  @AutoClose final RedisServer redis = new RedisServer();
  private final List<RunningJvm> fleet = new ArrayList<>();
  private final List<Integer> ports = new ArrayList<>();
  private Process prometheus;

  PrometheusIT() throws IOException {}

  @AfterEach
  void stop() {
    fleet.forEach(RunningJvm::close);
    if (prometheus != null) {
      prometheus.destroyForcibly().onExit().join();
    }
  }

  @Test
  void scrapesThreeJvmsForTheAlertsAndTheDashboard() throws Exception {
    requireInstalled("prometheus");
    for (int jdk : List.of(8, 17, 25)) {
      int port = Ports.free();
      String policy =
          """
          metrics: %d
          fleet: {redis: 'redis://127.0.0.1:%d', name: shop}
          policies:
            - name: 'say "hi" \\'
              bulkhead: 9
              rate-limit: {rate: 1000/s, scope: fleet}
              breaker: {consecutive-failures: 2, open: 1h}
          """
              .formatted(port, redis.port);
      fleet.add(Jvm.of(Courier.class).on(Jdk.of(jdk)).policy(policy).start());
      ports.add(port);
      assertThat(ask(fleet.get(fleet.size() - 1), "get " + dependency.url("/"))).isEqualTo("ok");
      Eventually.patiently("the call is counted", () -> metric(port, "calls_total") == 1);
      assertThat(fetch(port, "/")).as("the page, on each JDK").contains("1 call, 0 failed");
    }
    String metrics = fetch(ports.get(0), "/metrics");
    program(metrics, "promtool", "check", "metrics");
    program("", "promtool", "check", "rules", RULES.toString());
    Set<String> served =
        namesIn(metrics.lines().filter(line -> line.startsWith("# TYPE")).collect(joining("\n")));
    assertThat(namesIn(Files.readString(Jvm.ROOT.resolve("docs/monitoring.md")))).isEqualTo(served);
    assertThat(namesIn(Files.readString(RULES))).isNotEmpty().isSubsetOf(served);

    int api = startPrometheus();
    Eventually.patiently(
        "all three are scraped",
        () -> fetch(api, "/api/v1/query?query=sum(seawall_calls_total)").contains(",\"3\"]"));
    assertThat(fetch(api, "/api/v1/alerts")).doesNotContain("firing");
    Eventually.patiently(
        "all reach Redis", () -> !fetch(api, "/api/v1/alerts").contains("SeawallRedisLost"));
    ask(fleet.get(1), "get " + dependency.url("/busy"));
    ask(fleet.get(1), "get " + dependency.url("/busy"));
    assertThat(metric(ports.get(1), "failures_total"))
        .as("errors whose bodies were never read")
        .isEqualTo(2);
    Eventually.patiently("the alert fires", () -> fetch(api, "/api/v1/alerts").contains("firing"));
    assertThat(fetch(api, "/api/v1/alerts"))
        .contains("SeawallBreakerOpen", ":" + ports.get(1))
        .doesNotContain(":" + ports.get(0) + "\"", ":" + ports.get(2) + "\"");

    // A rate needs a call between two scrapes.
    assertThat(ask(fleet.get(0), "get " + dependency.url("/"))).isEqualTo("ok");
    new Dashboard(api).assertEveryQueryHasData(true);
    new Dashboard(api).assertEveryQueryHasData(false);

    redis.close();
    Eventually.patiently(
        "each has an alert for Redis",
        () -> fetch(api, "/api/v1/alerts").split("SeawallRedisLost", -1).length == 4);
  }

  private static Set<String> namesIn(String text) {
    return Pattern.compile("seawall_\\w+")
        .matcher(text)
        .results()
        .map(name -> name.group())
        .collect(Collectors.toSet());
  }

  private int startPrometheus() throws IOException {
    String settings =
        """
        global: {scrape_interval: 1s, evaluation_interval: 1s}
        rule_files: [%s]
        scrape_configs: [{job_name: fleet, static_configs: [{targets: %s}]}]
        """
            .formatted(RULES, ports.stream().map(port -> "'127.0.0.1:" + port + "'").toList());
    int port = Ports.free();
    prometheus =
        new ProcessBuilder(
                "prometheus",
                "--config.file="
                    + Files.writeString(directory.resolve("prometheus.yaml"), settings),
                "--storage.tsdb.path=" + directory.resolve("data"),
                "--web.listen-address=127.0.0.1:" + port)
            .redirectError(new File("target/prometheus.log"))
            .start();
    return port;
  }
}
