package io.seawall.guard;

import java.util.Locale;

/** Whether a breaker admits all calls, none, or a few probes. */
public enum BreakerState {
  CLOSED,
  OPEN,
  HALF_OPEN;

  public String word() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
