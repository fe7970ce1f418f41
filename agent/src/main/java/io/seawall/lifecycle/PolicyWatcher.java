package io.seawall.lifecycle;

import io.seawall.jvm.log.Log;
import io.seawall.policy.yaml.InvalidPolicyException;
import io.seawall.policy.yaml.PolicyReader;
import java.io.File;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reloads the policy file once it has stood still from one look to the next. It compares contents,
 * which sees through a rename, a swapped symlink and a clock that is coarse.
 */
final class PolicyWatcher extends Ticker {
  private static final int MILLIS = 500;
  private static final int MOST_PROBLEMS_LOGGED = 10;

  private final Deployment deployment;
  private final File file;

  /** Both are null for a file that could not be read. */
  private byte @Nullable [] judged;

  private byte @Nullable [] seen;
  private long seenModified;

  PolicyWatcher(Deployment deployment) {
    super("reload", MILLIS);
    this.deployment = deployment;
    file = deployment.inForce.file;
    judged = deployment.inForce.bytes;
    seen = judged;
  }

  @Override
  void tick() {
    byte[] bytes = null;
    try {
      bytes = PolicyReader.bytesOf(file);
      if (isNewAndStill(bytes)) {
        Revision next = new Revision(file, bytes, deployment.inForce.ceiling);
        deployment.reload(next);
        Log.info("reloaded " + file + ", " + next.content.summary());
      }
    } catch (InvalidPolicyException invalid) {
      if (bytes != null || isNewAndStill(null)) {
        deployment.reloadFailed();
        log(invalid.problems());
      }
    }
  }

  private boolean isNewAndStill(byte @Nullable [] bytes) {
    long modified = file.lastModified();
    boolean still = Arrays.equals(bytes, seen) && modified == seenModified;
    seen = bytes;
    seenModified = modified;
    if (!still || Arrays.equals(bytes, judged)) {
      return false;
    }
    judged = bytes;
    return true;
  }

  private static void log(List<String> problems) {
    for (String problem : problems.subList(0, Math.min(problems.size(), MOST_PROBLEMS_LOGGED))) {
      Log.warn(problem);
    }
    Log.warn("the policy file is invalid, so the last good one stays; a restart would fail on it");
  }
}
