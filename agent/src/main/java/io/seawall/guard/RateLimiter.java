package io.seawall.guard;

import io.seawall.policy.settings.RateLimitSettings;
import java.util.concurrent.atomic.AtomicLong;

/** A token bucket, kept as the one moment at which it will be full again. */
final class RateLimiter {
  static final long REJECTED = -1;

  final RateLimitSettings settings;
  private final long nanosPerToken;
  private final long nanosToFill;
  private final AtomicLong fullAt;

  RateLimiter(RateLimitSettings settings, long now) {
    this.settings = settings;
    nanosPerToken = Math.round(1e9 / settings.perSecond);
    nanosToFill = nanosPerToken * settings.burst;
    fullAt = new AtomicLong(now);
  }

  boolean hasToken(long now) {
    return Math.max(0, fullAt.get() - now) + nanosPerToken <= nanosToFill;
  }

  /**
   * Takes a token. Returns how long until it is there, or {@link #REJECTED} if that is too long.
   */
  long reserve(long now, long longestWait) {
    while (true) {
      long seen = fullAt.get();
      long debt = Math.max(0, seen - now) + nanosPerToken;
      long wait = Math.max(0, debt - nanosToFill);
      if (wait > longestWait) {
        return REJECTED;
      }
      if (fullAt.compareAndSet(seen, now + debt)) {
        return wait;
      }
    }
  }
}
