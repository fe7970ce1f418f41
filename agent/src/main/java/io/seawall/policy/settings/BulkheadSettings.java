package io.seawall.policy.settings;

/** The {@code bulkhead} section, or an inbound {@code max-concurrent}. */
public final class BulkheadSettings {
  /** A limit is set where calls would time out, or do. */
  public static final int AUTO = -1;

  /** A limit is set where requests queue, as for incoming ones. */
  public static final int AUTO_BY_LATENCY = -2;

  /** A number, {@link #AUTO} or {@link #AUTO_BY_LATENCY}. */
  public final int maxConcurrent;

  public final long maxWaitNanos;

  /** Whether the limit is for all replicas together. */
  public final boolean fleetWide;

  /** {@code auto} is the constant that the word auto stands for here. */
  public BulkheadSettings(Section bulkhead, int auto) {
    maxConcurrent =
        bulkhead.text("max-concurrent").equals("auto") ? auto : bulkhead.count("max-concurrent");
    maxWaitNanos = bulkhead.has("max-wait") ? bulkhead.nanos("max-wait") : 0;
    fleetWide = "fleet".equals(bulkhead.textOrNull("scope"));
  }
}
