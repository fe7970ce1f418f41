package io.seawall.guard;

import io.seawall.policy.BreakerSettings;
import io.seawall.policy.Durations;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** Counts outcomes in a sliding window while a breaker is closed, and opens it. */
final class ClosedPhase implements Ticket {
  static final int BUCKETS = 10;

  private final Breaker breaker;
  private final BreakerSettings settings;
  private final long bucketNanos;
  private final long[] calls = new long[BUCKETS];
  private final long[] failures = new long[BUCKETS];
  private int bucket;
  private volatile long bucketEnd;
  private int failuresInARow;

  /** While no failure is in view a success can open nothing, so it is counted without the lock. */
  private volatile boolean troubled;

  private final LongAdder quietSuccesses = new LongAdder();
  private long quietSuccessesFiled;

  ClosedPhase(Breaker breaker, BreakerSettings settings, long now) {
    this.breaker = breaker;
    this.settings = settings;
    bucketNanos = Math.max(1, settings.windowNanos / BUCKETS);
    bucketEnd = now + bucketNanos;
  }

  @Override
  public void record(Outcome outcome, long now) {
    if (outcome == Outcome.IGNORED) {
      return;
    }
    if (outcome != Outcome.FAILURE && !troubled && now - bucketEnd < 0) {
      quietSuccesses.increment();
      return;
    }
    String reason = count(outcome == Outcome.FAILURE, now);
    if (reason != null) {
      breaker.open(this, reason, now);
    }
  }

  /** Returns the reason to open, if there is one. */
  private synchronized @Nullable String count(boolean failed, long now) {
    slideTo(now);
    calls[bucket]++;
    failures[bucket] += failed ? 1 : 0;
    failuresInARow = failed ? failuresInARow + 1 : 0;
    long allCalls = 0;
    long allFailures = 0;
    for (int i = 0; i < BUCKETS; i++) {
      allCalls += calls[i];
      allFailures += failures[i];
    }
    troubled = allFailures > 0;
    if (failed && failuresInARow >= settings.consecutiveFailures) {
      return failuresInARow + " calls in a row failed";
    }
    if (troubled
        && allCalls >= settings.minCalls
        && (double) allFailures / allCalls >= settings.failureRate) {
      String window = Durations.format(settings.windowNanos);
      return allFailures + " of " + allCalls + " calls failed within " + window;
    }
    return null;
  }

  private void slideTo(long now) {
    long quiet = quietSuccesses.sum();
    calls[bucket] += quiet - quietSuccessesFiled;
    quietSuccessesFiled = quiet;
    long end = bucketEnd;
    if (now - end < 0) {
      return;
    }
    long steps = (now - end) / bucketNanos + 1;
    for (long step = Math.min(steps, BUCKETS); step > 0; step--) {
      bucket = (bucket + 1) % BUCKETS;
      calls[bucket] = 0;
      failures[bucket] = 0;
    }
    bucketEnd = end + steps * bucketNanos;
  }
}
