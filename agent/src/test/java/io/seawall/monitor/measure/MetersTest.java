package io.seawall.monitor.measure;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.guard.Count;
import io.seawall.guard.Meter;
import io.seawall.guard.Outcome;
import io.seawall.guard.Role;
import io.seawall.monitor.report.Report;
import io.seawall.monitor.report.yaml.ReportReader;
import io.seawall.monitor.report.yaml.ReportWriter;
import io.seawall.monitor.status.Overview;
import io.seawall.monitor.status.StatusText;
import io.seawall.policy.Policy;
import io.seawall.policy.PolicyFile;
import io.seawall.policy.destination.Destination;
import io.seawall.policy.destination.Protocol;
import io.seawall.policy.yaml.PolicyReader;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class MetersTest {
  @Test
  void ephemeralPortsShareAMeterAndLeaveRoomForOtherDestinations() throws Exception {
    PolicyFile file =
        PolicyReader.parse("policies: [{name: a, match: {protocol: tcp, host: 'ftp:60000'}}]");
    Meters meters = new Meters(() -> 0);
    for (int port = 40_000; port < 50_000; port++) {
      dial(meters, Policy.UNMATCHED, "ftp", port);
    }
    dial(meters, Policy.UNMATCHED, "ftp", 25);
    for (int i = 0; i < 1000; i++) {
      dial(meters, Policy.UNMATCHED, "host" + i, 1099);
    }
    dial(meters, file.policies.get(0), "ftp", 60_000);
    meters.of(Policy.UNMATCHED, Destination.http("api", 80));
    Report report = new Report();
    meters.describe(report, file, List.of());
    Map<String, Long> connects =
        ReportReader.parse(ReportWriter.text(report)).traffic.stream()
            .collect(toMap(each -> each.destination, each -> each.count(Count.CONNECTS)));
    assertThat(connects)
        .containsEntry("tcp://ftp", 10_000L - ListedPorts.MOST_EPHEMERAL_OF_A_HOST)
        .containsKeys("tcp://ftp:40000", "tcp://ftp:25", "tcp://ftp:60000", "api:80")
        .hasSize(ListedPorts.MOST + 3);
    assertThat(connects.values().stream().mapToLong(count -> count).sum()).isEqualTo(11_002);
  }

  @Test
  void unmatchedCallsAreNoFindingOnceAPolicyCoversThem() throws Exception {
    Meters meters = new Meters(() -> 0);
    for (String host : List.of("covered", "partly", "partly", "left")) {
      meters.of(Policy.UNMATCHED, Destination.http(host, 80)).called(Role.CALL, 0);
    }
    dial(meters, Policy.UNMATCHED, "mail", 25);
    PolicyFile file =
        PolicyReader.parse(
            """
            policies:
              - {name: a, match: {host: covered}}
              - {name: b, match: {host: partly, path: /a}}
              - {name: c, match: {host: mail, protocol: tcp}}
            """);
    assertThat(unmatched(meters, file))
        .containsExactly("partly:80: 2", "covered:80: 1", "left:80: 1", "tcp://mail:25: 1");
    meters.reloaded(file);
    assertThat(unmatched(meters, file)).containsExactly("left:80: 1");
    meters.of(Policy.UNMATCHED, Destination.http("partly", 80)).called(Role.CALL, 0);
    assertThat(unmatched(meters, file)).containsExactly("partly:80: 1", "left:80: 1");
    meters.reloaded(PolicyReader.parse("policies: []"));
    assertThat(unmatched(meters, file)).hasSize(4);
  }

  private static List<String> unmatched(Meters meters, PolicyFile file) throws Exception {
    Report report = new Report();
    meters.describe(report, file, List.of());
    StringWriter status = new StringWriter();
    StatusText.print(
        new Overview(ReportReader.parse(ReportWriter.text(report))), new PrintWriter(status));
    return status
        .toString()
        .lines()
        .dropWhile(line -> !line.equals("Calls that matched no policy"))
        .skip(1)
        .takeWhile(line -> !line.isEmpty())
        .map(String::trim)
        .toList();
  }

  private static void dial(Meters meters, Policy policy, String host, int port) {
    meters.of(policy, Destination.of(Protocol.TCP, host, port)).called(Role.DIAL, 0);
  }

  @Test
  void manyDestinationsShareOneOverflowAndLoseNoCall() throws Exception {
    PolicyFile file = PolicyReader.parse("policies: [{name: all}]");
    Meters meters = new Meters(() -> 0);
    for (int i = 0; i < 20_000; i++) {
      Meter meter = meters.of(file.policies.get(0), Destination.http("host" + i, 80));
      meter.called(Role.CALL, 0);
      meter.ended(Role.CALL, Outcome.SUCCESS, 1000L * i, false);
    }
    Report report = new Report();
    meters.describe(report, file, List.of());
    Report read = ReportReader.parse(ReportWriter.text(report));
    assertThat(read.traffic).hasSize(Meters.MOST_METERS + 1);
    assertThat(read.traffic.stream().mapToLong(traffic -> traffic.count(Count.CALLS)).sum())
        .isEqualTo(20_000);
    assertThat(read.traffic.stream().mapToLong(traffic -> traffic.latency.count()).sum())
        .isEqualTo(20_000);
  }
}
