package io.seawall.lifecycle;

import io.seawall.client.method.MethodAdapter;
import io.seawall.guard.route.Routes;
import io.seawall.instrument.hook.Dispatcher;
import io.seawall.instrument.method.MethodTransformer;
import io.seawall.policy.Mode;
import io.seawall.policy.Policy;
import io.seawall.policy.PolicyFile;
import io.seawall.policy.match.CallPattern;
import java.lang.instrument.Instrumentation;
import java.util.ArrayList;
import java.util.List;

/** The hooks for {@code match.call}. None of this loads until a policy file has one. */
final class MethodHooks {
  private final Routes routes;
  private final MethodAdapter adapter;
  private final MethodTransformer transformer;

  MethodHooks(Instrumentation instrumentation, Routes routes) {
    this.routes = routes;
    adapter = new MethodAdapter(routes);
    Dispatcher.install(adapter);
    transformer = new MethodTransformer(instrumentation);
  }

  void fit(PolicyFile file) {
    List<CallPattern> patterns = new ArrayList<>();
    for (Policy policy : file.policies) {
      if (policy.mode != Mode.OFF) {
        patterns.addAll(policy.match.calls);
      }
    }
    routes.environment.timesMethods = !patterns.isEmpty();
    adapter.follow(new ArrayList<>(file.policies));
    transformer.fit(patterns);
  }

  /** A mistyped pattern would hide behind the others of its policy. */
  void addUnusedPatterns(PolicyFile file, List<String> unused) {
    for (Policy policy : file.policies) {
      for (CallPattern pattern : policy.match.calls) {
        if (policy.mode != Mode.OFF
            && !unused.contains(policy.name)
            && !transformer.hasUsed(pattern)) {
          unused.add(policy.name + " (" + pattern + ")");
        }
      }
    }
  }
}
