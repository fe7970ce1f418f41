package io.seawall.monitor.measure;

import static java.util.concurrent.TimeUnit.HOURS;

import io.seawall.monitor.report.Latency;
import org.HdrHistogram.AtomicHistogram;

/** Records durations from any thread, in a fixed 4 KB, each rounded up by at most 7%. */
final class Times {
  private static final long LONGEST_MICROS = HOURS.toMicros(1);

  private final AtomicHistogram histogram = new AtomicHistogram(LONGEST_MICROS, 1);

  void record(long micros) {
    histogram.recordValue(bounded(micros));
  }

  /** The longest time in this one's bucket. */
  long bucketOf(long micros) {
    return histogram.highestEquivalentValue(bounded(micros));
  }

  void addTo(Latency latency) {
    // HdrHistogram's own iterators throw if a value is recorded meanwhile.
    for (long micros = 0; micros <= LONGEST_MICROS; micros = bucketOf(micros) + 1) {
      latency.add(bucketOf(micros), histogram.getCountAtValue(micros));
    }
  }

  private static long bounded(long micros) {
    return Math.max(0, Math.min(micros, LONGEST_MICROS));
  }
}
