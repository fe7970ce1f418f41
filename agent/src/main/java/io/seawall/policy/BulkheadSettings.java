package io.seawall.policy;

/** The {@code bulkhead} section. */
public final class BulkheadSettings {
  public final int maxConcurrent;
  public final long maxWaitNanos;

  public BulkheadSettings(int maxConcurrent, long maxWaitNanos) {
    this.maxConcurrent = maxConcurrent;
    this.maxWaitNanos = maxWaitNanos;
  }
}
