package io.seawall.guard.route;

import io.seawall.guard.Environment;
import io.seawall.guard.Guard;
import io.seawall.guard.Meter;
import io.seawall.policy.Policy;
import io.seawall.policy.destination.Destination;
import org.jspecify.annotations.Nullable;

/** A policy that may apply to a destination. Its guard is made at the first call. */
final class Candidate {
  final Policy policy;
  private final Destination destination;
  private final @Nullable MeterSource meters;
  private volatile @Nullable Guard guard;

  /** The guard of the policy that had this name before a reload. */
  private @Nullable Guard previous;

  Candidate(Policy policy, Destination destination, @Nullable MeterSource meters) {
    this.policy = policy;
    this.destination = destination;
    this.meters = meters;
  }

  /** An unchanged policy keeps its earlier candidate, and with it its breaker and its tokens. */
  static Candidate of(
      Policy policy, Destination destination, Rules rules, @Nullable Candidate earlier) {
    if (earlier != null
        && earlier.meters == rules.meters
        && earlier.policy.canonicalText.equals(policy.canonicalText)) {
      return earlier;
    }
    Candidate candidate = new Candidate(policy, destination, rules.meters);
    candidate.previous = earlier == null ? null : earlier.latestGuard();
    return candidate;
  }

  Guard guard(Environment environment) {
    Guard existing = guard;
    return existing != null ? existing : createGuard(environment);
  }

  @Nullable Guard guardIfAny() {
    return guard;
  }

  private synchronized @Nullable Guard latestGuard() {
    return guard != null ? guard : previous;
  }

  private synchronized Guard createGuard(Environment environment) {
    if (guard == null) {
      Meter meter = meters == null ? null : meters.of(policy, destination);
      guard =
          new Guard(
              policy.forProtocol(destination.protocol), destination, environment, meter, previous);
      previous = null;
    }
    return guard;
  }
}
