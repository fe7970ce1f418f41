package io.seawall.lifecycle;

import io.seawall.jvm.log.Log;
import io.seawall.policy.yaml.InvalidPolicyException;
import io.seawall.policy.yaml.PolicyReader;
import java.io.File;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Polls the policy file, and reloads it once two polls in a row find the same new content, so that
 * a half-written file is not read. Comparing contents also notices a rename, a swapped symlink, and
 * an edit within one tick of a coarse clock.
 */
final class PolicyWatcher extends Ticker {
  private static final int MILLIS = 500;
  private static final int MOST_PROBLEMS_LOGGED = 10;

  private final Deployment deployment;
  private final File file;

  /** The content last loaded or rejected, and the last polled. Null if it could not be read. */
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
      if (isNewAndStable(bytes)) {
        Revision next = new Revision(file, bytes, deployment.inForce.ceiling);
        deployment.reload(next);
        Log.info("reloaded " + file + ", " + next.content.summary());
      }
    } catch (InvalidPolicyException invalid) {
      if (bytes != null || isNewAndStable(null)) {
        deployment.reloadFailed();
        log(invalid.problems());
      }
    }
  }

  private boolean isNewAndStable(byte @Nullable [] bytes) {
    long modified = file.lastModified();
    boolean stable = Arrays.equals(bytes, seen) && modified == seenModified;
    seen = bytes;
    seenModified = modified;
    if (!stable || Arrays.equals(bytes, judged)) {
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
