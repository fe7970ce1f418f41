package io.seawall.monitor.report;

import io.seawall.guard.BreakerState;
import io.seawall.guard.Count;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One destination's last ten minutes, step by step. The last step is under way. */
public final class Timeline {
  public static final int STEPS = 60;
  public static final int STEP_SECONDS = 10;

  public final int[] calls;
  public final int[] failures;
  public final int[] refusals;

  /** Of the successful attempts, or 0 for none. */
  public final int[] medianMicros;

  public final int[] p99Micros;

  /** The worst state in the step, or null for no breaker. */
  public final @Nullable BreakerState[] breaker;

  // The totals when the last step began.
  private final Map<Count, Long> countsBefore = new EnumMap<>(Count.class);
  private Latency latencyBefore = new Latency();

  Timeline(Traffic start) {
    calls = new int[STEPS];
    failures = new int[STEPS];
    refusals = new int[STEPS];
    medianMicros = new int[STEPS];
    p99Micros = new int[STEPS];
    breaker = new BreakerState[STEPS];
    beginStepAt(start);
  }

  private Timeline(Timeline original) {
    calls = original.calls.clone();
    failures = original.failures.clone();
    refusals = original.refusals.clone();
    medianMicros = original.medianMicros.clone();
    p99Micros = original.p99Micros.clone();
    breaker = original.breaker.clone();
  }

  /** To be drawn, and not continued. */
  Timeline copy() {
    return new Timeline(this);
  }

  /** Fills the last step with all that has happened since it began. */
  void record(Traffic now) {
    int last = STEPS - 1;
    calls[last] = capped(rise(now, Count.CALLS));
    failures[last] = capped(rise(now, Count.FAILURES));
    refusals[last] =
        capped(
            rise(now, Count.BREAKER_REFUSALS)
                + rise(now, Count.BULKHEAD_REFUSALS)
                + rise(now, Count.RATE_LIMIT_REFUSALS));
    Latency recent = new Latency();
    recent.add(now.latency);
    recent.subtract(latencyBefore);
    medianMicros[last] = capped(recent.perMille(500));
    p99Micros[last] = capped(recent.perMille(990));
    // It may have opened and closed again between two looks.
    boolean wasOpen =
        breaker[last] == BreakerState.OPEN
            || rise(now, Count.BREAKER_OPENINGS) > 0
            || rise(now, Count.BREAKER_REFUSALS) > 0;
    breaker[last] = wasOpen ? BreakerState.OPEN : stateOf(now);
  }

  void advance(int steps, Traffic now) {
    for (int[] series : new int[][] {calls, failures, refusals, medianMicros, p99Micros}) {
      System.arraycopy(series, steps, series, 0, STEPS - steps);
      Arrays.fill(series, STEPS - steps, STEPS, 0);
    }
    System.arraycopy(breaker, steps, breaker, 0, STEPS - steps);
    Arrays.fill(breaker, STEPS - steps, STEPS, stateOf(now));
    beginStepAt(now);
  }

  private void beginStepAt(Traffic now) {
    countsBefore.putAll(now.counts);
    latencyBefore = new Latency();
    latencyBefore.add(now.latency);
  }

  private long rise(Traffic now, Count count) {
    return now.count(count) - countsBefore.getOrDefault(count, 0L);
  }

  private static @Nullable BreakerState stateOf(Traffic traffic) {
    for (BreakerState state : BreakerState.values()) {
      if (state.word().equals(traffic.breaker)) {
        return state;
      }
    }
    return null;
  }

  private static int capped(long value) {
    return (int) Math.min(value, Integer.MAX_VALUE);
  }
}
