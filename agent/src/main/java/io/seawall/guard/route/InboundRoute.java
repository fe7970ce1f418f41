package io.seawall.guard.route;

import io.seawall.guard.Environment;
import io.seawall.guard.Guard;
import io.seawall.policy.InboundPolicy;

/** One inbound policy and its guard. */
public final class InboundRoute {
  public final InboundPolicy policy;
  final Candidate candidate;
  private final Environment environment;

  InboundRoute(InboundPolicy policy, Candidate candidate, Environment environment) {
    this.policy = policy;
    this.candidate = candidate;
    this.environment = environment;
  }

  public Guard guard() {
    return candidate.guard(environment);
  }
}
