package io.seawall.lifecycle;

import io.seawall.guard.route.Routes;
import io.seawall.instrument.weave.TaskTransformer;
import io.seawall.instrument.weave.Transformer;
import io.seawall.monitor.report.Report;
import io.seawall.policy.Mode;
import io.seawall.policy.PolicyFile;
import io.seawall.policy.destination.Protocol;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import org.jspecify.annotations.Nullable;

/** The hooks that are put in only for a policy file that needs them. */
final class OptionalHooks {
  private final Instrumentation instrumentation;
  private final Transformer transformer;
  private final TaskTransformer tasks;
  private final NamedInFile named;
  private @Nullable MethodHooks methods;

  OptionalHooks(Instrumentation instrumentation, Transformer transformer, NamedInFile named) {
    this.named = named;
    this.instrumentation = instrumentation;
    this.transformer = transformer;
    tasks = new TaskTransformer(instrumentation);
  }

  void fit(PolicyFile file, Routes routes) {
    named.replace(file);
    if (routes.hasDeadlines()) {
      tasks.install();
    }
    boolean reports = file.outputs.report != null && file.mode != Mode.OFF;
    transformer.watchSockets(
        reports || named.has(Protocol.TCP) || named.has(Protocol.CALL), instrumentation);
    if (methods == null && named.has(Protocol.CALL)) {
      methods = new MethodHooks(instrumentation, routes);
    }
    if (methods != null) {
      methods.fit(file);
    }
  }

  void stallSockets(boolean wanted) throws UnmodifiableClassException {
    transformer.stallSockets(wanted, instrumentation);
  }

  void describe(Report report, PolicyFile file) {
    if (methods != null) {
      methods.addUnusedPatterns(file, report.unusedPolicies);
    }
  }
}
