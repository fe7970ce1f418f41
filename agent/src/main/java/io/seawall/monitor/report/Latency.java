package io.seawall.monitor.report;

import java.util.Collections;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** How long attempts took: a count for each bucket, which is known by its longest time in µs. */
public final class Latency {
  private final NavigableMap<Long, Long> buckets = new TreeMap<>();

  /** A negative count takes attempts away, as far as there are any. */
  public void add(long micros, long count) {
    if (buckets.merge(micros, count, Long::sum) <= 0) {
      buckets.remove(micros);
    }
  }

  public void add(Latency other) {
    other.buckets.forEach(this::add);
  }

  public void subtract(Latency other) {
    other.buckets.forEach((micros, count) -> add(micros, -count));
  }

  public NavigableMap<Long, Long> buckets() {
    return Collections.unmodifiableNavigableMap(buckets);
  }

  public long count() {
    return countAbove(-1);
  }

  public long countAbove(long micros) {
    return buckets.tailMap(micros, false).values().stream().mapToLong(Long::longValue).sum();
  }

  /** The time within which this many of each thousand attempts ended; 0 if there were none. */
  public long perMille(int share) {
    long left = (long) Math.ceil(count() * (double) share / 1000);
    for (Map.Entry<Long, Long> bucket : buckets.entrySet()) {
      left -= bucket.getValue();
      if (left <= 0) {
        return bucket.getKey();
      }
    }
    return 0;
  }

  public long max() {
    return buckets.isEmpty() ? 0 : buckets.lastKey();
  }

  /** For people, such as {@code 0.42ms}, {@code 17ms} or {@code 2.5s}. */
  public static String format(long micros) {
    boolean seconds = micros >= 999_500;
    double value = micros / (seconds ? 1e6 : 1e3);
    String digits = value < 1 ? "%.2f" : value < 10 ? "%.1f" : "%.0f";
    return String.format(Locale.ROOT, digits, value) + (seconds ? "s" : "ms");
  }
}
