package io.seawall.guard.route;

import io.seawall.guard.Meter;
import io.seawall.policy.Policy;
import io.seawall.policy.destination.Address;
import io.seawall.policy.destination.Destination;

/** Gives out meters, where a report or metrics are asked for. */
public interface MeterSource {
  /** Asked whenever a guard is made, so again after a reload or an eviction. */
  Meter of(Policy policy, Destination destination);

  /** Whether it measures calls to this server under a protocol that sees more than its sockets. */
  default boolean hasCallsTo(Address server) {
    return false;
  }
}
