package io.seawall.policy;

import io.seawall.policy.settings.TimeoutSettings;

/** Prints durations as the policy file writes them. */
public final class Durations {
  private static final String[] UNITS = {"h", "m", "s", "ms", "us", "ns"};
  private static final long[] NANOS = {
    3_600_000_000_000L, 60_000_000_000L, 1_000_000_000, 1_000_000, 1_000, 1
  };

  private Durations() {}

  /** In the largest whole unit: {@code 2s}, {@code 1500ms}. No limit is {@code none}. */
  public static String format(long nanos) {
    if (nanos == TimeoutSettings.NONE) {
      return "none";
    }
    if (nanos == 0) {
      return "0ms";
    }
    int unit = 0;
    while (nanos % NANOS[unit] != 0) {
      unit++;
    }
    return nanos / NANOS[unit] + UNITS[unit];
  }
}
