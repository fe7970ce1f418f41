package io.seawall.policy;

/** The {@code breaker} section. */
public final class BreakerSettings {
  /** The operator's switch. */
  public enum Force {
    NONE,
    OPEN,
    CLOSED
  }

  /** A fraction; infinite, so never reached, for {@code none}. */
  public final double failureRate;

  public final int minCalls;
  public final long windowNanos;

  /** {@link Integer#MAX_VALUE} for {@code none}. */
  public final int consecutiveFailures;

  /** {@link TimeoutSettings#NONE} for {@code none}. */
  public final long slowCallNanos;

  public final Statuses statuses;
  public final long openNanos;
  public final int probes;
  public final Force force;

  public BreakerSettings(
      double failureRate,
      int minCalls,
      long windowNanos,
      int consecutiveFailures,
      long slowCallNanos,
      Statuses statuses,
      long openNanos,
      int probes,
      Force force) {
    this.failureRate = failureRate;
    this.minCalls = minCalls;
    this.windowNanos = windowNanos;
    this.consecutiveFailures = consecutiveFailures;
    this.slowCallNanos = slowCallNanos;
    this.statuses = statuses;
    this.openNanos = openNanos;
    this.probes = probes;
    this.force = force;
  }
}
