package io.seawall.guard;

import org.jspecify.annotations.Nullable;

/**
 * Notices that a server's workers are all busy. Its queue is then out of sight, and so is the true
 * demand: the concurrency stands still, and fewer requests end than were arriving while it rose.
 */
final class BusyWorkers {
  private static final double RISE = 1.2;
  private static final int LEAST_RISE = 6;
  private static final int LEAST_SAMPLES = 40;

  private int mark;
  private boolean rising;
  private long riseStart;
  private int arrivals;

  /** A low estimate of the arrivals in a nanosecond, from the last rise. */
  private double demand;

  private @Nullable Round plateau;

  void arrived(long now, int inUse) {
    arrivals++;
    if (inUse < mark / 2) {
      mark = inUse;
      rising = false;
      demand = 0;
      plateau = null;
    } else if (inUse > RISE * mark + LEAST_RISE) {
      mark = inUse;
      plateau = null;
      if (rising) {
        demand = (arrivals - 2 * Math.sqrt(arrivals)) / (double) Math.max(1, now - riseStart);
      } else {
        rising = true;
        riseStart = now;
        arrivals = 0;
      }
    }
  }

  /** Takes the next round. Returns the latest stretch if all workers were busy throughout it. */
  @Nullable Round after(Round round) {
    Round stretch = plateau;
    if (stretch == null) {
      // This round has part of the rise.
      plateau = new Round(round.end());
      return null;
    }
    stretch.append(round);
    if (stretch.samples() < LEAST_SAMPLES || stretch.nanos() < stretch.latencyImplied()) {
      return null;
    }
    plateau = new Round(round.end());
    rising = false;
    // By chance alone, the variance would be about the concurrency.
    double jitter = (stretch.varianceOfConcurrency() - 1) / stretch.concurrency();
    double served = (stretch.samples() + 2 * Math.sqrt(stretch.samples())) / stretch.nanos();
    // On busy cores, some workers are always between two requests.
    boolean full = (jitter < 0.01 && served < demand) || (jitter < 0.25 && served < 0.7 * demand);
    return full && stretch.latencySeen() > 0.6 * stretch.latencyImplied() ? stretch : null;
  }
}
