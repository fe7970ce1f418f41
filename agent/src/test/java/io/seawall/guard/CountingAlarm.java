package io.seawall.guard;

import java.util.concurrent.atomic.AtomicInteger;

final class CountingAlarm extends Alarm {
  final AtomicInteger rings = new AtomicInteger();

  CountingAlarm(Watchdog watchdog) {
    super(watchdog);
  }

  @Override
  public void run() {
    rings.incrementAndGet();
  }
}
