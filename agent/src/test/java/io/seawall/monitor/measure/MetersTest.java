package io.seawall.monitor.measure;

import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.guard.Count;
import io.seawall.guard.Meter;
import io.seawall.guard.Outcome;
import io.seawall.guard.Role;
import io.seawall.monitor.report.Report;
import io.seawall.monitor.report.yaml.ReportReader;
import io.seawall.monitor.report.yaml.ReportWriter;
import io.seawall.policy.PolicyFile;
import io.seawall.policy.destination.Destination;
import io.seawall.policy.yaml.PolicyReader;
import java.util.List;
import org.junit.jupiter.api.Test;

class MetersTest {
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
