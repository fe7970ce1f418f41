package io.seawall.guard;

import static io.seawall.policy.settings.TimeoutSettings.NONE;

import org.jspecify.annotations.Nullable;

/**
 * How long one attempt may take, by its policy's timeouts and the request's deadline. A {@link
 * Permit} extends it, since holding one would cost each call an allocation.
 */
public abstract class TimeLimits {
  public final Guard guard;
  public final long callStart;
  final @Nullable Deadline deadline;
  long start;

  TimeLimits(Guard guard, long callStart, @Nullable Deadline deadline) {
    this.guard = guard;
    this.callStart = callStart;
    this.deadline = deadline;
    start = callStart;
  }

  /** When it was granted, on the watchdog's clock. */
  public long start() {
    return start;
  }

  /** How long from its start the attempt may keep the application waiting, or {@code NONE}. */
  public long allowanceNanos() {
    return Math.min(guard.policy.timeout.attemptNanos, timeLeft(start));
  }

  /** The deadline that it heeds, if any. Once that is lifted, the allowance is longer. */
  public @Nullable Deadline deadline() {
    return deadline;
  }

  /** {@link #allowanceNanos} as far as a server may be told, which cannot hear of a later lift. */
  public long firmAllowanceNanos() {
    return deadline != null && deadline.isHandedOff()
        ? Math.min(guard.policy.timeout.attemptNanos, totalLeft(start))
        : allowanceNanos();
  }

  /** The timeout that sets the allowance. */
  public TimeoutKind timeoutKind() {
    return timeLeft(start) < guard.policy.timeout.attemptNanos
        ? outerTimeout()
        : TimeoutKind.ATTEMPT;
  }

  void startsAt(long now) {
    start = now;
  }

  /** What the total timeout and the request's deadline leave, or {@code NONE}. */
  long timeLeft(long now) {
    return deadline == null ? totalLeft(now) : Math.min(totalLeft(now), deadline.nanosLeft(now));
  }

  /** Which of those two ends first. */
  TimeoutKind outerTimeout() {
    return timeLeft(start) < totalLeft(start) ? TimeoutKind.DEADLINE : TimeoutKind.TOTAL;
  }

  private long totalLeft(long now) {
    long total = guard.policy.timeout.totalNanos;
    return total == NONE ? NONE : total - (now - callStart);
  }
}
