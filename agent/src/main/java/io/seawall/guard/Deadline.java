package io.seawall.guard;

import static io.seawall.policy.settings.TimeoutSettings.NONE;

/** When the incoming request that a thread is serving must have been answered. */
public final class Deadline {
  private final long end;
  private final long configuredNanos;

  /** {@code lengthNanos} is the configured time, or the less that the caller's header allows. */
  public Deadline(long start, long lengthNanos, long configuredNanos) {
    this.end = start + lengthNanos;
    this.configuredNanos = configuredNanos;
  }

  public long nanosLeft(long now) {
    return end - now;
  }

  /**
   * Whether it has cut off work that had under half the configured time, such as a call that began
   * with 100 ms left of 2 s. That must not count against the destination, or any caller could open
   * a breaker for all others by asking for a 1 ms deadline in its header.
   */
  public boolean cutShort(long workStart, long now) {
    return nanosLeft(now) <= 0
        && (configuredNanos == NONE || nanosLeft(workStart) < configuredNanos / 2);
  }
}
