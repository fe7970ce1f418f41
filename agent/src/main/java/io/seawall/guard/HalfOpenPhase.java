package io.seawall.guard;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Hands out probe slots, and closes or reopens the breaker. As a permit it serves the calls that
 * pass without being probes, whose failures count and whose successes do not.
 */
final class HalfOpenPhase implements BreakerPermit {
  private final Breaker breaker;
  private final int needed;
  private final long patienceNanos;
  private final List<Probe> running = new ArrayList<>();
  private int successes;

  HalfOpenPhase(Breaker breaker, int needed, long patienceNanos) {
    this.breaker = breaker;
    this.needed = needed;
    this.patienceNanos = patienceNanos;
  }

  synchronized @Nullable BreakerPermit tryProbe(long now) {
    if (successes + running.size() >= needed) {
      return null;
    }
    Probe probe = new Probe(now);
    running.add(probe);
    return probe;
  }

  /** Frees the slots of probes that never ended, or whose good response nobody is reading. */
  void expireProbes(long now) {
    for (Probe probe : removeExpired(now)) {
      if (probe.answered) {
        probe.record(Outcome.SUCCESS, probe.started, now);
      }
    }
  }

  @Override
  public void record(Outcome outcome, long start, long now) {
    if (outcome == Outcome.FAILURE) {
      breaker.open(this, "a call failed while it was half-open", now);
    }
  }

  private synchronized List<Probe> removeExpired(long now) {
    List<Probe> expired = new ArrayList<>();
    for (Probe probe : running) {
      if (now - probe.started >= patienceNanos || (probe.answered && !probe.awaited)) {
        expired.add(probe);
      }
    }
    running.removeAll(expired);
    return expired;
  }

  /** Returns whether that was the last success needed. */
  private synchronized boolean finish(Probe probe, Outcome outcome) {
    running.remove(probe);
    if (probe.counted || outcome == Outcome.IGNORED) {
      return false;
    }
    probe.counted = true;
    return ++successes == needed;
  }

  private final class Probe implements BreakerPermit {
    final long started;
    volatile boolean answered;
    volatile boolean awaited = true;
    boolean counted;

    Probe(long started) {
      this.started = started;
    }

    @Override
    public BreakerPermit answered(long now) {
      answered = true;
      return this;
    }

    @Override
    public void waiting(boolean waits) {
      awaited = waits;
    }

    @Override
    public void neglected() {
      if (!answered) {
        finish(this, Outcome.IGNORED);
      }
    }

    @Override
    public void record(Outcome outcome, long start, long now) {
      if (outcome == Outcome.FAILURE) {
        breaker.open(HalfOpenPhase.this, "a probe failed", now);
      } else if (finish(this, outcome)) {
        breaker.closeAfterProbes(HalfOpenPhase.this, now);
      }
    }
  }
}
