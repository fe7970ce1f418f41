package io.seawall.guard;

import io.seawall.policy.Policy;
import io.seawall.policy.destination.Destination;
import io.seawall.policy.settings.RateLimitSettings;

/**
 * Gives guards this JVM's parts of the limits whose scope is the fleet. It never waits, and keeps a
 * part up to date for as long as someone holds it.
 */
public interface FleetLimits {
  /** Of a rate limit. */
  interface RateLimitPart {
    Tokens tokens();

    /** Of the fleet's rate, from 0 to 1. */
    double fraction();
  }

  /** Of a bulkhead. */
  interface BulkheadPart {
    Bulkhead bulkhead();
  }

  RateLimitPart rateLimit(Policy policy, Destination destination);

  BulkheadPart bulkhead(Policy policy, Destination destination);

  /** Tokens come in lumps, so a JVM keeps to a smaller burst by pacing its own calls. */
  static double leastBurst(RateLimitSettings limit) {
    return limit.perSecond / 2;
  }
}
