package io.seawall.policy.settings;

/** The {@code rate-limit} section. */
public final class RateLimitSettings {
  /** As it is printed, such as {@code 100/s}. */
  public final String rate;

  public final double perSecond;
  public final int burst;
  public final long maxWaitNanos;

  public RateLimitSettings(String rate, double perSecond, int burst, long maxWaitNanos) {
    this.rate = rate;
    this.perSecond = perSecond;
    this.burst = burst;
    this.maxWaitNanos = maxWaitNanos;
  }
}
