package io.seawall.policy.settings;

import java.util.Locale;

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

  public BreakerSettings(Section breaker) {
    failureRate = breaker.fraction("failure-rate");
    minCalls = breaker.count("min-calls");
    windowNanos = breaker.nanos("window");
    consecutiveFailures = breaker.count("consecutive-failures");
    slowCallNanos = breaker.nanos("slow-call");
    statuses = breaker.statuses("statuses");
    openNanos = breaker.nanos("open");
    probes = breaker.count("probes");
    String forced = breaker.textOrNull("force");
    force = forced == null ? Force.NONE : Force.valueOf(forced.toUpperCase(Locale.ROOT));
  }
}
