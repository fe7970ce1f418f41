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

  /** The heap may have been full only for a moment, but each try that fails strains the service. */
  private static final int MOST_RETRIES = 2;

  private static final int TICKS_BETWEEN_TRIES = 10;

  private final Deployment deployment;
  private final File file;

  /** The content last loaded or rejected, and the last polled. Null if it could not be read. */
  private byte @Nullable [] judged;

  private byte @Nullable [] seen;
  private long seenModified;

  /** Counts down after the judged content failed to load, with no fault found in it. */
  private int ticksOfRetrying;

  PolicyWatcher(Deployment deployment) {
    super("reload", MILLIS);
    this.deployment = deployment;
    file = deployment.inForce.file;
    judged = deployment.inForce.bytes;
    seen = judged;
  }

  @Override
  void tick() {
    byte[] bytes;
    try {
      bytes = PolicyReader.bytesOf(file);
    } catch (InvalidPolicyException unreadable) {
      if (isNewAndStable(null)) {
        refuse(unreadable);
      }
      return;
    }
    if (isNewAndStable(bytes)) {
      ticksOfRetrying = MOST_RETRIES * TICKS_BETWEEN_TRIES;
      load(bytes);
    } else if (ticksOfRetrying > 0
        && Arrays.equals(bytes, judged)
        && --ticksOfRetrying % TICKS_BETWEEN_TRIES == 0) {
      load(bytes);
    }
  }

  private void load(byte[] bytes) {
    Revision last = deployment.inForce;
    try {
      Revision next = new Revision(file, bytes, last.ceiling);
      deployment.reload(next);
      ticksOfRetrying = 0;
      Log.info("reloaded " + file + ", " + next.content.summary());
    } catch (InvalidPolicyException invalid) {
      ticksOfRetrying = 0;
      refuse(invalid);
    } catch (RuntimeException | Error failure) {
      if (!last.equals(deployment.inForce)) {
        ticksOfRetrying = 0;
        throw failure;
      }
      if (ticksOfRetrying == MOST_RETRIES * TICKS_BETWEEN_TRIES) {
        deployment.reloadFailed();
      }
      Log.warn(
          "cannot reload "
              + file
              + ", so the last good one stays"
              + (ticksOfRetrying > 0 ? " until the next try: " : " until the file changes: ")
              + (failure instanceof OutOfMemoryError
                  ? "there is not enough memory to read it"
                  : failure.getClass().getName()));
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

  private void refuse(InvalidPolicyException invalid) {
    deployment.reloadFailed();
    List<String> problems = invalid.problems();
    for (String problem : problems.subList(0, Math.min(problems.size(), MOST_PROBLEMS_LOGGED))) {
      Log.warn(problem);
    }
    Log.warn("the policy file is invalid, so the last good one stays; a restart would fail on it");
  }
}
