package io.seawall.guard;

import static java.util.concurrent.TimeUnit.SECONDS;

/** Has the meter count a good response whose body the application does not start to read. */
final class UnreadBody extends Alarm {
  static final long GRACE_NANOS = SECONDS.toNanos(1);

  private final Permit permit;
  private final long waitedNanos;

  UnreadBody(Permit permit, long waitedNanos) {
    super(permit.guard.watchdog);
    this.permit = permit;
    this.waitedNanos = waitedNanos;
  }

  @Override
  public void run() {
    permit.measureUnread(waitedNanos);
  }
}
