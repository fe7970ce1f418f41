package io.seawall.guard;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.function.LongSupplier;

/**
 * A clock that stands still while the whole JVM does, as in a long collection. The watchdog says
 * when it will next look, and the first thread to find that well past takes the excess for a pause.
 * So no thread sees the time jump, whichever wakes first.
 */
final class RunningTime implements LongSupplier {
  /** A thread may be this late on a machine that is merely busy, or held to a quota of CPU. */
  static final long SLACK_NANOS = MILLISECONDS.toNanos(100);

  /**
   * Each pause that is left out adds to a debt, which the time that counts pays off. With too much
   * debt a pause counts too, or a JVM that does little but collect would put its timeouts off.
   */
  private static final long MOST_DEBT_NANOS = SECONDS.toNanos(5);

  private static final long MOST_DEBT_OF_ONE_PAUSE_NANOS = SECONDS.toNanos(2);
  private static final long NEVER_NANOS = Long.MAX_VALUE / 4;

  private final LongSupplier source;
  private volatile long limit;
  private volatile long leftOut;
  private long debtPaidAt;

  // Of the recent pause that is felt for longest.
  private volatile long pausedAt;
  private volatile long pauseNanos;

  RunningTime(LongSupplier source) {
    this.source = source;
    debtPaidAt = source.getAsLong();
    pausedAt = debtPaidAt;
    limit = debtPaidAt + NEVER_NANOS;
  }

  @Override
  public long getAsLong() {
    // In this order, a pause between any two reads can only lead to the slow path.
    long latest = limit;
    long skipped = leftOut;
    long now = source.getAsLong() - skipped;
    return now - latest <= 0 ? now : expectLookWithin(0);
  }

  /** Returns the time now. */
  synchronized long expectLookWithin(long nanos) {
    long now = source.getAsLong() - leftOut;
    long late = now - limit;
    if (late > 0 && debtPaidAt - limit < MOST_DEBT_NANOS) {
      now = limit;
      leaveOut(late, now);
    }
    limit = now + nanos + SLACK_NANOS;
    return now;
  }

  /** All the pauses so far. */
  long leftOutNanos() {
    return leftOut;
  }

  boolean wasMostlyPaused(long start, long now) {
    return pausedAt - start >= 0 && pauseNanos > now - start;
  }

  private synchronized void leaveOut(long nanos, long now) {
    leftOut += nanos;
    debtPaidAt =
        now + Math.max(0, debtPaidAt - now) + Math.min(nanos, MOST_DEBT_OF_ONE_PAUSE_NANOS);
    if (nanos > pauseNanos - (now - pausedAt)) {
      pauseNanos = nanos;
      pausedAt = now;
    }
  }
}
