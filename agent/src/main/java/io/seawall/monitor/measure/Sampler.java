package io.seawall.monitor.measure;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.concurrent.atomic.AtomicLong;

/**
 * Caps how often a stack is walked, after a burst of two seconds' worth. It never waits or spins.
 */
final class Sampler {
  private static final long BURST_NANOS = SECONDS.toNanos(2);

  private final long intervalNanos;
  private final AtomicLong paidUntil;

  Sampler(int perSecond, long now) {
    intervalNanos = SECONDS.toNanos(1) / perSecond;
    paidUntil = new AtomicLong(now);
  }

  boolean allows(long now) {
    long seen = paidUntil.get();
    long ahead = Math.max(0, seen - now);
    return ahead < BURST_NANOS && paidUntil.compareAndSet(seen, now + ahead + intervalNanos);
  }
}
