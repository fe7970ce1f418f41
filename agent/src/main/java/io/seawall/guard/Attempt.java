package io.seawall.guard;

import static io.seawall.policy.settings.TimeoutSettings.NONE;

import io.seawall.policy.settings.BreakerSettings;
import io.seawall.policy.settings.RetrySettings;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * One try of a call: admit it, run it within its allowance, end it, and perhaps retry. It owns
 * whatever the try was given, and gives each thing back once, whichever thread ends it.
 */
public class Attempt {
  private static final AtomicIntegerFieldUpdater<Attempt> STATE =
      AtomicIntegerFieldUpdater.newUpdater(Attempt.class, "state");

  private static final int HOLDS_PERMIT = 1;
  private static final int BREAKER_TOLD = 2;
  private static final int BUDGET_TOLD = 4;
  private static final int ENDED = 8;
  private static final int ANSWERED = 16;
  private static final int FAILED_STATUS = 32;
  private static final int STREAM = 64;
  private static final int LONG_READ = 128;
  private static final int MEASURED_UNREAD = 256;

  public final Guard guard;
  final Role role;
  private final int number;
  private final long callStart;
  private final @Nullable Deadline deadline;
  private volatile int state;

  /** When it was admitted; for a retry, until then, when its pause ends. */
  long start;

  Ticket ticket = Ticket.UNCOUNTED;
  private volatile @Nullable Admission admission;
  private volatile @Nullable UnreadBody unread;
  private volatile boolean waitsLocally;

  /** How long after its start it first reached for the destination. */
  private volatile long queuedNanos = NONE;

  Attempt(Guard guard, Role role, int number, long callStart, @Nullable Deadline deadline) {
    this.deadline = deadline;
    this.guard = guard;
    this.role = role;
    this.number = number;
    this.callStart = callStart;
    start = callStart;
  }

  /**
   * Waits out a retry's pause, then passes each {@link Gate}. The result is null when the attempt
   * may run; otherwise the attempt has ended. It may complete on another call's thread.
   */
  public CompletableFuture<@Nullable Problem> admit() {
    if (number > 1) {
      return admission().pauseUntil(start, Gate.BREAKER_AND_RATE_LIMIT);
    }
    return Gate.BREAKER_AND_RATE_LIMIT.pass(this, start);
  }

  /** {@link #admit} for a blocking caller. An interrupt ends the attempt. */
  public @Nullable Problem awaitAdmission() throws InterruptedException {
    return await(admit());
  }

  /** Waits for what {@link #admit} returned. An interrupt ends the attempt. */
  public @Nullable Problem await(CompletableFuture<@Nullable Problem> verdict)
      throws InterruptedException {
    try {
      return verdict.get();
    } catch (InterruptedException e) {
      end(Outcome.IGNORED);
      throw e;
    } catch (ExecutionException impossible) {
      throw new IllegalStateException(impossible);
    }
  }

  /**
   * The timeout or error with which the fault section fails this admitted attempt, if any. The
   * adapter then makes no real call, and goes on as after such a failure.
   */
  public @Nullable Problem injected() {
    Admission own = admission;
    return own == null ? null : own.injected;
  }

  /** When it was admitted, on the watchdog's clock. */
  public long start() {
    return start;
  }

  /** How long from its start it may keep the application waiting, or {@code NONE}. */
  public long allowanceNanos() {
    return Math.min(guard.policy.timeout.attemptNanos, timeLeft(start));
  }

  /** The key that sets the allowance. */
  public Limit limit() {
    return timeLeft(start) < guard.policy.timeout.attemptNanos ? outerLimit() : Limit.ATTEMPT;
  }

  /** Says what it now waits for: the destination, or the client's queue or the application. */
  public void waitsForDestination(boolean destination) {
    if (destination && waitsLocally && queuedNanos == NONE) {
      queuedNanos = guard.watchdog.now() - start;
    }
    waitsLocally = !destination;
  }

  /**
   * Ends an attempt whose time ran out. That counts against a destination that it was waiting for,
   * and that had half the time or has been silent anyway.
   */
  public void endAsTimedOut() {
    boolean hadLittleTime = queuedNanos != NONE && queuedNanos > (guard.watchdog.now() - start) / 2;
    boolean blamed = !waitsLocally && (!hadLittleTime || guard.silent);
    if (blamed && !hasEnded()) {
      guard.silent = true;
    }
    end(blamed ? Outcome.FAILURE : Outcome.IGNORED);
  }

  /** Takes note of a response's status. A good one counts as a success unless its body fails. */
  public void answered(int status) {
    BreakerSettings breaker = guard.policy.breaker;
    RetrySettings retry = guard.policy.retry;
    int before = set(status >= 500 ? ANSWERED | FAILED_STATUS : ANSWERED);
    if (guard.silent) {
      guard.silent = false;
    }
    // Counted now, since many applications never read or close an error's body.
    if (status >= 500 && (before & (FAILED_STATUS | ENDED)) == 0 && guard.callMeter != null) {
      guard.callMeter.ended(role, Outcome.FAILURE, 0, false);
    }
    sampleForLimit(status == 429 || status == 503 || status == 504);
    if (breaker != null && breaker.statuses.contains(status)) {
      settle(Outcome.FAILURE);
    } else {
      if (breaker != null && (before & (ANSWERED | BREAKER_TOLD)) == 0) {
        countGoodHeaders(breaker);
      }
      boolean declined = status >= 500 || (retry != null && retry.statuses.contains(status));
      if ((set(BUDGET_TOLD) & BUDGET_TOLD) == 0) {
        tellBudget(declined ? Outcome.DECLINED : Outcome.SUCCESS);
      }
    }
  }

  /** The response is meant to go on, so only the idle limit is left. */
  public void streams() {
    set(STREAM);
  }

  /** Fixes the outcome of an attempt that goes on, such as a stream. The first outcome stands. */
  public void settle(Outcome outcome) {
    conclude(set(BREAKER_TOLD | BUDGET_TOLD), outcome, NONE);
  }

  /** Gives the permit back while the application is not waiting. */
  public void stopWaiting() {
    ticket.waiting(false);
    Bulkhead bulkhead = guard.bulkheadFor(role);
    if (bulkhead != null && (update(0, HOLDS_PERMIT) & HOLDS_PERMIT) != 0) {
      bulkhead.release();
    }
    if (guard.callMeter != null
        && (state & (ANSWERED | STREAM | LONG_READ)) == ANSWERED
        && guard.watchdog.now() - start > Meter.LONG_NANOS
        && (set(LONG_READ) & LONG_READ) == 0) {
      guard.callMeter.stillReading();
    }
    if (guard.callMeter != null
        && unread == null
        && (state & (ANSWERED | FAILED_STATUS | ENDED)) == ANSWERED) {
      UnreadBody alarm = new UnreadBody(this, guard.watchdog.now() - start);
      unread = alarm;
      alarm.armAfter(UnreadBody.GRACE_NANOS);
    }
  }

  /** Takes a permit again, even beyond the limit. */
  public void resumeWaiting() {
    ticket.waiting(true);
    disarmUnread();
    Bulkhead bulkhead = guard.bulkheadFor(role);
    if (bulkhead != null) {
      bulkhead.acquireRegardless();
      if (!takePermit(bulkhead)) {
        bulkhead.release();
      }
    }
  }

  /** Ends the attempt, also while it awaits admission. Only the first call has an effect. */
  public void end(Outcome outcome) {
    end(outcome, NONE);
  }

  /** {@link #end(Outcome)} for an attempt that kept the application waiting only at times. */
  public void end(Outcome seen, long waitedNanos) {
    int before = update(BREAKER_TOLD | BUDGET_TOLD | ENDED, HOLDS_PERMIT);
    disarmUnread();
    boolean excused =
        seen == Outcome.FAILURE
            && deadline != null
            && deadline.cutShort(start, guard.watchdog.now());
    Outcome outcome = excused ? Outcome.IGNORED : seen;
    conclude(before, outcome, waitedNanos);
    if ((before & ENDED) == 0 && outcome != Outcome.IGNORED) {
      measure(before, outcome, waitedNanos);
    }
    Bulkhead bulkhead = guard.bulkheadFor(role);
    if (bulkhead != null && (before & HOLDS_PERMIT) != 0) {
      bulkhead.release();
    }
    Admission pending = admission;
    if (pending != null) {
      pending.cancel();
    }
  }

  /** Whether the number of attempts allows another. */
  public boolean hasAttemptsLeft() {
    return guard.policy.retry != null && number < guard.policy.retry.attempts;
  }

  /**
   * The next attempt, or null if the policy allows none. The caller has found the call safe to
   * repeat, and must admit or end what it gets.
   *
   * @param retryAfterNanos the pause that the server asked for, or 0
   */
  public @Nullable Attempt retry(long retryAfterNanos) {
    return retry(retryAfterNanos, NONE);
  }

  /** {@link #retry(long)} for a caller whose own timeout leaves it only so much time. */
  public @Nullable Attempt retry(long retryAfterNanos, long callersNanos) {
    RetrySettings retry = guard.policy.retry;
    if (retry == null || number >= retry.attempts || retryAfterNanos > retry.maxRetryAfterNanos) {
      return null;
    }
    long now = guard.watchdog.now();
    double share = retry.jitter ? guard.environment.random.getAsDouble() : 1;
    long pause = Math.max((long) (share * retry.longestPauseNanos(number)), retryAfterNanos);
    if (pause >= Math.min(timeLeft(now), callersNanos)) {
      return null;
    }
    if (guard.breaker != null && guard.breaker.state() == BreakerState.OPEN) {
      return null;
    }
    if (guard.budget != null && !guard.budget.tryTake()) {
      guard.count(Count.RETRIES_SUPPRESSED);
      return null;
    }
    guard.count(Count.RETRIES);
    Attempt next = new Attempt(guard, role, number + 1, callStart, deadline);
    next.start = now + pause;
    return next;
  }

  /** Takes over a permit that the bulkhead has counted. Returns false if it has no use for it. */
  boolean takePermit(Bulkhead bulkhead) {
    while (true) {
      int seen = state;
      if ((seen & (ENDED | HOLDS_PERMIT)) != 0) {
        return false;
      }
      if (STATE.compareAndSet(this, seen, seen | HOLDS_PERMIT)) {
        if (guard.callMeter != null) {
          guard.callMeter.waiting(role, bulkhead.inUse());
        }
        return true;
      }
    }
  }

  boolean hasEnded() {
    return (state & ENDED) != 0;
  }

  /** What the total timeout and the request's deadline leave, or {@code NONE}. */
  long timeLeft(long now) {
    return deadline == null ? totalLeft(now) : Math.min(totalLeft(now), deadline.nanosLeft(now));
  }

  /** Which of those two ends first. */
  Limit outerLimit() {
    return timeLeft(start) < totalLeft(start) ? Limit.DEADLINE : Limit.TOTAL;
  }

  Admission admission() {
    if (admission == null) {
      admission = new Admission(this);
    }
    return admission;
  }

  void measureUnread(long waitedNanos) {
    int before = set(MEASURED_UNREAD);
    if ((before & ENDED) == 0 && guard.callMeter != null) {
      guard.callMeter.ended(role, Outcome.SUCCESS, waitedNanos, (before & STREAM) != 0);
    }
  }

  private void disarmUnread() {
    UnreadBody alarm = unread;
    if (alarm != null) {
      alarm.disarm();
    }
  }

  private void countGoodHeaders(BreakerSettings breaker) {
    long now = guard.watchdog.now();
    if (!isSlow(now - start, breaker)) {
      ticket = ticket.answered(now);
    } else if ((set(BREAKER_TOLD) & BREAKER_TOLD) == 0) {
      ticket.record(Outcome.FAILURE, now);
    }
  }

  private void conclude(int before, Outcome outcome, long waitedNanos) {
    if ((before & BUDGET_TOLD) == 0) {
      tellBudget(outcome);
    }
    BreakerSettings breaker = guard.policy.breaker;
    boolean healthy = outcome == Outcome.SUCCESS || outcome == Outcome.DECLINED;
    if ((before & BREAKER_TOLD) != 0 || breaker == null || (healthy && !role.provesHealth)) {
      return;
    }
    // The time of an outcome that does not count is not worth a look at the clock.
    long now = outcome == Outcome.IGNORED ? start : guard.watchdog.now();
    boolean slow = isSlow(waitedNanos == NONE ? now - start : waitedNanos, breaker);
    ticket.record(healthy && slow ? Outcome.FAILURE : outcome, now);
  }

  /** The time in the client's own queue is not the destination's. */
  private boolean isSlow(long nanos, BreakerSettings breaker) {
    return nanos - (queuedNanos == NONE ? 0 : queuedNanos) > breaker.slowCallNanos;
  }

  private void tellBudget(Outcome outcome) {
    RetryBudget budget = guard.budget;
    if (budget == null) {
      return;
    }
    if (number > 1 && (outcome == Outcome.SUCCESS || outcome == Outcome.IGNORED)) {
      budget.giveBack();
    } else if (outcome == Outcome.SUCCESS) {
      budget.refill();
    }
  }

  private void measure(int before, Outcome outcome, long waitedNanos) {
    if (outcome == Outcome.FAILURE || (before & ANSWERED) == 0) {
      sampleForLimit(outcome == Outcome.FAILURE);
    }
    int counted = outcome == Outcome.FAILURE ? FAILED_STATUS : FAILED_STATUS | MEASURED_UNREAD;
    if (guard.callMeter != null && (before & counted) == 0) {
      long waited = waitedNanos == NONE ? guard.watchdog.now() - start : waitedNanos;
      guard.callMeter.ended(role, outcome, waited, (before & STREAM) != 0);
    }
  }

  private void sampleForLimit(boolean overloaded) {
    Bulkhead bulkhead = guard.bulkheadFor(role);
    if (bulkhead != null && bulkhead.isAuto()) {
      bulkhead.sample(start, guard.watchdog.now(), overloaded);
    }
  }

  private long totalLeft(long now) {
    long total = guard.policy.timeout.totalNanos;
    return total == NONE ? NONE : total - (now - callStart);
  }

  private int set(int flags) {
    return update(flags, 0);
  }

  /** Returns the state before. */
  private int update(int set, int clear) {
    while (true) {
      int seen = state;
      if (STATE.compareAndSet(this, seen, (seen | set) & ~clear)) {
        return seen;
      }
    }
  }
}
