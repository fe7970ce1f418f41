package io.seawall.guard;

import io.seawall.policy.TimeoutSettings;

/** The key of the timeout section that ran out. */
public enum Limit {
  ATTEMPT,
  TOTAL,
  IDLE;

  long nanosIn(TimeoutSettings timeout) {
    return this == ATTEMPT
        ? timeout.attemptNanos
        : this == TOTAL ? timeout.totalNanos : timeout.idleNanos;
  }
}
