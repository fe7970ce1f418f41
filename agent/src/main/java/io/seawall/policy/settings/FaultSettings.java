package io.seawall.policy.settings;

/** The {@code fault} section. */
public final class FaultSettings {
  public static final int NO_ERROR = 0;
  public static final int IO_ERROR = -1;

  public final double probability;

  /** 0 for none. */
  public final long delayNanos;

  /** An HTTP status, {@link #IO_ERROR} or {@link #NO_ERROR}. */
  public final int error;

  public FaultSettings(double probability, long delayNanos, int error) {
    this.probability = probability;
    this.delayNanos = delayNanos;
    this.error = error;
  }
}
