package io.seawall.monitor.report;

import io.seawall.policy.Policy;
import java.util.ArrayList;
import java.util.List;

/** The match of a policy that names methods. Unlike a host, it cannot be told from the traffic. */
public final class CallPolicy {
  public String name = "";
  public final List<String> calls = new ArrayList<>();
  public final List<String> classes = new ArrayList<>();

  public static CallPolicy of(Policy policy) {
    CallPolicy described = new CallPolicy();
    described.name = policy.name;
    policy.match.calls.forEach(call -> described.calls.add(call.toString()));
    described.classes.addAll(policy.match.classes());
    return described;
  }
}
