package io.seawall.guard;

import io.seawall.policy.Durations;
import java.util.concurrent.atomic.AtomicBoolean;

/** A permit's wait at a gate, until it is served, its {@code max-wait} is over or it times out. */
abstract class QueueWait extends Alarm implements Gate.Waiter {
  private final Permit permit;
  private final Gate gate;
  private final long maxWait;
  private final AtomicBoolean over = new AtomicBoolean();
  private boolean endsWithTheCallsTime;

  QueueWait(Permit permit, Gate gate, long maxWait) {
    super(permit.guard.watchdog);
    this.permit = permit;
    this.gate = gate;
    this.maxWait = maxWait;
  }

  /** Returns false if the permit has no use for what it was given. */
  abstract boolean served(long now);

  abstract void waitedInVain(String more);

  /** The total timeout or the deadline came before {@code max-wait}. */
  abstract void ranOutOfTime();

  void begin(long now) {
    long timeLeft = permit.timeLeft(now);
    endsWithTheCallsTime = timeLeft < maxWait;
    armAt(now + Math.min(maxWait, timeLeft));
    gate.enqueue(this);
    // Another thread may have ended the wait before it was in the queue.
    if (over.get()) {
      disarm();
      gate.dequeue(this);
    }
  }

  @Override
  public boolean accept() {
    if (!over.compareAndSet(false, true)) {
      return false;
    }
    disarm();
    return served(permit.guard.watchdog.now());
  }

  @Override
  public void run() {
    if (!giveUp()) {
      return;
    }
    if (endsWithTheCallsTime) {
      ranOutOfTime();
    } else {
      waitedInVain(", also after " + Durations.format(maxWait));
    }
  }

  @Override
  protected void runAgain() {
    if (!permit.admission().verdict.isDone()) {
      permit.end(Outcome.IGNORED);
    }
  }

  boolean giveUp() {
    if (!over.compareAndSet(false, true)) {
      return false;
    }
    disarm();
    gate.dequeue(this);
    return true;
  }
}
