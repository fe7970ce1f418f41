package io.seawall.guard;

import static java.util.concurrent.TimeUnit.SECONDS;

/** Has the meter count a good response whose body the application does not start to read. */
final class UnreadBody extends Alarm {
  static final long GRACE_NANOS = SECONDS.toNanos(1);

  private final Permit permit;
  private final Measurement measurement;
  private final long waitedNanos;
  private boolean isCounted;

  UnreadBody(Permit permit, Measurement measurement, long waitedNanos) {
    super(permit.guard.watchdog);
    this.permit = permit;
    this.measurement = measurement;
    this.waitedNanos = waitedNanos;
  }

  @Override
  public void run() {
    if (!permit.hasEnded() && claim()) {
      measurement.answered(permit, Outcome.SUCCESS, waitedNanos);
    }
  }

  /** Whether the response has yet to be counted. Only one who asks is told so. */
  synchronized boolean claim() {
    boolean was = isCounted;
    isCounted = true;
    return !was;
  }
}
