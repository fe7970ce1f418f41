package io.seawall.monitor.report.yaml;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MINUTES;

import io.seawall.guard.BreakerState;
import io.seawall.monitor.report.Latency;
import io.seawall.monitor.report.Report;
import io.seawall.monitor.report.Traffic;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Makes one JVM's summaries for the view of its fleet. A summary is a report of bounded size, whose
 * latency is that of the last one to two minutes, since days of calls would hide a fresh slowdown.
 */
public final class Summaries {
  public static final int MOST_BYTES = 32 * 1024;

  private static final int MOST_ITEMS = 100;
  private static final long STEP_NANOS = MINUTES.toNanos(1);

  /** Each destination's latency as it was at the start of the last step, and of this one. */
  private Map<List<String>, Latency> older = Collections.emptyMap();

  private Map<List<String>, Latency> newer = Collections.emptyMap();
  private long stepStart;
  private boolean hasBegun;

  /** Uses up the report. */
  public String of(Report report, long nanos) throws IOException {
    keepRecentLatency(report, nanos);
    report.reportFile = "";
    report.keptSettings.clear();
    report.callPolicies.clear();
    report.waiting.clear();
    for (Traffic traffic : report.traffic) {
      traffic.hosts.clear();
      traffic.database = "";
      traffic.connectLatency.subtract(traffic.connectLatency);
      traffic.breakerHistory.clear();
      traffic.callers.clear();
    }
    List<Traffic> all = new ArrayList<>(report.traffic);
    all.sort(
        Comparator.comparing(Summaries::isClosed)
            .thenComparingLong(traffic -> -traffic.latency.count())
            .thenComparingLong(traffic -> -traffic.uses()));
    for (int items = MOST_ITEMS; ; items = items * 3 / 4) {
      cut(report, all, items);
      String text = ReportWriter.text(report);
      if (items == 0 || text.getBytes(UTF_8).length <= MOST_BYTES) {
        return text;
      }
    }
  }

  private void keepRecentLatency(Report report, long nanos) {
    if (!hasBegun) {
      hasBegun = true;
      stepStart = nanos;
      Duration measured =
          Duration.between(Instant.parse(report.since), Instant.parse(report.written));
      if (measured.toNanos() > STEP_NANOS) {
        // A reload has brought the fleet to a JVM that was measuring already.
        older = newer = latencyOf(report);
      }
    } else if (nanos - stepStart >= STEP_NANOS) {
      stepStart = nanos;
      older = newer;
      newer = latencyOf(report);
    }
    for (Traffic traffic : report.traffic) {
      traffic.latency.subtract(older.getOrDefault(traffic.key(), new Latency()));
    }
  }

  private static Map<List<String>, Latency> latencyOf(Report report) {
    Map<List<String>, Latency> copies = new HashMap<>();
    for (Traffic traffic : report.traffic) {
      copies.computeIfAbsent(traffic.key(), key -> new Latency()).add(traffic.latency);
    }
    return copies;
  }

  private static boolean isClosed(Traffic traffic) {
    return traffic.breaker.isEmpty() || traffic.breaker.equals(BreakerState.CLOSED.word());
  }

  private static void cut(Report report, List<Traffic> all, int items) {
    int kept = Math.min(items, all.size());
    report.traffic.clear();
    report.traffic.addAll(all.subList(0, kept));
    report.destinationsLeftOut = (long) all.size() - kept;
    if (kept < all.size()) {
      Traffic others = Traffic.overflow();
      all.subList(kept, all.size()).forEach(others::addCounts);
      report.traffic.add(others);
    }
    keepFirst(items, report.unprotected);
    keepFirst(items, report.unusedPolicies);
  }

  private static void keepFirst(int items, List<String> list) {
    list.subList(Math.min(items, list.size()), list.size()).clear();
  }
}
