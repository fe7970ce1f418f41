package io.seawall.guard;

import io.seawall.policy.Durations;
import io.seawall.policy.settings.BreakerSettings;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** Counts outcomes in a sliding window while a breaker is closed, and opens it. */
final class ClosedPhase implements BreakerPermit {
  static final int BUCKETS = 10;

  private final Breaker breaker;
  private final BreakerSettings settings;
  private final long bucketNanos;
  private final long[] calls = new long[BUCKETS];
  private final long[] failures = new long[BUCKETS];
  private int bucket;
  private volatile long bucketEnd;
  private int failuresInARow;

  /** The failures in a row before the latest good headers. They count again if that body fails. */
  private int interruptedRun;

  /**
   * The bodies that have failed since the last whole one. Good headers do not reset this, or
   * overlapping calls would hide a server that always breaks off its bodies.
   */
  private int failedBodies;

  private final BreakerPermit afterHeaders = new AfterHeaders();

  /** While no failure is in view a success can open nothing, so it is counted without the lock. */
  private volatile boolean hasRecentFailures;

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
    if (outcome == Outcome.FAILURE) {
      count(Event.FAILURE, now);
    } else if (outcome != Outcome.IGNORED) {
      countGood(Event.SUCCESS, now);
    }
  }

  @Override
  public BreakerPermit answered(long now) {
    countGood(Event.GOOD_HEADERS, now);
    return afterHeaders;
  }

  @Override
  public boolean recordQuietSuccess(long roughlyNow) {
    boolean quiet = !hasRecentFailures && roughlyNow - bucketEnd < 0;
    if (quiet) {
      quietSuccesses.increment();
    }
    return quiet;
  }

  private void countGood(Event event, long now) {
    if (!recordQuietSuccess(now)) {
      count(event, now);
    }
  }

  private void count(Event event, long now) {
    String reason = reasonToOpenAfter(event, now);
    if (reason != null) {
      breaker.open(this, reason, now);
    }
  }

  private synchronized @Nullable String reasonToOpenAfter(Event event, long now) {
    boolean failed = event == Event.FAILURE || event == Event.FAILED_BODY;
    slideTo(now);
    // The call of a body was counted at its headers.
    calls[bucket] += event == Event.WHOLE_BODY || event == Event.FAILED_BODY ? 0 : 1;
    failures[bucket] += failed ? 1 : 0;
    updateRuns(event);
    long allCalls = 0;
    long allFailures = 0;
    for (int i = 0; i < BUCKETS; i++) {
      allCalls += calls[i];
      allFailures += failures[i];
    }
    allCalls = Math.max(allCalls, allFailures);
    hasRecentFailures = allFailures > 0 || failedBodies > 0;
    if (failed && failuresInARow >= settings.consecutiveFailures) {
      return failuresInARow + " calls in a row failed";
    }
    if (hasRecentFailures
        && allCalls >= settings.minCalls
        && (double) allFailures / allCalls >= settings.failureRate) {
      String window = Durations.format(settings.windowNanos);
      return allFailures + " of " + allCalls + " calls failed within " + window;
    }
    return null;
  }

  private void updateRuns(Event event) {
    if (event == Event.FAILURE) {
      failuresInARow++;
    } else if (event == Event.FAILED_BODY) {
      failedBodies++;
      failuresInARow = Math.max(failedBodies, interruptedRun + failuresInARow + 1);
      interruptedRun = 0;
    } else if (event == Event.GOOD_HEADERS) {
      interruptedRun = failuresInARow;
      failuresInARow = 0;
    } else {
      failuresInARow = 0;
      interruptedRun = 0;
      failedBodies = 0;
    }
  }

  private enum Event {
    SUCCESS,
    FAILURE,
    GOOD_HEADERS,
    WHOLE_BODY,
    FAILED_BODY
  }

  /** The permit of a call that already counts as a success, which its body can still undo. */
  private final class AfterHeaders implements BreakerPermit {
    @Override
    public void record(Outcome outcome, long now) {
      if (outcome == Outcome.FAILURE) {
        count(Event.FAILED_BODY, now);
      } else if (outcome != Outcome.IGNORED && hasRecentFailures) {
        count(Event.WHOLE_BODY, now);
      }
    }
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
