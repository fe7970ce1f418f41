package io.seawall.guard;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import org.jspecify.annotations.Nullable;

/** Tells the failures that less load could cure from those that it could not. */
final class Losses {
  static final double TOLERATED = 0.1;
  private static final double MOST = 0.5;
  private static final double STANDARD_ERRORS = 3.5;
  private static final int LEAST_SAMPLES = 50;
  private static final int OVERFLOWED_CALLS = 5;
  private static final int STALLED_CALLS = 20;
  private static final long LEAST_HANG = MILLISECONDS.toNanos(100);

  private @Nullable Round stretch;
  private boolean lastFollowedLoad;

  private long lastSuccess;
  private long lastLatency;
  private long hangNanos;
  private int hungCalls;
  private long firstHung;

  Losses(long now) {
    lastSuccess = now;
  }

  void forgetRounds() {
    stretch = null;
    lastFollowedLoad = false;
  }

  /** Whether calls hang after their latency had grown into the timeout, as that of a queue does. */
  boolean isOverflow() {
    return hungCalls >= OVERFLOWED_CALLS && lastLatency > hangNanos / 2;
  }

  /** How long the latest call that hung took. */
  long hangNanos() {
    return hangNanos;
  }

  void succeeded(long start, long now) {
    lastSuccess = now;
    lastLatency = now - start;
    hungCalls = 0;
  }

  /**
   * Takes a failure. Returns whether calls only hang: none has succeeded, not even one that was
   * sent after the first had failed.
   */
  boolean isStallAfter(long start, long now, double shortestHang) {
    if (now - start < Math.max((double) LEAST_HANG, shortestHang) || lastSuccess - start > 0) {
      return false;
    }
    firstHung = hungCalls == 0 ? now : firstHung;
    hangNanos = now - start;
    hungCalls = Math.min(hungCalls + 1, STALLED_CALLS);
    return hungCalls == STALLED_CALLS && start - firstHung >= 0;
  }

  /**
   * Takes the next round. Returns the latest stretch if it and the one before followed the load.
   */
  @Nullable Round after(Round round, double unloadedLatency) {
    Round current = stretch == null ? new Round(round.start) : stretch;
    current.append(round);
    stretch = current;
    if (current.samples() < LEAST_SAMPLES || current.nanos() < 2 * current.latencyImplied()) {
      return null;
    }
    stretch = null;
    boolean twice = lastFollowedLoad;
    lastFollowedLoad = areTimeoutsOfAQueue(current, unloadedLatency) || areRefusals(current);
    return twice && lastFollowedLoad ? current : null;
  }

  /**
   * Unlike calls that hang at random, they come with good calls that are slow too. So do those of a
   * slower dependency, and the experiment that tells them apart pays only once most calls are lost.
   */
  static boolean areTimeoutsOfAQueue(Round round, double unloadedLatency) {
    return round.lossShare() > MOST
        && round.latencyOfLosses() > round.latencySeen()
        && round.latencySeen() > Math.max(2 * unloadedLatency, round.latencyOfLosses() / 2);
  }

  /** As from a server that answers 503 whenever it has too many calls at once. */
  static boolean areRefusals(Round round) {
    return round.lossShare() > TOLERATED && round.lossesFollowConcurrency() > STANDARD_ERRORS;
  }
}
