package io.seawall.client.http;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.seawall.guard.Alarm;
import io.seawall.guard.Watchdog;

/**
 * The time between two steps of a blocking call, as between its connect and its request. The try
 * keeps its permit, or more calls than the bulkhead allows would slip in; but only for a moment,
 * since the application may never take the next step.
 */
final class Gap extends Alarm {
  static final long GRACE_NANOS = MILLISECONDS.toNanos(250);

  private final WaitClock clock;

  Gap(Watchdog watchdog, WaitClock clock) {
    super(watchdog);
    this.clock = clock;
  }

  @Override
  public void run() {
    clock.releaseIdlePermit();
  }
}
