package io.seawall.policy.settings;

/** The {@code rate-limit} section. */
public final class RateLimitSettings {
  /** As it is printed, such as {@code 100/s}. */
  public final String rate;

  public final double perSecond;
  public final int burst;
  public final long maxWaitNanos;

  /** Whether the limit is for all replicas together. */
  public final boolean fleetWide;

  public RateLimitSettings(Section limit) {
    rate = limit.text("rate");
    perSecond = limit.perSecond("rate");
    burst = limit.has("burst") ? limit.count("burst") : (int) Math.max(1, perSecond);
    maxWaitNanos = limit.has("max-wait") ? limit.nanos("max-wait") : 0;
    fleetWide = "fleet".equals(limit.textOrNull("scope"));
  }
}
