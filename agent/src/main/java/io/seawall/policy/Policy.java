package io.seawall.policy;

import org.jspecify.annotations.Nullable;

/** What applies to the calls that match. A section that is off is null. */
public final class Policy {
  public final String name;

  /** Already capped by the top-level mode. */
  public final Mode mode;

  public final Match match;
  public final TimeoutSettings timeout;
  public final @Nullable RetrySettings retry;
  public final @Nullable BreakerSettings breaker;
  public final @Nullable BulkheadSettings bulkhead;

  /** The policy as YAML with every key filled in; equal texts mean equal effect. */
  public final String canonicalText;

  public Policy(
      String name,
      Mode mode,
      Match match,
      TimeoutSettings timeout,
      @Nullable RetrySettings retry,
      @Nullable BreakerSettings breaker,
      @Nullable BulkheadSettings bulkhead,
      String canonicalText) {
    this.name = name;
    this.mode = mode;
    this.match = match;
    this.timeout = timeout;
    this.retry = retry;
    this.breaker = breaker;
    this.bulkhead = bulkhead;
    this.canonicalText = canonicalText;
  }
}
