package io.seawall.policy.yaml;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/** A policy file that cannot be used, with all that is wrong with it. */
public final class InvalidPolicyException extends Exception {
  private static final long serialVersionUID = 1L;

  private final String[] problems;

  InvalidPolicyException(List<String> problems) {
    super(String.join("\n", problems));
    this.problems = problems.toArray(new String[0]);
  }

  /** Lines of the form {@code file:line:column: what is wrong; how to mend it}, in file order. */
  public List<String> problems() {
    return Collections.unmodifiableList(Arrays.asList(problems));
  }
}
