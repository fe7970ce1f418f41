package io.seawall.monitor.publish;

import static org.assertj.core.api.Assertions.assertThat;

import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import io.seawall.guard.Count;
import io.seawall.monitor.report.Gauge;
import io.seawall.monitor.report.Report;
import io.seawall.monitor.report.Traffic;
import io.seawall.monitor.report.yaml.ReportReader;
import io.seawall.monitor.report.yaml.ReportWriter;
import io.seawall.monitor.status.Overview;
import io.seawall.monitor.status.StatusText;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.management.ManagementFactory;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.management.MBeanAttributeInfo;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import org.junit.jupiter.api.Test;

/** Every output follows the tables of counts and gauges. Each has a value of its own here. */
class OutputsTest {
  private final Report report = new Report();
  private final Traffic traffic = new Traffic();

  OutputsTest() {
    traffic.destination = "a:1";
    traffic.policy = "outputs";
    traffic.mode = "enforce";
    long value = 100;
    for (Count count : Count.values()) {
      traffic.counts.put(count, value++);
    }
    for (Gauge gauge : Gauge.values()) {
      traffic.gauges.put(gauge, value++);
    }
    report.traffic.add(traffic);
  }

  @Test
  void theReportKeepsEachValue() throws Exception {
    Traffic read = ReportReader.parse(ReportWriter.text(report)).traffic.get(0);
    assertThat(read.counts).isEqualTo(traffic.counts);
    assertThat(read.gauges).isEqualTo(traffic.gauges);
  }

  @Test
  void theMetricsShowAllButAPeakAndALimitThatIsNotSet() {
    assertThat(metrics())
        .containsEntry("seawall_retries_suppressed", traffic.count(Count.RETRIES_SUPPRESSED))
        .containsEntry("seawall_waiting_calls", traffic.gauge(Gauge.WAITING_CALLS))
        .containsEntry("seawall_concurrency_limit", traffic.gauge(Gauge.CONCURRENCY_LIMIT))
        .doesNotContainKey("seawall_peak_concurrency");
    assertThat(metrics().values()).containsAll(traffic.counts.values());
    traffic.gauges.clear();
    assertThat(metrics())
        .containsEntry("seawall_waiting_calls", 0L)
        .doesNotContainKey("seawall_concurrency_limit");
  }

  @Test
  void theMBeanShowsEachValue() throws Exception {
    MBeanServer server = ManagementFactory.getPlatformMBeanServer();
    ObjectName name =
        new ObjectName("io.seawall:type=Destination,policy=\"outputs\",mode=enforce,name=\"a:1\"");
    Map<String, Object> attributes = new HashMap<>();
    MBeans beans = new MBeans();
    beans.show(report);
    try {
      for (MBeanAttributeInfo attribute : server.getMBeanInfo(name).getAttributes()) {
        attributes.put(attribute.getName(), server.getAttribute(name, attribute.getName()));
      }
    } finally {
      beans.withdraw();
    }
    assertThat(attributes)
        .containsEntry("RateLimitRefusals", traffic.count(Count.RATE_LIMIT_REFUSALS))
        .containsEntry("WaitingCalls", traffic.gauge(Gauge.WAITING_CALLS))
        .containsEntry("PeakConcurrency", traffic.gauge(Gauge.PEAK_CONCURRENCY))
        .containsEntry("ConcurrencyLimit", traffic.gauge(Gauge.CONCURRENCY_LIMIT));
    assertThat(attributes.values())
        .containsAll(traffic.counts.values())
        .containsAll(traffic.gauges.values());
  }

  @Test
  void statusAddsUpTheRefusalsAndPutsTheLimitBesideThePeak() {
    traffic.counts.putAll(
        Map.of(
            Count.CALLS,
            1000L,
            Count.FAILURES,
            2L,
            Count.TIMEOUTS,
            3L,
            Count.RETRIES,
            4L,
            Count.BREAKER_REFUSALS,
            10L,
            Count.BULKHEAD_REFUSALS,
            20L,
            Count.RATE_LIMIT_REFUSALS,
            40L));
    traffic.gauges.putAll(Map.of(Gauge.PEAK_CONCURRENCY, 7L, Gauge.CONCURRENCY_LIMIT, 50L));
    assertThat(statusWords())
        .containsSubsequence("Calls", "Failed", "Timeouts", "Retries", "Refused", "Peak", "p50")
        .containsSubsequence("1,000", "2", "3", "4", "70", "7/50");
    traffic.gauges.remove(Gauge.CONCURRENCY_LIMIT);
    assertThat(statusWords()).containsSubsequence("70", "7");
  }

  @Test
  void theFleetIsShownOnlyWhereThereIsOne() throws Exception {
    assertThat(metrics()).doesNotContainKeys("seawall_fleet_connected", "seawall_fleet_replicas");
    assertThat(statusWords()).doesNotContain("Fleet");
    report.fleetName = "checkout";
    report.fleetReplicas = 5;
    assertThat(metrics()).containsEntry("seawall_fleet_connected", 0L);
    assertThat(statusWords()).containsSequence("does", "not", "reach", "Redis,");
    report.fleetConnected = true;
    assertThat(metrics())
        .containsEntry("seawall_fleet_connected", 1L)
        .containsEntry("seawall_fleet_replicas", 5L);
    assertThat(statusWords()).containsSubsequence("Fleet", "checkout:", "reaches", "5.");
  }

  @Test
  void theReportKeepsItsWriterAndItsFleet() throws Exception {
    report.host = "123";
    report.writersPid = 7;
    report.jvmId = "00000000000001e5";
    report.fleetName = "checkout";
    report.fleetConnected = true;
    report.fleetReplicas = 5;
    assertThat(ReportReader.parse(ReportWriter.text(report)))
        .usingRecursiveComparison()
        .isEqualTo(report);
  }

  private List<String> statusWords() {
    StringWriter status = new StringWriter();
    StatusText.print(new Overview(report), new PrintWriter(status));
    return List.of(status.toString().split("\\s+", -1));
  }

  private Map<String, Long> metrics() {
    Map<String, Long> values = new HashMap<>();
    for (MetricSnapshot metric : Metrics.of(report)) {
      String name = metric.getMetadata().getName();
      if (metric instanceof CounterSnapshot counter) {
        counter.getDataPoints().forEach(point -> values.put(name, (long) point.getValue()));
      } else if (metric instanceof GaugeSnapshot gauge) {
        gauge.getDataPoints().forEach(point -> values.put(name, (long) point.getValue()));
      }
    }
    return values;
  }
}
