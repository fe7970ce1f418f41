package io.seawall.guard;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Notices that a server is slow for lack of CPU. It then takes requests in no faster than it serves
 * them, so their numbers look just as after a slower dependency.
 */
final class BusyCores {
  private static final double BUSY = 0.8;
  private static final long LEAST_NANOS = SECONDS.toNanos(1);
  private static final int LEAST_SAMPLES = 40;

  private final LongSupplier cpuNanos;
  private @Nullable Round stretch;
  private long cpuNanosBefore;

  BusyCores(LongSupplier cpuNanos) {
    this.cpuNanos = cpuNanos;
  }

  void forgetRounds() {
    stretch = null;
  }

  /** Takes the next round. Returns the latest stretch if it was slow and the cores were busy. */
  @Nullable Round after(Round round, boolean slow) {
    Round current = stretch;
    if (!slow) {
      stretch = null;
    } else if (current == null) {
      stretch = new Round(round.end());
      cpuNanosBefore = cpuNanos.getAsLong();
    } else {
      current.append(round);
      if (current.samples() >= LEAST_SAMPLES && current.nanos() >= LEAST_NANOS) {
        stretch = null;
        double used = (double) (cpuNanos.getAsLong() - cpuNanosBefore);
        return used >= BUSY * current.nanos() ? current : null;
      }
    }
    return null;
  }
}
