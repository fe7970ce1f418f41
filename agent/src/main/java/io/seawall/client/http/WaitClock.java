package io.seawall.client.http;

import static io.seawall.policy.settings.TimeoutSettings.NONE;

import io.seawall.guard.Alarm;
import io.seawall.guard.Attempt;
import io.seawall.guard.Limit;
import io.seawall.guard.Watchdog;
import org.jspecify.annotations.Nullable;

/** Runs an attempt's allowance down, and holds its permit, only while the application waits. */
final class WaitClock extends Alarm {
  private final Attempt attempt;
  private final Watchdog watchdog;
  private final Runnable onTimeout;
  private final long idleNanos;
  private long allowanceNanos;
  private long waitedNanos;
  private long waitingSince;
  private int waits;
  private boolean stopped;
  private @Nullable Gap gap;
  private volatile Limit nearest;

  WaitClock(Attempt attempt, Runnable onTimeout) {
    super(attempt.guard.watchdog);
    this.attempt = attempt;
    this.onTimeout = onTimeout;
    watchdog = attempt.guard.watchdog;
    idleNanos = attempt.guard.policy.timeout.idleNanos;
    allowanceNanos = attempt.allowanceNanos();
    nearest = attempt.limit();
  }

  @Override
  public void run() {
    onTimeout.run();
  }

  /** The first wait, for which admission has already given a permit. */
  synchronized void start() {
    allowanceNanos = attempt.allowanceNanos();
    waitedNanos = 0;
    waits = 1;
    waitingSince = attempt.start();
    rearm(waitingSince);
  }

  /** Holds it until {@link #start}, for a late admission. Returns false if the time has run out. */
  synchronized boolean hold() {
    return disarm();
  }

  /** Waits may overlap. Returns false if the time has run out. */
  synchronized boolean beginWait() {
    if (!stopped && waits++ == 0) {
      attempt.resumeWaiting();
      waitingSince = watchdog.now();
      rearm(waitingSince);
    }
    return !hasRung();
  }

  /** Returns false if the time has run out. */
  synchronized boolean endWait() {
    if (!stopped && --waits == 0) {
      disarm();
      waitedNanos += watchdog.now() - waitingSince;
      attempt.stopWaiting();
    }
    return !hasRung();
  }

  /** Like {@link #endWait}, but keeps the permit for a moment: see {@link Gap}. */
  synchronized void beginGap() {
    if (!stopped && --waits == 0) {
      disarm();
      waitedNanos += watchdog.now() - waitingSince;
      if (attempt.guard.policy.bulkhead != null) {
        gap = gap != null && gap.disarm() ? gap : new Gap(watchdog, this);
        gap.armAfter(Gap.GRACE_NANOS);
      }
    }
  }

  synchronized void releaseIdlePermit() {
    if (waits == 0) {
      attempt.stopWaiting();
    }
  }

  synchronized void progress() {
    if (waits > 0 && idleNanos != NONE) {
      rearm(watchdog.now());
    }
  }

  /** Leaves only the idle limit, for a stream that is meant to go on. */
  synchronized void liftAllowance() {
    allowanceNanos = NONE;
    if (waits > 0) {
      rearm(watchdog.now());
    }
  }

  /** Stops for good. Returns the time that the application has waited. */
  synchronized long stop() {
    disarm();
    waitedNanos += waits > 0 ? watchdog.now() - waitingSince : 0;
    waits = 0;
    stopped = true;
    return waitedNanos;
  }

  /** What remains of the allowance during a wait, or {@code NONE}. */
  synchronized long allowanceLeft() {
    return allowanceLeftAt(watchdog.now());
  }

  /** The limit that ran out, or will first. */
  Limit nearestLimit() {
    return nearest;
  }

  private long allowanceLeftAt(long now) {
    return allowanceNanos == NONE ? NONE : allowanceNanos - waitedNanos - (now - waitingSince);
  }

  private void rearm(long now) {
    if (!disarm()) {
      return;
    }
    long left = allowanceLeftAt(now);
    nearest = idleNanos < left ? Limit.IDLE : attempt.limit();
    if (Math.min(left, idleNanos) != NONE) {
      armAt(now + Math.min(left, idleNanos));
    }
  }
}
