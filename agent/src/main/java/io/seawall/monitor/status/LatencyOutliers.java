package io.seawall.monitor.status;

import io.seawall.monitor.report.Latency;
import io.seawall.monitor.report.Traffic;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;

/**
 * The replicas whose latency for one destination is far from the middle replica's, at one
 * percentile. Chance moves a percentile, by a lot where calls are few or of two kinds, so each is
 * taken as a range, and the ranges must be far apart.
 */
final class LatencyOutliers {
  private static final int FEWEST_CALLS = 20;
  private static final int STANDARD_ERRORS = 3;
  private static final int LEAST_FACTOR = 2;
  private static final long LEAST_GAP_MICROS = 5_000;

  /** The slowest first. */
  final List<Replica> slower = new ArrayList<>();

  final List<Replica> faster = new ArrayList<>();

  private final Map<Replica, Range> ranges = new LinkedHashMap<>();

  LatencyOutliers(Map<Replica, Traffic> parts, int perMille) {
    parts.forEach(
        (replica, part) -> {
          long calls = part.latency.count();
          double margin =
              Math.ceil(STANDARD_ERRORS * Math.sqrt(perMille * (1000.0 - perMille) / calls));
          if (calls >= FEWEST_CALLS && perMille + margin < 1000) {
            ranges.put(replica, new Range(part.latency, perMille, (int) margin));
          }
        });
    long usualLeast = middle(range -> range.least);
    long usualMost = middle(range -> range.most);
    List<Map.Entry<Replica, Range>> sorted = new ArrayList<>(ranges.entrySet());
    sorted.sort(Comparator.comparingLong(each -> -each.getValue().value));
    for (Map.Entry<Replica, Range> each : sorted) {
      if (isFarAbove(each.getValue().least, usualMost)) {
        slower.add(each.getKey());
      } else if (isFarAbove(usualLeast, each.getValue().most)) {
        faster.add(each.getKey());
      }
    }
  }

  String usual() {
    return Latency.format(middle(range -> range.value));
  }

  /** Such as {@code 80ms}, or {@code 80ms to 1.2s}. */
  String timesOf(Collection<Replica> replicas) {
    long[] times =
        ranges.entrySet().stream()
            .filter(each -> replicas.contains(each.getKey()))
            .mapToLong(each -> each.getValue().value)
            .sorted()
            .toArray();
    String least = Latency.format(times[0]);
    String most = Latency.format(times[times.length - 1]);
    return least.equals(most) ? least : least + " to " + most;
  }

  /** Of two in the middle the faster, so that of two replicas the slower stands out. */
  private long middle(ToLongFunction<Range> figure) {
    long[] sorted = ranges.values().stream().mapToLong(figure).sorted().toArray();
    return sorted.length == 0 ? 0 : sorted[(sorted.length - 1) / 2];
  }

  private static boolean isFarAbove(long micros, long other) {
    return micros >= LEAST_FACTOR * other && micros - other >= LEAST_GAP_MICROS;
  }

  private static final class Range {
    final long least;
    final long value;
    final long most;

    Range(Latency latency, int perMille, int margin) {
      least = latency.perMille(perMille - margin);
      value = latency.perMille(perMille);
      most = latency.perMille(perMille + margin);
    }
  }
}
