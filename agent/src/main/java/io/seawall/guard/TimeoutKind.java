package io.seawall.guard;

import io.seawall.policy.settings.TimeoutSettings;

/** Which timeout ran out: a key of the timeout section, or the incoming request's deadline. */
public enum TimeoutKind {
  ATTEMPT,
  TOTAL,
  IDLE,
  CONNECT,
  DEADLINE;

  /** The key that sets {@code oneAttemptNanos}. */
  public static TimeoutKind ofOneAttempt(TimeoutSettings timeout) {
    return timeout.totalNanos < timeout.attemptNanos ? TOTAL : ATTEMPT;
  }

  /** The key that ends a wait with no progress first. */
  public static TimeoutKind ofOneWait(TimeoutSettings timeout) {
    return timeout.idleNanos < timeout.attemptNanos && timeout.idleNanos <= timeout.totalNanos
        ? IDLE
        : ofOneAttempt(timeout);
  }
}
