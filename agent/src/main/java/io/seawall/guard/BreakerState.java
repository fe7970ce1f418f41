package io.seawall.guard;

/** Whether a breaker admits all calls, none, or a few probes. */
public enum BreakerState {
  CLOSED,
  OPEN,
  HALF_OPEN
}
