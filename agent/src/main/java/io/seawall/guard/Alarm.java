package io.seawall.guard;

import java.util.concurrent.atomic.AtomicLongFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * A deadline that the {@link Watchdog} watches. Its owner arms and disarms it any number of times,
 * from one thread at a time, at the cost of one compare-and-set each. Once it has rung it is spent.
 */
public abstract class Alarm implements Runnable {
  private static final AtomicLongFieldUpdater<Alarm> STATE =
      AtomicLongFieldUpdater.newUpdater(Alarm.class, "state");

  private static final long ARMED = 1;
  private static final long RUNG = 2;
  private static final long ENROLLED = 4;
  private static final long UNSTAMPED = 8;

  /** Counts the armings, so that the watchdog cannot ring one for the deadline of another. */
  private static final long ONE_ARMING = 16;

  private static final long FIRST_REPEAT_NANOS = 100_000_000;
  private static final int MOST_DOUBLINGS = 8;

  private final Watchdog watchdog;
  private volatile long state;

  /** The deadline, or the delay while UNSTAMPED. Published by the write of the state. */
  private long time;

  private long stampedState;
  private long stampedAt;

  /** How often its ringing has run out of memory. Published by the enrolment. */
  private int failures;

  @Nullable Alarm nextEnrolled;

  protected Alarm(Watchdog watchdog) {
    this.watchdog = watchdog;
  }

  /** Rings. It runs on a helper thread, and must not wait for a network or an application. */
  @Override
  public abstract void run();

  /** Rings once more, since memory ran out at some point of the last ringing. */
  protected void runAgain() {
    run();
  }

  /**
   * Has {@link #runAgain} called, and needs no memory for that. The pauses grow, since each
   * allocation that fails costs a full collection. It is called at most once for each ringing.
   */
  protected final void ringAgainLater() {
    stampedAt = watchdog.now() + (FIRST_REPEAT_NANOS << Math.min(failures++, MOST_DOUBLINGS));
    watchdog.enrol(this);
  }

  /** Asked at each tick once it is due. It runs on the watchdog's thread, so it takes no lock. */
  protected boolean mayRing() {
    return true;
  }

  /** Arms a disarmed alarm. Returns false if it is spent. */
  public final boolean armAt(long deadline) {
    return arm(deadline, 0);
  }

  /** Like {@link #armAt}, but reads no clock, and so rings up to one tick later. */
  public final boolean armAfter(long delayNanos) {
    return arm(delayNanos, UNSTAMPED);
  }

  /** Returns false if the watchdog was first: the alarm has rung, or is about to. */
  public final boolean disarm() {
    while (true) {
      long seen = state;
      if ((seen & ARMED) == 0) {
        return (seen & RUNG) == 0;
      }
      if (STATE.compareAndSet(this, seen, seen & ~ARMED)) {
        return true;
      }
    }
  }

  public final boolean hasRung() {
    return (state & RUNG) != 0;
  }

  private boolean arm(long when, long flags) {
    time = when;
    while (true) {
      long seen = state;
      if ((seen & RUNG) != 0) {
        return false;
      }
      long armed = ((seen & ~UNSTAMPED) + ONE_ARMING) | ARMED | ENROLLED | flags;
      if (STATE.compareAndSet(this, seen, armed)) {
        if ((seen & ENROLLED) == 0) {
          watchdog.enrol(this);
        }
        return true;
      }
    }
  }

  /** The watchdog's look at this alarm. Returns whether it must look again. */
  final boolean inspect() {
    long seen = state;
    if ((seen & (ARMED | RUNG)) == 0) {
      return !STATE.compareAndSet(this, seen, seen & ~ENROLLED);
    }
    if (seen == RUNG ? watchdog.lastScan() - stampedAt < 0 : !isDue(seen) || !mayRing()) {
      return true;
    }
    watchdog.makeRoomToRing();
    if (!STATE.compareAndSet(this, seen, RUNG)) {
      return true;
    }
    watchdog.ring(this);
    return false;
  }

  final void ring() {
    if (failures == 0) {
      run();
    } else {
      runAgain();
    }
  }

  private boolean isDue(long seen) {
    if ((seen & UNSTAMPED) == 0) {
      return watchdog.lastScan() - time >= 0;
    }
    if (stampedState != seen) {
      stampedState = seen;
      // Not the start of the scan, which may lie before the arming.
      stampedAt = watchdog.now();
    }
    return watchdog.lastScan() - stampedAt >= time;
  }
}
