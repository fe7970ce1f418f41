package io.seawall.policy;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** A valid policy file, with its defaults merged into the policies. */
public final class PolicyFile {
  public final Mode mode;

  /** In the order of the file; the first that matches is used. */
  public final List<Policy> policies;

  /** Likewise, for incoming requests. */
  public final List<InboundPolicy> inbound;

  /** Risky settings, as lines that are ready to print. */
  public final List<String> warnings;

  public PolicyFile(
      Mode mode, List<Policy> policies, List<InboundPolicy> inbound, List<String> warnings) {
    this.mode = mode;
    this.policies = Collections.unmodifiableList(new ArrayList<>(policies));
    this.inbound = Collections.unmodifiableList(new ArrayList<>(inbound));
    this.warnings = Collections.unmodifiableList(new ArrayList<>(warnings));
  }
}
