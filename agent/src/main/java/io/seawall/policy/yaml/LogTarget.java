package io.seawall.policy.yaml;

import java.io.File;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Refuses a log that would spoil another of the agent's files. */
final class LogTarget {
  private LogTarget() {}

  static void check(Setting file, String policyFile, Findings findings) {
    Setting log = file.get("log");
    Setting target = log.get("file");
    if (target.node == null || !log.has("file")) {
      return;
    }
    String path = log.text("file");
    String other =
        isSame(path, policyFile)
            ? "the policy file"
            : isSame(path, file.textOrNull("report")) ? "the report" : null;
    if (other != null) {
      findings.error(
          target.node,
          "the log would be written into " + other,
          "give it a file of its own, such as seawall.log");
    }
  }

  private static boolean isSame(String path, @Nullable String other) {
    try {
      return other != null
          && new File(path).getCanonicalFile().equals(new File(other).getCanonicalFile());
    } catch (IOException unusable) {
      return path.equals(other);
    }
  }
}
