package io.seawall.policy.yaml;

import java.util.Collections;

/** Fills in the values whose default depends on what else is written. */
final class ImpliedValues {
  private static final String FAILURE_RATE = "50%";

  private ImpliedValues() {}

  /** A breaker goes by its failure rate where a key was written that makes no sense otherwise. */
  static Setting addTo(Setting policy) {
    Setting breaker = policy.find("breaker");
    if (breaker == null) {
      return policy;
    }
    Setting rate = breaker.get("failure-rate");
    boolean implied =
        breaker.get("min-calls").node != null
            || breaker.get("window").node != null
            || breaker.lacks("consecutive-failures");
    if (rate.node != null || !implied) {
      return policy;
    }
    Setting filled = Setting.leaf(rate.key, null, Collections.singletonList(FAILURE_RATE));
    return with(policy, with(breaker, filled));
  }

  static Setting with(Setting parent, Setting child) {
    return parent.overriddenBy(
        Setting.branch(
            parent.key, parent.node, parent.on, Collections.singletonMap(child.key.name, child)));
  }
}
