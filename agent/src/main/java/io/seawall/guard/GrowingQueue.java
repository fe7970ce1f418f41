package io.seawall.guard;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Notices a queue: concurrency and latency rise step after step, and throughput does not follow. A
 * burst or a slower dependency raises them once, and a slow endpoint raises concurrency long before
 * its latency is seen.
 */
final class GrowingQueue {
  private static final double STEP = 1.4;
  private static final int STEPS = 3;
  private static final double LEAST_SHORTFALL = 1.2;

  /** The stretches that ended in a step. The first holds the calm before. */
  private final List<Round> steps = new ArrayList<>();

  private @Nullable Round sinceStep;
  private int level = Integer.MAX_VALUE;
  private double levelLatency;

  /** Takes the next round. Returns the latest stretch if there is a queue. */
  @Nullable Round after(Round round) {
    if (round.inUse < level / STEP || hasStoppedGrowing()) {
      steps.clear();
      setLevel(round);
      return null;
    }
    Round stretch = sinceStep == null ? new Round(round.start) : sinceStep;
    stretch.append(round);
    sinceStep = stretch;
    if (isStep(round, stretch)) {
      steps.add(stretch);
      setLevel(round);
    }
    if (steps.size() < STEPS || round.inUse < level) {
      return null;
    }
    Round last = steps.get(steps.size() - 1);
    Round latest = new Round(last.start);
    latest.append(last);
    if (sinceStep != null) {
      latest.append(sinceStep);
    }
    // Calls that all wait about as long are a sign in themselves, so fewer of them will do.
    boolean inOrder = latest.scatter() < 0.4;
    for (int i = 1; i < steps.size() - 1; i++) {
      // A stretch that began far lower may hold the one jump of a slower dependency.
      if (steps.get(i - 1).inUse * (inOrder ? 10 : 5) >= level
          && fellBehind(steps.get(i), latest, inOrder ? 1 : 3)) {
        return latest;
      }
    }
    return null;
  }

  /** Then a chance peak must not be added to the steps of long ago. */
  private boolean hasStoppedGrowing() {
    return steps.size() > 1
        && sinceStep != null
        && sinceStep.samples() >= 100
        && sinceStep.nanos() > 4 * steps.get(steps.size() - 1).nanos();
  }

  private boolean isStep(Round round, Round stretch) {
    // In a queue, the calls in flight are those that arrived while the last one waited.
    double explained = round.latencySeen() * round.arrivals / round.nanos();
    return round.inUse > STEP * level
        && round.inUse - level > 2 * Math.sqrt(round.inUse)
        && round.latencySeen() > levelLatency * (1 + STEP) / 2
        && (stretch.samples() < 100 || round.latencySeen() > 1.1 * stretch.latencySeen())
        && explained >= 0.4 * round.inUse;
  }

  /** Where nothing queues, throughput grows in step with concurrency. */
  private static boolean fellBehind(Round earlier, Round later, int standardErrors) {
    double shortfall = Math.log(later.latencyImplied() / earlier.latencyImplied());
    return shortfall > Math.log(LEAST_SHORTFALL) + standardErrors * later.errorBeside(earlier);
  }

  private void setLevel(Round round) {
    level = round.inUse;
    levelLatency = round.latencySeen();
    sinceStep = null;
  }
}
