package io.seawall.guard;

import static io.seawall.policy.settings.TimeoutSettings.NONE;

import org.jspecify.annotations.Nullable;

/** Tells the meter how one attempt went. A permit has one only where calls are measured. */
final class Measurement {
  private final Meter meter;
  private volatile boolean stream;
  private volatile @Nullable UnreadBody unread;
  private boolean isLongRead;

  Measurement(Meter meter) {
    this.meter = meter;
  }

  void streams() {
    stream = true;
  }

  /** The report must also hear of a body that is read for long, or never. */
  void readPaused(Permit permit) {
    long waited = permit.guard.watchdog.now() - permit.start();
    if (!stream && waited > Meter.LONG_NANOS && becomesALongRead()) {
      meter.stillReading();
    }
    if (unread == null && !permit.hadAnErrorReply() && !permit.hasEnded()) {
      UnreadBody alarm = new UnreadBody(permit, this, waited);
      unread = alarm;
      alarm.armAfter(UnreadBody.GRACE_NANOS);
    }
  }

  void stopWatching() {
    UnreadBody alarm = unread;
    if (alarm != null) {
      alarm.disarm();
    }
  }

  void ended(Permit permit, Outcome outcome, long waitedNanos) {
    stopWatching();
    boolean failed = outcome == Outcome.FAILURE;
    boolean ignored = outcome == Outcome.IGNORED;
    if (permit.role == Role.CONNECT && (failed || ignored)) {
      // An empty pool or a wrong password is nothing to a breaker, but the application has failed.
      failed = !permit.wasRejected();
      if (!permit.isRetry()) {
        meter.count(Count.FAILED_CONNECTS);
      }
    }
    UnreadBody alarm = unread;
    if (failed) {
      failed(permit);
    } else if (!ignored && (alarm == null || alarm.claim())) {
      long waited =
          waitedNanos == NONE ? permit.guard.watchdog.now() - permit.start() : waitedNanos;
      answered(permit, outcome, waited);
    }
  }

  void answered(Permit permit, Outcome outcome, long waitedNanos) {
    meter.ended(permit.role, outcome, waitedNanos, stream);
  }

  /** The meter takes each timeout for a failure already. */
  void failed(Permit permit) {
    if (!permit.hasTimedOut()) {
      meter.ended(permit.role, Outcome.FAILURE, 0, false);
    }
  }

  private synchronized boolean becomesALongRead() {
    boolean was = isLongRead;
    isLongRead = true;
    return !was;
  }
}
