package io.seawall.command.suggest;

import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.guard.Count;
import io.seawall.monitor.report.CallPolicy;
import io.seawall.monitor.report.Caller;
import io.seawall.monitor.report.Gauge;
import io.seawall.monitor.report.Report;
import io.seawall.monitor.report.Traffic;
import io.seawall.monitor.report.yaml.ReportReader;
import io.seawall.monitor.report.yaml.ReportWriter;
import io.seawall.policy.Mode;
import io.seawall.policy.Policy;
import io.seawall.policy.PolicyFile;
import io.seawall.policy.destination.Destination;
import io.seawall.policy.settings.TimeoutSettings;
import io.seawall.policy.yaml.PolicyReader;
import java.util.List;
import java.util.Random;
import java.util.function.LongSupplier;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SuggestionTest {
  private static final long SECOND = 1_000_000;

  @Test
  void aTimeoutCutsAtMostOneFreshCallInAThousandAndStaysWithinItsCap() throws Exception {
    Random random = new Random(7);
    long cut = 0;
    for (int round = 0; round < 100; round++) {
      double median = Math.pow(10, 2 + 4 * random.nextDouble());
      double spread = 1.2 * random.nextDouble();
      LongSupplier latency = () -> 1 + (long) (median * Math.exp(spread * random.nextGaussian()));
      Traffic traffic = traffic("api", 0, 0);
      LongStream.generate(latency)
          .limit(1000 + random.nextInt(2000))
          .forEach(micros -> traffic.latency.add(micros, 1));
      traffic.connectLatency.add(random.nextInt(20_000_000), 1);
      long timeout = policyFor("a.B", traffic).timeout.attemptNanos / 1000;
      assertThat(timeout)
          .isBetween(
              traffic.latency.perMille(999), Math.max(SECOND, 10 * traffic.latency.perMille(999)));
      cut += LongStream.generate(latency).limit(1000).filter(micros -> micros > timeout).count();
    }
    assertThat(cut).isLessThanOrEqualTo(100);
  }

  @Test
  void aFleetsCallsAddUpButItsPeaksDoNot() throws Exception {
    Traffic half = traffic("api", 999, SECOND);
    half.gauges.put(Gauge.PEAK_CONCURRENCY, 30L);
    assertThat(policyFor("a.B", half).timeout.attemptNanos).isEqualTo(TimeoutSettings.NONE);
    assertThat(text(half)).contains("needs 1,000", "999");
    Policy policy = policyFor("a.B", half, half);
    assertThat(policy.timeout.attemptNanos).isEqualTo(6_000_000_000L);
    assertThat(policy.bulkhead.maxConcurrent).isEqualTo(60);
    assertThat(PolicyReader.parse(text(half, half)).warnings).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"api, 1, 0, 60", "api, 99, 0, 300", "api, 1, 1, 600", "another, 99, 1, 60"})
  void aQuietOrUnseenHostGetsAPolicyThatOnlyEndsHangs(
      String seen, double slowestSeconds, long streams, long idleSeconds) throws Exception {
    Traffic traffic = traffic(seen, 5, (long) (slowestSeconds * SECOND));
    traffic.counts.put(Count.STREAMS, streams);
    Policy policy = policyFor("a.B", traffic);
    assertThat(policy.timeout.oneAttemptNanos).isEqualTo(TimeoutSettings.NONE);
    assertThat(policy.timeout.connectNanos).isEqualTo(15_000_000_000L);
    assertThat(policy.timeout.idleNanos / 1e9).isBetween(1.0 * idleSeconds, 1.05 * idleSeconds);
    assertThat(policy.canonicalText.toString())
        .contains("retry: off", "open: auto", "max-concurrent: auto");
  }

  @Test
  void longPollsDownloadsAndMigrationsAreSpared() throws Exception {
    Traffic traffic = traffic("api", 50_000, 20_000);
    traffic.caller("a.Quick").samples = 600;
    traffic.caller("a.Download").longReads = 1;
    for (String slow : List.of("a.Poll", "org.flywaydb.Core")) {
      traffic.latency.add(20 * SECOND, 100);
      traffic.caller(slow).slow.add(20 * SECOND, 100);
      traffic.caller(slow).samples = 2;
    }
    assertThat(policyFor("a.Quick", traffic).timeout.attemptNanos).isEqualTo(1_000_000_000);
    assertThat(policyFor("a.Poll", traffic).mode).isEqualTo(Mode.OBSERVE);
    assertThat(policyFor("a.Download", traffic).mode).isEqualTo(Mode.OBSERVE);
    assertThat(policyFor("org.flywaydb.Core", traffic).mode).isEqualTo(Mode.OFF);
  }

  @Test
  void rareLongPollsThatNoClassSetsApartGetNoTimeoutButOutliersDo() throws Exception {
    Traffic polls = traffic("api", 50_000, 20_000);
    polls.latency.add(20 * SECOND, 5);
    assertThat(policyFor("a.B", polls).timeout.attemptNanos).isEqualTo(TimeoutSettings.NONE);
    Traffic outliers = traffic("api", 50_000, 20_000);
    LongStream.of(6, 9, 14, 30).forEach(seconds -> outliers.latency.add(seconds * SECOND, 1));
    assertThat(policyFor("a.B", outliers).timeout.attemptNanos).isEqualTo(1_000_000_000);
    assertThat(text(outliers)).contains("cut 4");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "a\nmode: off",
        "${HOME}",
        "it's #1: [x]",
        "\u2028x",
        "\ud800",
        "\uffff",
        "[::1]:80",
        "migrations"
      })
  void anyNameLeavesTheFileValidAndEnforcing(String name) throws Exception {
    Traffic odd = traffic(name, 2000, 1000);
    odd.caller(name).longReads = 1;
    PolicyFile file =
        PolicyReader.parse(
            text(odd, traffic(name.repeat(200), 2000, 1000), traffic("api", 2000, 1000)));
    assertThat(file.mode).isEqualTo(Mode.ENFORCE);
    assertThat(file.policies).anyMatch(policy -> policy.name.equals("api"));
  }

  @Test
  void aBusyGrpcServerGetsACloseTimeoutUnlessItMayServeLongPolls() throws Exception {
    Traffic traffic = traffic("api", 5000, 1000);
    traffic.protocol = "grpc";
    assertThat(text(traffic)).containsOnlyOnce("protocol: grpc").contains("timeout: 1s");
    assertThat(PolicyReader.parse(text(traffic)).warnings).isEmpty();
    traffic.caller(Caller.UNKNOWN).longReads++;
    assertThat(text(traffic))
        .contains("may be long polls", "timeout: 10m")
        .doesNotContain("timeout: 1s");
    assertThat(PolicyReader.parse(text(traffic)).policies)
        .filteredOn(policy -> policy.name.contains("api"))
        .singleElement()
        .matches(policy -> policy.breaker == null);
  }

  @ParameterizedTest
  @CsvSource({
    "mq:61613, 5000, 0.01, 0, ENFORCE",
    "mq:61613, 999, 0.01, 0, OBSERVE",
    "mq:61613, 0, 0, 0, OBSERVE",
    "mq:61613, 5000, 0.01, 1, OBSERVE",
    "mq:61613, 5000, 20, 0, OBSERVE",
    "smtp:25, 3, 20, 1, ENFORCE"
  })
  void aSocketIsOnlyObservedWhereAWaitMayBeALongPoll(
      String host, long answers, double seconds, long longReads, Mode mode) throws Exception {
    Traffic traffic = traffic(host, answers, (long) (seconds * SECOND));
    traffic.protocol = "tcp";
    traffic.caller("a.Consumer").longReads = longReads;
    PolicyFile file = PolicyReader.parse(text(traffic));
    Policy policy = named(host, file);
    assertThat(policy.mode).isEqualTo(mode);
    assertThat(policy.timeout.attemptNanos).isEqualTo(600_000_000_000L);
    assertThat(policy.timeout.idleNanos).isEqualTo(TimeoutSettings.NONE);
    assertThat(file.warnings).isEmpty();
  }

  @Test
  void aHostsSurplusPortsDoNotHideItsListedOnes() throws Exception {
    Traffic surplus = traffic("ftp", 5000, 1000);
    Traffic control = traffic("ftp:21", 5, 1000);
    surplus.protocol = control.protocol = "tcp";
    PolicyFile file = PolicyReader.parse(text(surplus, control));
    assertThat(file.policies).map(policy -> policy.name).containsSubsequence("ftp:21", "ftp");
    assertThat(file.warnings).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"5, 60", "5000, 1"})
  void redisGetsATimeoutForEachCommand(long calls, long seconds) throws Exception {
    Traffic traffic = traffic("cache:6379", calls, 300);
    traffic.protocol = "redis";
    PolicyFile file = PolicyReader.parse(text(traffic));
    assertThat(named("cache:6379", file).timeout.attemptNanos).isEqualTo(seconds * SECOND * 1000);
    assertThat(file.warnings).isEmpty();
  }

  @Test
  void policiesThatNameMethodsKeepTheirMatchAndOrderAndGetLimitsFromTheirTraffic()
      throws Exception {
    Report report = new Report();
    for (String name : List.of("quiet", "busy")) {
      CallPolicy policy = new CallPolicy();
      policy.name = name;
      policy.calls.addAll(List.of("v.Ledger#" + name + "*", "v.Books#*"));
      policy.classes.add("a." + name + ".**");
      report.callPolicies.add(policy);
    }
    for (String type : List.of("v.Ledger", "v.Books")) {
      Traffic traffic = traffic(type, 600, 300);
      traffic.protocol = "call";
      traffic.policy = "busy";
      report.traffic.add(traffic);
    }
    Suggestion suggestion = new Suggestion();
    suggestion.add(ReportReader.parse(ReportWriter.text(report)));
    assertThat(suggestion.text())
        .containsSubsequence(
            "{call: ['v.Ledger#quiet*', 'v.Books#*'], class: a.quiet.**}",
            "timeout: 10m",
            "{call: ['v.Ledger#busy*', 'v.Books#*'], class: a.busy.**}",
            "timeout: 1s");
    assertThat(PolicyReader.parse(suggestion.text()).warnings).isEmpty();
  }

  private static Policy named(String name, PolicyFile file) {
    return file.policies.stream().filter(each -> each.name.equals(name)).findFirst().orElseThrow();
  }

  private static Traffic traffic(String host, long calls, long micros) {
    Traffic traffic = new Traffic();
    traffic.protocol = "http";
    traffic.destination = host;
    traffic.hosts.add(host);
    traffic.counts.put(Count.CALLS, calls);
    traffic.latency.add(micros, calls);
    return traffic;
  }

  private static String text(Traffic... ofEachJvm) {
    Suggestion suggestion = new Suggestion();
    for (Traffic traffic : ofEachJvm) {
      Report report = new Report();
      report.traffic.add(traffic);
      suggestion.add(report);
    }
    return suggestion.text();
  }

  private static Policy policyFor(String caller, Traffic... ofEachJvm) throws Exception {
    return PolicyReader.parse(text(ofEachJvm)).policies.stream()
        .filter(
            policy ->
                policy.match.failedKey(Destination.http("api", 80), "GET", "/", List.of(caller))
                    == null)
        .findFirst()
        .orElse(null);
  }
}
