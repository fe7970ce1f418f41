package io.seawall.call;

import static io.seawall.policy.settings.TimeoutSettings.NONE;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.seawall.guard.Alarm;
import io.seawall.guard.Deadline;
import io.seawall.guard.Guard;
import io.seawall.guard.Permit;
import io.seawall.guard.Waiter;
import io.seawall.guard.Waiters;
import io.seawall.guard.Watchdog;
import org.jspecify.annotations.Nullable;

/**
 * Times one attempt. It runs, and the attempt has its place in the bulkhead, only while the
 * application waits. So with a 1 s timeout, 400 ms for the headers leave 600 ms for all the reads
 * of the body together, however long the application takes between them.
 */
public final class Clock extends Alarm {
  /** How long an attempt stays in the bulkhead between two steps of the application. */
  static final long STEP_GRACE_NANOS = MILLISECONDS.toNanos(250);

  private final Watchdog watchdog;

  /** Published to the thread that rings by the arming. Null while the clock is free. */
  private @Nullable Attempt<?> attempt;

  private long allowanceNanos;
  private long idleNanos;
  private long waitedNanos;
  private long waitingSince;
  private int waits;
  private boolean stopped;
  private boolean heedsDeadline;
  private boolean idleIsNearest;
  private long idleSince;

  // The time waited when bytes first and last moved, in the present stage.
  private long firstProgress = NONE;
  private long lastProgress;

  private @Nullable Alarm stepGrace;

  /** The attempt's among the calls in flight, from {@link #start} to {@link #stop}. */
  private int slot = Waiters.NO_SLOT;

  private boolean isHeld;

  Clock(Watchdog watchdog) {
    super(watchdog);
    this.watchdog = watchdog;
  }

  @Override
  public void run() {
    Attempt<?> overdue = attempt;
    if (overdue != null) {
      overdue.clockRang(idleIsNearest);
    }
  }

  /**
   * A deadline may have been lifted since the arming. And a client's queue makes progress as long
   * as the calls ahead get their answers.
   */
  @Override
  protected boolean mayRing() {
    Attempt<?> timed = attempt;
    if (!idleIsNearest && timed != null && hasLiftedDeadline(timed)) {
      long now = watchdog.lastScan();
      if (allowanceLeftAt(now) <= 0) {
        return true;
      }
      if (idleNanos == NONE || now - idleSince < idleNanos) {
        return false;
      }
      idleIsNearest = true;
    }
    if (!idleIsNearest
        || timed == null
        || !timed.isQueued()
        || !timed.permit.guard.hasAnsweredWithin(idleNanos)) {
      return true;
    }
    idleIsNearest = allowanceLeftAt(watchdog.lastScan()) > 0;
    return !idleIsNearest;
  }

  /** Starts the first of any number of waits, from when the permit was granted. */
  synchronized void start(Attempt<?> timed) {
    attempt = timed;
    isHeld = false;
    if (slot == Waiters.NO_SLOT && !stopped) {
      slot = timed.permit.guard.waiters.addWeakly(timed);
    }
    allowanceNanos = timed.allowanceNanos();
    idleNanos = timed.permit.timed().guard.policy.timeout.idleNanos;
    heedsDeadline = timed.permit.timed().deadline() != null;
    waitedNanos = 0;
    waits = 1;
    waitingSince = timed.permit.timed().start();
    rearm(waitingSince);
  }

  /**
   * Starts an attempt that is one wait on this thread. It rings up to a tick late, and so never
   * before the client has begun: a cancel that overtakes its statement would be lost.
   */
  void startSingleWait(Attempt<?> timed) {
    long nanos = timed.allowanceNanos();
    if (nanos != NONE) {
      attempt = timed;
      Permit permit = timed.permit;
      heedsDeadline = permit.timed().deadline() != null;
      idleNanos = NONE;
      waitingSince = permit.timed().start();
      // An injected delay has used some of it.
      armAfter(
          permit.guard.policy.fault == null ? nanos : nanos - (watchdog.now() - permit.start()));
    }
  }

  /** Holds it until the next {@link #start}. */
  synchronized void hold() {
    isHeld = true;
    disarm();
  }

  /** Ends a single wait. Unless it rang, the clock can then time another. */
  void free() {
    if (attempt != null) {
      disarm();
      attempt = null;
    }
  }

  boolean isFreeFor(Watchdog wanted) {
    return attempt == null && !hasRung() && watchdog == wanted;
  }

  /** Waits may overlap, as when one thread writes while another reads. */
  synchronized void beginWait() {
    if (!stopped && waits++ == 0) {
      disarmStepGrace();
      permit().resumeWaiting();
      waitingSince = watchdog.now();
      rearm(waitingSince);
    }
  }

  synchronized void endWait() {
    if (pause()) {
      permit().stopWaiting();
    }
  }

  /**
   * Ends one step of several, such as a connect that a request is to follow. The attempt stays in
   * the bulkhead and keeps a probe's slot, or too many calls would slip in. That lasts only a
   * moment, since the application may never take the next step.
   */
  synchronized void endStep() {
    if (!pause()) {
      return;
    }
    Guard guard = permit().timed().guard;
    if (guard.policy.bulkhead != null || guard.isBreaking()) {
      stepGrace = stepGrace != null && stepGrace.disarm() ? stepGrace : new StepGrace();
      stepGrace.armAfter(STEP_GRACE_NANOS);
    }
  }

  /** Starts the idle timeout again. */
  synchronized void progress() {
    if (!hasRung()) {
      lastProgress =
          waitedNanos + (waits > 0 ? Math.max(0, watchdog.lastScan() - waitingSince) : 0);
      firstProgress = Math.min(firstProgress, lastProgress);
    }
    if (waits > 0 && idleNanos != NONE) {
      rearm(watchdog.now());
    }
  }

  /** Progress that ends a stage, such as the wait for the headers. */
  synchronized void nextStage() {
    progress();
    firstProgress = NONE;
  }

  /** Leaves only the idle timeout, for a stream that is meant to go on. */
  synchronized void liftAllowance() {
    allowanceNanos = NONE;
    heedsDeadline = false;
    if (waits > 0) {
      rearm(watchdog.now());
    }
  }

  /** Stops for good. Returns the time that the application has waited. */
  synchronized long stop() {
    disarm();
    disarmStepGrace();
    waitedNanos += waits > 0 ? watchdog.now() - waitingSince : 0;
    waits = 0;
    stopped = true;
    if (slot != Waiters.NO_SLOT) {
      permit().guard.waiters.remove(slot);
      slot = Waiters.NO_SLOT;
    }
    return waitedNanos;
  }

  /** See {@link Waiter#waitingSince}. The call's earlier attempts and its queueing count too. */
  synchronized long applicationWaitingSince() {
    return waits <= 0 || stopped || isHeld
        ? Waiter.NOT_WAITING
        : waitingSince - waitedNanos - (permit().timed().start() - permit().callStart);
  }

  /** What a server may be told remains of the allowance during a wait, or {@code NONE}. */
  synchronized long firmAllowanceLeft() {
    long now = watchdog.now();
    return heedsDeadline
        ? leftOf(permit().timed().firmAllowanceNanos(), now)
        : allowanceLeftAt(now);
  }

  /** How long until it rings during a wait, or {@code NONE}. */
  synchronized long timeToRing() {
    long now = watchdog.now();
    return Math.min(allowanceLeftAt(now), idleNanos == NONE ? NONE : idleNanos - (now - idleSince));
  }

  /** Whether, when the allowance ran out, bytes had moved for longer than they had then rested. */
  synchronized boolean wasFlowing() {
    return !rangForIdle()
        && firstProgress != NONE
        && lastProgress - firstProgress > allowance() - lastProgress;
  }

  boolean rangForIdle() {
    return hasRung() && idleIsNearest;
  }

  private Permit permit() {
    return requireNonNull(attempt).permit;
  }

  /** Left armed, it would keep the whole call in memory, and then wake a timer for nothing. */
  private void disarmStepGrace() {
    if (stepGrace != null) {
      stepGrace.disarm();
    }
  }

  /** Returns whether that was the last wait. */
  private boolean pause() {
    if (stopped || --waits != 0) {
      return false;
    }
    disarm();
    waitedNanos += watchdog.now() - waitingSince;
    return true;
  }

  private long allowanceLeftAt(long now) {
    return leftOf(allowance(), now);
  }

  private long leftOf(long allowance, long now) {
    return allowance == NONE ? NONE : allowance - waitedNanos - (now - waitingSince);
  }

  private long allowance() {
    Attempt<?> timed = attempt;
    return timed != null && hasLiftedDeadline(timed)
        ? timed.permit.timed().allowanceNanos()
        : allowanceNanos;
  }

  private boolean hasLiftedDeadline(Attempt<?> timed) {
    Deadline deadline = heedsDeadline ? timed.permit.timed().deadline() : null;
    return deadline != null && deadline.isLifted();
  }

  private void rearm(long now) {
    if (!disarm()) {
      return;
    }
    long left = allowanceLeftAt(now);
    idleSince = now;
    idleIsNearest = idleNanos < left;
    if (Math.min(left, idleNanos) != NONE) {
      armAt(now + Math.min(left, idleNanos));
    }
  }

  private final class StepGrace extends Alarm {
    StepGrace() {
      super(watchdog);
    }

    @Override
    public void run() {
      synchronized (Clock.this) {
        if (waits == 0) {
          permit().neglected();
        }
      }
    }
  }
}
