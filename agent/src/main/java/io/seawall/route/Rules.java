package io.seawall.route;

import io.seawall.policy.InboundPolicy;
import io.seawall.policy.Policy;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What is in force at one time. A reload replaces it whole. */
public final class Rules {
  final List<Policy> policies;
  final List<InboundPolicy> inbound;
  final @Nullable Meters meters;

  /** With meters, calls that match no policy are measured too. */
  public Rules(List<Policy> policies, List<InboundPolicy> inbound, @Nullable Meters meters) {
    this.policies = new ArrayList<>(policies);
    this.policies.addAll(
        meters == null ? Collections.<Policy>emptyList() : Collections.singleton(Policy.UNMATCHED));
    this.inbound = inbound;
    this.meters = meters;
  }
}
