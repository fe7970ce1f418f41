package io.seawall.guard.route;

import io.seawall.guard.Meter;
import io.seawall.policy.Destination;
import io.seawall.policy.Policy;

/** Gives out meters, where a report or metrics are asked for. */
public interface Meters {
  /** Asked whenever a guard is made, so again after a reload or an eviction. */
  Meter of(Policy policy, Destination destination);
}
