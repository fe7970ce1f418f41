package io.seawall.guard;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import org.jspecify.annotations.Nullable;

/**
 * Finds a bulkhead's limit. Losses, such as timeouts, lower it whatever the latency does, so that
 * steady timeouts are never taken for normal. Otherwise it grows to three times the concurrency in
 * use, unless the {@link LatencyRule} allows less.
 */
final class AutoLimit {
  static final int INITIAL = 100;
  static final int LOWEST = 4;
  private static final int HIGHEST = 1_000_000;

  private static final double TOLERATED_LOSS = 0.1;
  private static final int SAMPLES = 20;
  private static final long SHORTEST_WINDOW = MILLISECONDS.toNanos(100);

  /** After this long a quarter of the samples will do, so that a trickle can move the limit. */
  private static final long LONG_WINDOW = SECONDS.toNanos(2);

  private final @Nullable LatencyRule latencyRule;
  private int limit = INITIAL;
  private long lastCut;

  /** Null after a cut, until a call that began under the new limit has ended. */
  private @Nullable SampleWindow window;

  AutoLimit(boolean followsLatency, long now) {
    latencyRule = followsLatency ? new LatencyRule() : null;
    lastCut = now;
  }

  /** Takes note of one call, and returns the limit from now on. */
  synchronized int sample(long start, long now, boolean failed, int inUse) {
    boolean beganAfterCut = start - lastCut >= 0;
    SampleWindow current = window;
    if (current == null) {
      window = beganAfterCut ? new SampleWindow(now) : null;
      return limit;
    }
    current.add(now, inUse);
    if (!failed) {
      current.succeeded(now - start);
    } else if (beganAfterCut && (latencyRule == null || latencyRule.isSlow(now - start))) {
      current.lost();
    }
    if (current.samples >= (current.nanos() < LONG_WINDOW ? SAMPLES : SAMPLES / 4)
        && current.nanos() >= Math.max(SHORTEST_WINDOW, (long) (2 * current.latencySeen()))) {
      int next = (int) Math.max(1, Math.min(HIGHEST, Math.ceil(limitAfter(current))));
      lastCut = next < limit ? now : lastCut;
      window = next < limit ? null : new SampleWindow(now);
      limit = next;
    }
    return limit;
  }

  private double limitAfter(SampleWindow ended) {
    double loss = (double) ended.losses / ended.samples;
    if (loss > TOLERATED_LOSS && ended.losses > 2) {
      return Math.max(LOWEST, Math.min(limit, ended.peak) * Math.max(0.5, 1 - loss));
    }
    double roomy = Math.max(limit, Math.min(2.0 * limit, Math.max(INITIAL, 3.0 * ended.peak)));
    if (latencyRule != null) {
      return ended.hasSuccesses() ? Math.min(roomy, latencyRule.limitAfter(ended, limit)) : limit;
    }
    // With only losses to go by, a limit that is in full use is raised with care.
    return ended.peak >= limit ? limit + Math.sqrt(limit) : roomy;
  }
}
