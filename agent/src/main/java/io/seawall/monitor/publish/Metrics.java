package io.seawall.monitor.publish;

import io.prometheus.metrics.model.snapshots.ClassicHistogramBuckets;
import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.CounterSnapshot.CounterDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot.GaugeDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.HistogramSnapshot;
import io.prometheus.metrics.model.snapshots.HistogramSnapshot.HistogramDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import io.seawall.guard.BreakerState;
import io.seawall.guard.Count;
import io.seawall.monitor.report.Gauge;
import io.seawall.monitor.report.Latency;
import io.seawall.monitor.report.Report;
import io.seawall.monitor.report.Traffic;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToLongFunction;

/** A report as Prometheus metrics. A test holds docs/monitoring.md to their names. */
final class Metrics {
  private static final double[] BOUNDS = {
    0.001, 0.005, 0.025, 0.1, 0.25, 1, 2.5, 10, 60, Double.POSITIVE_INFINITY
  };

  private final MetricSnapshots.Builder all = MetricSnapshots.builder();
  private final Map<Labels, Traffic> series = new LinkedHashMap<>();

  private Metrics() {}

  static MetricSnapshots of(Report report) {
    Metrics metrics = new Metrics();
    metrics.addAgent(report);
    report.traffic.forEach(traffic -> metrics.series.putIfAbsent(labelsOf(traffic), traffic));
    metrics.addTraffic();
    return metrics.all.build();
  }

  private void addAgent(Report report) {
    Labels info =
        Labels.of("checksum", report.checksum, "mode", report.mode, "version", report.agentVersion);
    gauge("policy_info", "The policy file in force, by its SHA-256.", one(info, 1));
    gauge(
        "policy_file_valid",
        "1 if the policy file on disk is valid, 0 if a restart would fail on it.",
        one(Labels.EMPTY, report.fileIsValid ? 1 : 0));
    counter("reloads", "Policy files that were reloaded.", one(Labels.EMPTY, report.reloads));
    counter(
        "failed_reloads",
        "Policy files that were refused as invalid.",
        one(Labels.EMPTY, report.failedReloads));
    gauge(
        "gaps",
        "Clients and classes that the log names as not protected.",
        one(Labels.EMPTY, report.unprotected.size()));
    if (!report.fleetName.isEmpty()) {
      Labels fleet = Labels.of("fleet", report.fleetName);
      gauge(
          "fleet_connected",
          "1 while this JVM reaches the fleet's Redis, else 0.",
          one(fleet, report.fleetConnected ? 1 : 0));
      gauge(
          "fleet_replicas",
          "The replicas that Redis last counted.",
          one(fleet, report.fleetReplicas));
    }
  }

  private void addTraffic() {
    for (Count count : Count.values()) {
      counter(count.key().replace('-', '_'), count.meaning, each(traffic -> traffic.count(count)));
    }
    for (Gauge gauge : Gauge.values()) {
      if (gauge.kind != Gauge.Kind.PEAK) {
        Map<Labels, Long> values = each(traffic -> traffic.gauge(gauge));
        values.values().removeIf(value -> !gauge.isSet(value));
        gauge(gauge.name().toLowerCase(Locale.ROOT), gauge.meaning, values);
      }
    }
    gauge("breaker_state", "1 for the state that the breaker is in, else 0.", breakerStates());
    HistogramSnapshot.Builder latency =
        HistogramSnapshot.builder()
            .name("seawall_latency_seconds")
            .help("How long the tries that succeeded kept the application waiting.");
    series.forEach(
        (labels, traffic) ->
            latency.dataPoint(
                HistogramDataPointSnapshot.builder()
                    .labels(labels)
                    .classicHistogramBuckets(buckets(traffic.latency))
                    .sum(traffic.latencySumMicros / 1e6)
                    .build()));
    all.metricSnapshot(latency.build());
  }

  private Map<Labels, Long> breakerStates() {
    Map<Labels, Long> states = new LinkedHashMap<>();
    series.forEach(
        (labels, traffic) -> {
          for (BreakerState state : BreakerState.values()) {
            if (!traffic.breaker.isEmpty()) {
              states.put(
                  labels.add("state", state.word()), traffic.breaker.equals(state.word()) ? 1L : 0);
            }
          }
        });
    return states;
  }

  private static ClassicHistogramBuckets buckets(Latency latency) {
    long[] counts = new long[BOUNDS.length];
    long above = latency.count();
    for (int i = 0; i < BOUNDS.length; i++) {
      counts[i] = above - latency.countAbove((long) (BOUNDS[i] * 1e6));
      above -= counts[i];
    }
    return ClassicHistogramBuckets.of(BOUNDS, counts);
  }

  private static Labels labelsOf(Traffic traffic) {
    return Labels.builder()
        .label("policy", traffic.policy)
        .label("mode", traffic.mode)
        .label("protocol", traffic.protocol)
        .label("destination", traffic.destination)
        .build();
  }

  private static Map<Labels, Long> one(Labels labels, long value) {
    return Collections.singletonMap(labels, value);
  }

  private Map<Labels, Long> each(ToLongFunction<Traffic> value) {
    Map<Labels, Long> values = new LinkedHashMap<>();
    series.forEach((labels, traffic) -> values.put(labels, value.applyAsLong(traffic)));
    return values;
  }

  private void counter(String name, String help, Map<Labels, Long> values) {
    CounterSnapshot.Builder metric = CounterSnapshot.builder().name("seawall_" + name).help(help);
    values.forEach(
        (labels, value) ->
            metric.dataPoint(
                CounterDataPointSnapshot.builder().labels(labels).value((double) value).build()));
    all.metricSnapshot(metric.build());
  }

  private void gauge(String name, String help, Map<Labels, Long> values) {
    GaugeSnapshot.Builder metric = GaugeSnapshot.builder().name("seawall_" + name).help(help);
    values.forEach(
        (labels, value) ->
            metric.dataPoint(
                GaugeDataPointSnapshot.builder().labels(labels).value((double) value).build()));
    all.metricSnapshot(metric.build());
  }
}
