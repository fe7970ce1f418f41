package io.seawall.monitor.report.yaml;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.guard.Count;
import io.seawall.monitor.report.Latency;
import io.seawall.monitor.report.Report;
import io.seawall.monitor.report.Traffic;
import io.seawall.monitor.report.WaitingCalls;
import java.io.IOException;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SummariesTest {
  private final Summaries summaries = new Summaries();
  private final Latency lifetime = new Latency();

  @Test
  void anHourOfFastCallsHidesNoSlowdown() throws IOException {
    int second = 0;
    for (; second < 3600; second += 5) {
      lifetime.add(1_000, 100);
      assertThat(latencyAt(second).count()).isBetween(Math.min(100 + 20L * second, 1200), 2400L);
    }
    for (; second <= 3660; second += 5) {
      lifetime.add(90_000, 100);
      latencyAt(second);
    }
    assertThat(latencyAt(second).perMille(500)).isEqualTo(90_000);
  }

  @Test
  void aFleetThatAReloadBringsLeavesOutTheDaysBefore() throws IOException {
    lifetime.add(1_000, 1_000_000);
    latencyAt(200_000);
    lifetime.add(90_000, 7);
    assertThat(latencyAt(200_005).buckets()).isEqualTo(Map.of(90_000L, 7L));
  }

  @Test
  void aFullReportIsCutToItsBusiestAndTroubledDestinations() throws IOException {
    Report report = reportAt(0);
    for (int i = 0; i < 500; i++) {
      Traffic traffic = new Traffic();
      traffic.destination = "\u5bb6".repeat(200) + i;
      traffic.breaker = i == 0 ? "open" : "closed";
      traffic.counts.put(Count.CALLS, 2L);
      for (int bucket = 1; bucket < 100; bucket++) {
        traffic.latency.add(1000L * bucket, i);
      }
      report.traffic.add(traffic);
      report.unusedPolicies.add("policy-" + i);
    }
    String text = summaries.of(report, 0);
    Report read = ReportReader.parse(text);
    assertThat(text.getBytes(UTF_8).length).isBetween(16_000, Summaries.MOST_BYTES);
    assertThat(read.traffic.get(0).breaker).isEqualTo("open");
    assertThat(read.traffic.get(1).destination).endsWith("499");
    assertThat(read.destinationsLeftOut).isEqualTo(500 - (read.traffic.size() - 1));
    assertThat(read.traffic.stream().mapToLong(Traffic::uses).sum()).isEqualTo(1000);
  }

  @Test
  void itNamesNoThreadClassOrSetting() throws IOException {
    Report report = reportAt(0);
    report.keptSettings.add("marker");
    WaitingCalls waiting = new WaitingCalls();
    waiting.threads.add("marker");
    report.waiting.add(waiting);
    Traffic traffic = new Traffic();
    traffic.caller("marker").samples = 1;
    traffic.connectLatency.add(5, 5);
    report.traffic.add(traffic);
    assertThat(summaries.of(report, 0)).doesNotContain("marker", "latency", "left-out");
  }

  private Latency latencyAt(int second) throws IOException {
    Report report = reportAt(second);
    report.traffic.add(new Traffic());
    report.traffic.get(0).latency.add(lifetime);
    return ReportReader.parse(summaries.of(report, SECONDS.toNanos(second))).traffic.get(0).latency;
  }

  private static Report reportAt(int second) {
    Report report = new Report();
    report.since = Instant.EPOCH.toString();
    report.written = Instant.ofEpochSecond(second).toString();
    return report;
  }
}
