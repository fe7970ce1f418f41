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

  public FaultSettings(Section fault) {
    probability = fault.fraction("probability");
    delayNanos = fault.has("delay") ? fault.nanos("delay") : 0;
    String written = fault.textOrNull("error");
    error = written == null ? NO_ERROR : written.equals("io") ? IO_ERROR : fault.count("error");
  }
}
