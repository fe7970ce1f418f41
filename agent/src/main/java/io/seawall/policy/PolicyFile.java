package io.seawall.policy;

import io.seawall.policy.settings.FleetSettings;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A valid policy file, with its defaults merged into the policies. */
public final class PolicyFile {
  public final Mode mode;

  /** In the order of the file; the first that matches is used. */
  public final List<Policy> policies;

  /** Likewise, for incoming requests. */
  public final List<InboundPolicy> inbound;

  /** Risky settings, as lines that are ready to print. */
  public final List<String> warnings;

  public final Outputs outputs;

  public final @Nullable FleetSettings fleet;

  /** The fleet, outputs and inbound policies as YAML, with no password or variable filled in. */
  public final List<String> asWritten;

  public PolicyFile(
      Mode mode,
      List<Policy> policies,
      List<InboundPolicy> inbound,
      Outputs outputs,
      @Nullable FleetSettings fleet,
      List<String> asWritten,
      List<String> warnings) {
    this.outputs = outputs;
    this.fleet = fleet;
    this.asWritten = Collections.unmodifiableList(new ArrayList<>(asWritten));
    this.mode = mode;
    this.policies = Collections.unmodifiableList(new ArrayList<>(policies));
    this.inbound = Collections.unmodifiableList(new ArrayList<>(inbound));
    this.warnings = Collections.unmodifiableList(new ArrayList<>(warnings));
  }

  /** For the line that is logged when the file comes into force. */
  public String summary() {
    int count = policies.size() + inbound.size();
    String text = count + (count == 1 ? " policy" : " policies") + ", mode " + mode.word();
    if (!warnings.isEmpty()) {
      text += "; " + warnings.size() + (warnings.size() == 1 ? " warning" : " warnings");
      text += ", which the check command shows";
    }
    List<String> faulty = new ArrayList<>();
    for (Policy policy : policies) {
      if (policy.fault != null) {
        faulty.add("'" + policy.name + "'");
      }
    }
    return faulty.isEmpty()
        ? text
        : text + "; FAULTS ARE BEING INJECTED by " + String.join(", ", faulty);
  }
}
