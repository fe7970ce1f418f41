package io.seawall.guard;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.seawall.policy.Durations;
import io.seawall.policy.settings.BreakerSettings;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** Counts outcomes, in a row and in a sliding window, while a breaker is closed, and opens it. */
final class ClosedPhase implements BreakerPermit {
  static final int BUCKETS = 10;

  /** No caller can open a breaker with deadlines under this, not even for its like. */
  private static final long LEAST_TELLING_WAIT = MILLISECONDS.toNanos(100);

  /** How far {@link #lastGood} may lag, so that most calls need not write it. */
  private static final long GRAIN = MILLISECONDS.toNanos(1);

  private final Breaker breaker;
  private final BreakerSettings settings;
  private final long bucketNanos;
  private final long[] calls = new long[BUCKETS];
  private final long[] failures = new long[BUCKETS];
  private int bucket;
  private volatile long bucketEnd;

  private final FailureRun run;
  private final FailureRun cutShortRun;
  private volatile long lastGood;
  private final BreakerPermit afterHeaders = new AfterHeaders();

  /** The phase that followed under {@code open: auto}. Calls still in flight are probes to it. */
  private volatile @Nullable AutoOpenPhase successor;

  /** While no failure is in view a success can open nothing, so it is counted without the lock. */
  private volatile boolean hasRecentFailures;

  private final LongAdder quietSuccesses = new LongAdder();
  private long quietSuccessesFiled;

  private enum Event {
    SUCCESS,
    FAILURE,
    GOOD_HEADERS,
    WHOLE_BODY,
    FAILED_BODY
  }

  ClosedPhase(Breaker breaker, BreakerSettings settings, long now) {
    this.breaker = breaker;
    this.settings = settings;
    bucketNanos = Math.max(1, settings.windowNanos / BUCKETS);
    bucketEnd = now + bucketNanos;
    lastGood = now - GRAIN;
    run = new FailureRun(now);
    cutShortRun = new FailureRun(now);
  }

  @Override
  public void record(Outcome outcome, long start, long now) {
    if (outcome == Outcome.FAILURE) {
      count(Event.FAILURE, start, now);
    } else if (outcome != Outcome.IGNORED) {
      countGood(Event.SUCCESS, now);
    }
  }

  @Override
  public void recordCutShort(long start, long now) {
    AutoOpenPhase next = successor;
    if (next != null) {
      next.recordCutShort(start, now);
    } else if (now - start >= LEAST_TELLING_WAIT && lastGood - start <= 0) {
      next = openAfterCutShort(start, now);
      if (next != null) {
        breaker.open(this, next);
      }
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
      if (roughlyNow - lastGood >= GRAIN) {
        lastGood = roughlyNow;
      }
    }
    return quiet;
  }

  /** For the success of a call that this phase did not admit, and so leaves out of its rate. */
  synchronized void endRun(boolean whole, long now) {
    updateRuns(whole ? Event.SUCCESS : Event.GOOD_HEADERS, now, now);
  }

  private void countGood(Event event, long now) {
    if (!recordQuietSuccess(now)) {
      count(event, now, now);
    }
  }

  private void count(Event event, long start, long now) {
    boolean failed = event == Event.FAILURE || event == Event.FAILED_BODY;
    AutoOpenPhase next = successor;
    if (next != null && failed) {
      next.failed(event == Event.FAILED_BODY, start, now);
    } else if (next != null) {
      next.succeeded(event != Event.GOOD_HEADERS, now);
    } else {
      String reason = reasonToOpenAfter(event, failed, start, now);
      next = successor;
      if (reason != null && next != null) {
        breaker.open(this, next);
      } else if (reason != null) {
        breaker.open(this, reason, now);
      }
    }
  }

  /** Always for {@code open: auto}, since the user's own rule for opening has not been met. */
  private synchronized @Nullable AutoOpenPhase openAfterCutShort(long start, long now) {
    cutShortRun.add(false, start, now, lastGood);
    hasRecentFailures = true;
    if (successor == null && cutShortRun.length() >= settings.consecutiveFailures) {
      String reason = cutShortRun.length() + " calls in a row ran into their callers' deadlines";
      successor = new AutoOpenPhase(breaker, reason, cutShortRun, true, now);
    }
    return successor;
  }

  private synchronized @Nullable String reasonToOpenAfter(
      Event event, boolean failed, long start, long now) {
    slideTo(now);
    // The call of a body was counted at its headers.
    calls[bucket] += event == Event.WHOLE_BODY || event == Event.FAILED_BODY ? 0 : 1;
    failures[bucket] += failed ? 1 : 0;
    updateRuns(event, start, now);
    long allCalls = 0;
    long allFailures = 0;
    for (int i = 0; i < BUCKETS; i++) {
      allCalls += calls[i];
      allFailures += failures[i];
    }
    allCalls = Math.max(allCalls, allFailures);
    hasRecentFailures = allFailures > 0 || !run.isEmpty();
    String reason = null;
    if (failed && run.length() >= settings.consecutiveFailures) {
      reason = run.length() + " calls in a row failed";
    } else if (hasRecentFailures
        && allCalls >= settings.minCalls
        && (double) allFailures / allCalls >= settings.failureRate) {
      String window = Durations.format(settings.windowNanos);
      reason = allFailures + " of " + allCalls + " calls failed within " + window;
    }
    if (reason != null && settings.openNanos == BreakerSettings.AUTO && successor == null) {
      successor = new AutoOpenPhase(breaker, reason, run, false, now);
    }
    return reason;
  }

  private void updateRuns(Event event, long start, long now) {
    if (event == Event.FAILED_BODY) {
      run.add(true, start, now, lastGood);
    } else if (event == Event.FAILURE) {
      // Twelve queries that wait for one lock time out in a row, though others were answered.
      if (!settings.ignoresFailuresBesideSuccesses || lastGood - start <= 0) {
        run.add(false, start, now, lastGood);
      }
    } else {
      lastGood = now;
      cutShortRun.end();
      if (event == Event.GOOD_HEADERS) {
        run.interruptByHeaders();
      } else {
        run.end();
      }
    }
  }

  /** The permit of a call that already counts as a success, which its body can still undo. */
  private final class AfterHeaders implements BreakerPermit {
    @Override
    public void record(Outcome outcome, long start, long now) {
      if (outcome == Outcome.FAILURE) {
        count(Event.FAILED_BODY, start, now);
      } else if (outcome != Outcome.IGNORED && hasRecentFailures) {
        count(Event.WHOLE_BODY, start, now);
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
