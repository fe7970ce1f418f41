package io.seawall.guard;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * One thread that looks at the armed alarms every tick, and hands those that are due to helpers.
 */
public final class Watchdog implements Runnable {
  private static final long TICK_NANOS = MILLISECONDS.toNanos(10);

  /** Waking the watchdog costs the caller a system call, so it stays up between sparse calls. */
  private static final int IDLE_TICKS_BEFORE_SLEEP = 200;

  private final LongSupplier clock;
  private final Executor helpers;
  private final AtomicReference<@Nullable Alarm> enrolled = new AtomicReference<>();
  private final List<Alarm> watched = new ArrayList<>();
  private final List<Alarm> due = new ArrayList<>();
  private volatile @Nullable Thread sleeper;
  private volatile long lastScan;

  public Watchdog(LongSupplier clock, Executor helpers) {
    this.clock = clock;
    this.helpers = helpers;
    lastScan = clock.getAsLong();
  }

  /** Monotonic nanoseconds, which mean something only as differences. */
  public long now() {
    return clock.getAsLong();
  }

  /** When the latest scan began. While an alarm is armed, that is the time to within a tick. */
  public long lastScan() {
    return lastScan;
  }

  @Override
  public void run() {
    int idleTicks = IDLE_TICKS_BEFORE_SLEEP;
    while (true) {
      // An application may interrupt every thread it finds, and a set flag would end each park.
      Thread.interrupted();
      if (idleTicks < IDLE_TICKS_BEFORE_SLEEP) {
        LockSupport.parkNanos(TICK_NANOS);
      } else {
        sleepUntilEnrolment();
      }
      try {
        idleTicks = scan() ? 0 : idleTicks + 1;
      } catch (OutOfMemoryError passing) {
        // Timeouts matter most when memory or threads run out. The next scan takes up the rest.
        idleTicks = 0;
      }
    }
  }

  /** One look at every alarm. Returns whether there was any. Tests call it on a fake clock. */
  public boolean scan() {
    lastScan = now();
    Alarm alarm = enrolled.getAndSet(null);
    boolean busy = alarm != null || !watched.isEmpty();
    inspectWatched();
    while (alarm != null) {
      Alarm next = alarm.nextEnrolled;
      alarm.nextEnrolled = null;
      if (alarm.inspect()) {
        watched.add(alarm);
      }
      alarm = next;
    }
    for (int last = due.size() - 1; last >= 0; last--) {
      helpers.execute(due.get(last));
      due.remove(last);
    }
    return busy;
  }

  void enrol(Alarm alarm) {
    Alarm head;
    do {
      head = enrolled.get();
      alarm.nextEnrolled = head;
    } while (!enrolled.compareAndSet(head, alarm));
    LockSupport.unpark(sleeper);
  }

  void ring(Alarm alarm) {
    due.add(alarm);
  }

  private void inspectWatched() {
    for (int i = watched.size() - 1; i >= 0; i--) {
      if (!watched.get(i).inspect()) {
        int last = watched.size() - 1;
        watched.set(i, watched.get(last));
        watched.remove(last);
      }
    }
  }

  private void sleepUntilEnrolment() {
    sleeper = Thread.currentThread();
    if (enrolled.get() == null) {
      LockSupport.park(this);
    }
    sleeper = null;
  }
}
