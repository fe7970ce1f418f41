package io.seawall.policy.settings;

/** The {@code bulkhead} section, or an inbound {@code max-concurrent}. */
public final class BulkheadSettings {
  /** The limit is found from timeouts and overload responses. */
  public static final int AUTO = -1;

  /** The limit also falls when latency rises. */
  public static final int AUTO_BY_LATENCY = -2;

  /** A number, {@link #AUTO} or {@link #AUTO_BY_LATENCY}. */
  public final int maxConcurrent;

  public final long maxWaitNanos;

  /** {@code auto} is the constant that the word auto stands for here. */
  public BulkheadSettings(Section bulkhead, int auto) {
    maxConcurrent =
        bulkhead.text("max-concurrent").equals("auto") ? auto : bulkhead.count("max-concurrent");
    maxWaitNanos = bulkhead.has("max-wait") ? bulkhead.nanos("max-wait") : 0;
  }
}
