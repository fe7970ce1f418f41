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

  /** For {@link #openNanos}: the pause between probes grows with the outage. */
  public static final long AUTO = -1;

  private static final int AUTO_FAILURES = 10;

  /** A fraction; infinite, so never reached, for {@code none}. */
  public final double failureRate;

  public final int minCalls;
  public final long windowNanos;

  /** {@link Integer#MAX_VALUE} for {@code none}. */
  public final int consecutiveFailures;

  /** Whether a call is left out of those if another succeeded while it ran, as under auto. */
  public final boolean ignoresFailuresBesideSuccesses;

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
    ignoresFailuresBesideSuccesses = "auto".equals(breaker.textOrNull("consecutive-failures"));
    consecutiveFailures =
        ignoresFailuresBesideSuccesses ? AUTO_FAILURES : breaker.count("consecutive-failures");
    slowCallNanos = breaker.nanos("slow-call");
    statuses = breaker.statuses("statuses");
    openNanos = breaker.text("open").equals("auto") ? AUTO : breaker.nanos("open");
    probes = breaker.count("probes");
    String forced = breaker.textOrNull("force");
    force = forced == null ? Force.NONE : Force.valueOf(forced.toUpperCase(Locale.ROOT));
  }
}
