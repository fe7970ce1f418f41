package io.seawall.guard;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.seawall.jvm.HelperPools;
import io.seawall.jvm.log.Log;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * One thread that looks at the armed alarms every tick, and hands those that are due to helpers.
 * Wherever memory runs out in a scan, no alarm is lost, and the next scan takes up the rest.
 */
public final class Watchdog implements Runnable {
  static final long TICK_NANOS = MILLISECONDS.toNanos(10);

  /** With no alarm it still wakes, to notice a pause of the JVM and to tend the pools. */
  private static final long SLEEP_NANOS = MILLISECONDS.toNanos(100);

  /** After a pause, the time that threads get to read the answers that came meanwhile. */
  static final long CATCH_UP_NANOS = MILLISECONDS.toNanos(250);

  /** Waking the watchdog costs the caller a system call, so it stays up between sparse calls. */
  private static final int IDLE_TICKS_BEFORE_SLEEP = 200;

  private final RunningTime clock;
  private final Executor helpers;
  private final AtomicReference<@Nullable Alarm> enrolled = new AtomicReference<>();
  private final List<Alarm> watched = new ArrayList<>();
  private final ArrayList<Alarm> due = new ArrayList<>();
  private @Nullable Alarm arriving;
  private int idleTicks = IDLE_TICKS_BEFORE_SLEEP;
  private long knownPauseNanos;
  private boolean catchingUp;
  private volatile @Nullable Thread sleeper;
  private volatile long lastScan;

  public Watchdog(LongSupplier clock, Executor helpers) {
    this.clock = new RunningTime(clock);
    this.helpers = helpers;
    lastScan = now();
  }

  /** Monotonic nanoseconds, which mean something only as differences. Pauses are left out. */
  public long now() {
    return clock.getAsLong();
  }

  /** {@link #now}, for those that need nothing else of the watchdog. */
  public LongSupplier clock() {
    return clock;
  }

  /** When the latest scan began. While an alarm is armed, that is the time to within a tick. */
  public long lastScan() {
    return lastScan;
  }

  /** At most 100 ms ahead of {@link #now}, and far cheaper. */
  public long noEarlierThanNow() {
    return lastScan + SLEEP_NANOS;
  }

  /** Whether the JVM was paused for longer than it ran. Such a time says nothing about a host. */
  boolean wasMostlyPaused(long start, long now) {
    return clock.wasMostlyPaused(start, now);
  }

  @Override
  public void run() {
    Throwable unlogged = null;
    while (true) {
      try {
        if (unlogged != null) {
          // An allocation that fails costs a full collection, so the next must not follow at once.
          rest(SLEEP_NANOS);
          Throwable fault = unlogged;
          unlogged = null;
          Log.fault("timeouts were late", fault);
        }
        long restNanos = tick();
        if (HelperPools.tend() || restNanos > 0) {
          rest(Math.max(restNanos, TICK_NANOS));
        } else {
          sleepUntilEnrolment();
        }
      } catch (Throwable fault) {
        // Even a string constant needs memory at its first use, so nothing else is done here.
        unlogged = fault;
      }
    }
  }

  /**
   * Scans, unless the JVM has just been paused. Returns the time to the next tick, or 0 if idle.
   */
  long tick() {
    long now = clock.expectLookWithin(TICK_NANOS);
    long paused = clock.leftOutNanos() - knownPauseNanos;
    knownPauseNanos += paused;
    // Never twice in a row, so that pauses cannot keep it from scanning.
    catchingUp = paused > 0 && !catchingUp;
    if (catchingUp) {
      return Math.min(paused, CATCH_UP_NANOS);
    }
    idleTicks = scanAt(now) ? 0 : Math.min(idleTicks + 1, IDLE_TICKS_BEFORE_SLEEP);
    return idleTicks < IDLE_TICKS_BEFORE_SLEEP ? TICK_NANOS : 0;
  }

  /** One look at every alarm. Returns whether there was any. Tests call it on a fake clock. */
  public boolean scan() {
    return scanAt(now());
  }

  void enrol(Alarm alarm) {
    Alarm head;
    do {
      head = enrolled.get();
      alarm.nextEnrolled = head;
    } while (!enrolled.compareAndSet(head, alarm));
    LockSupport.unpark(sleeper);
  }

  /** Comes before an alarm is marked as rung, so that {@link #ring} cannot fail. */
  void makeRoomToRing() {
    due.ensureCapacity(due.size() + 1);
  }

  void ring(Alarm alarm) {
    due.add(alarm);
  }

  private boolean scanAt(long now) {
    lastScan = now;
    if (arriving == null) {
      arriving = enrolled.getAndSet(null);
    }
    boolean busy = arriving != null || !watched.isEmpty() || !due.isEmpty();
    try {
      inspectWatched();
      inspectArriving();
    } finally {
      for (int last = due.size() - 1; last >= 0; last--) {
        helpers.execute(new Ringing(due.get(last)));
        due.remove(last);
      }
    }
    return busy;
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

  private void inspectArriving() {
    while (arriving != null) {
      Alarm alarm = arriving;
      watched.add(alarm);
      arriving = alarm.nextEnrolled;
      alarm.nextEnrolled = null;
      if (!alarm.inspect()) {
        watched.remove(watched.size() - 1);
      }
    }
  }

  private void sleepUntilEnrolment() {
    sleeper = Thread.currentThread();
    if (enrolled.get() == null) {
      rest(SLEEP_NANOS);
    }
    sleeper = null;
  }

  private void rest(long nanos) {
    clock.expectLookWithin(nanos);
    // An application may interrupt every thread it finds, and a set flag would end each park.
    Thread.interrupted();
    LockSupport.parkNanos(this, nanos);
  }
}
