package io.seawall.guard;

/** What an automatic limit has seen since it was last set. */
final class SampleWindow {
  int samples;
  int losses;
  int peak;

  private final long start;
  private long end;
  private int successes;
  private double latencySum;

  /** Concurrency, integrated over time. */
  private double callNanos;

  SampleWindow(long start) {
    this.start = start;
    end = start;
  }

  void add(long now, int inUse) {
    samples++;
    peak = Math.max(peak, inUse);
    if (now - end > 0) {
      callNanos += (double) inUse * (double) (now - end);
      end = now;
    }
  }

  void succeeded(long latencyNanos) {
    successes++;
    latencySum += (double) latencyNanos;
  }

  void lost() {
    losses++;
  }

  boolean hasSuccesses() {
    return successes > 0;
  }

  long nanos() {
    return end - start;
  }

  double concurrency() {
    return callNanos / (double) nanos();
  }

  double callsPerNano() {
    return samples / (double) nanos();
  }

  /** The mean of the calls that ended. It lags behind a growing queue. */
  double latencySeen() {
    return latencySum / Math.max(1, successes);
  }

  /** The latency by Little's law. It shows a growing queue at once, but also a harmless burst. */
  double latencyImplied() {
    return callNanos / samples;
  }
}
