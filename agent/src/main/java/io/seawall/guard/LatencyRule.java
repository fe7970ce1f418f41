package io.seawall.guard;

/**
 * Allows twice the concurrency that the present throughput needs at the service's unloaded latency:
 * enough queue to keep it busy, and no more. A cut that does not bring latency down is taken back.
 */
final class LatencyRule {
  private static final double TOLERANCE = 2;
  private static final int WINDOWS_IN_BASELINE = 300;

  /** A service that is always full shows its unloaded latency only in a dip below its needs. */
  private static final double DIP = 0.6;

  private static final int FIRST_DIP = 4;
  private static final int WINDOWS_BETWEEN_DIPS = 50;

  /** The unloaded latency in nanoseconds; 0 until it is known. */
  private double baseline;

  private int calmWindows;
  private int fullWindows;
  private boolean dipping;
  private double lastConcurrency;
  private double lastLatency;

  boolean isSlow(long nanos) {
    return (double) nanos >= baseline;
  }

  /** The highest limit that this window allows. */
  double limitAfter(SampleWindow window, int limit) {
    boolean full = window.peak >= limit;
    double latency = window.latencyImplied();
    double kept = window.concurrency() / lastConcurrency;
    boolean eased = full && dipping && latency < 0.8 * baseline;
    // Under overload, latency falls in step with concurrency.
    boolean inVain =
        full && fullWindows > 0 && kept < DIP && latency / lastLatency > (1 + kept) / 2;
    if (baseline == 0) {
      baseline = window.latencySeen();
    } else if (eased || inVain) {
      baseline = latency;
    }
    fullWindows = full ? fullWindows + 1 : 0;
    lastConcurrency = window.concurrency();
    lastLatency = latency;

    double needed = window.callsPerNano() * baseline;
    // The rest is room for the chance variation of a small number.
    double allowed = TOLERANCE * needed + 3 * Math.sqrt(needed) + AutoLimit.LOWEST;
    dipping = full && !inVain && (eased || fullWindows % WINDOWS_BETWEEN_DIPS == FIRST_DIP);
    if (dipping) {
      return DIP * Math.min(needed, limit);
    }
    boolean crowded = window.concurrency() > allowed;
    if (crowded && window.latencySeen() > TOLERANCE * baseline) {
      return allowed;
    }
    if (full) {
      return Math.max(limit, allowed);
    }
    if (!crowded) {
      calmWindows = Math.min(calmWindows + 1, WINDOWS_IN_BASELINE);
      baseline += (window.latencySeen() - baseline) / calmWindows;
    }
    return Double.POSITIVE_INFINITY;
  }
}
