package io.seawall.guard;

import io.seawall.policy.settings.RetrySettings;
import org.jspecify.annotations.Nullable;

/** Decides whether a failed call may make another attempt, and after what backoff. */
final class Retries {
  static final long NO_RETRY = -1;

  final @Nullable RetryBudget budget;
  private final Guard guard;
  private final RetrySettings settings;

  Retries(Guard guard, RetrySettings settings) {
    this.guard = guard;
    this.settings = settings;
    budget = settings.budget == null ? null : new RetryBudget(settings.budget);
  }

  boolean allowMoreThan(int attempts) {
    return attempts < settings.attempts;
  }

  /** Takes a token from the budget. Returns the backoff, or {@link #NO_RETRY}. */
  long reserve(int attemptsMade, long retryAfterNanos, long nanosLeft) {
    if (!allowMoreThan(attemptsMade) || retryAfterNanos > settings.maxRetryAfterNanos) {
      return NO_RETRY;
    }
    double share = settings.jitter ? guard.environment.random.getAsDouble() : 1;
    long backoff =
        Math.max((long) (share * settings.longestPauseNanos(attemptsMade)), retryAfterNanos);
    if (backoff >= nanosLeft) {
      return NO_RETRY;
    }
    if (guard.breaker != null && guard.breaker.state() == BreakerState.OPEN) {
      return NO_RETRY;
    }
    if (budget != null && !budget.tryTake()) {
      guard.count(Count.RETRIES_SUPPRESSED);
      return NO_RETRY;
    }
    guard.count(Count.RETRIES);
    return backoff;
  }

  /** A retry that helped, or was never sent, gets its token back. */
  void record(Outcome outcome, boolean wasRetry) {
    if (budget == null) {
      return;
    }
    if (wasRetry && (outcome == Outcome.SUCCESS || outcome == Outcome.IGNORED)) {
      budget.giveBack();
    } else if (outcome == Outcome.SUCCESS) {
      budget.refill();
    }
  }
}
