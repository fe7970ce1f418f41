package io.seawall.guard;

import static io.seawall.policy.TimeoutSettings.NONE;

import io.seawall.policy.BreakerSettings;
import io.seawall.policy.RetrySettings;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * One try of a call: admit it, run it within its allowance, end it, and perhaps retry. It owns
 * whatever the try was given, and gives each thing back once, whichever thread ends it.
 */
public final class Attempt {
  private static final CompletableFuture<@Nullable Problem> ADMITTED =
      CompletableFuture.completedFuture(null);
  private static final AtomicIntegerFieldUpdater<Attempt> STATE =
      AtomicIntegerFieldUpdater.newUpdater(Attempt.class, "state");

  private static final int HOLDS_PERMIT = 1;
  private static final int BREAKER_TOLD = 2;
  private static final int BUDGET_TOLD = 4;
  private static final int ENDED = 8;

  public final Guard guard;
  final Role role;
  private final int number;
  private final long callStart;
  private volatile int state;

  /** When it was admitted; for a retry, until then, when its pause ends. */
  private long start;

  private Ticket ticket = Ticket.UNCOUNTED;
  private volatile @Nullable Admission admission;

  Attempt(Guard guard, Role role, int number, long callStart) {
    this.guard = guard;
    this.role = role;
    this.number = number;
    this.callStart = callStart;
    start = callStart;
  }

  /**
   * Waits out a retry's pause, then asks the breaker and the bulkhead. The result is null when the
   * attempt may run; otherwise the attempt has ended. It may complete on another call's thread.
   */
  public CompletableFuture<@Nullable Problem> admit() {
    if (number > 1) {
      return admission().pauseUntil(start);
    }
    return admitNow(start);
  }

  /** {@link #admit} for a blocking caller. An interrupt ends the attempt. */
  public @Nullable Problem awaitAdmission() throws InterruptedException {
    try {
      return admit().get();
    } catch (InterruptedException e) {
      end(Outcome.IGNORED);
      throw e;
    } catch (ExecutionException impossible) {
      throw new IllegalStateException(impossible);
    }
  }

  /** When it was admitted, on the watchdog's clock. */
  public long start() {
    return start;
  }

  /** How long from its start it may keep the application waiting, or {@code NONE}. */
  public long allowanceNanos() {
    return Math.min(guard.policy.timeout.attemptNanos, totalLeft(start));
  }

  /** The key that sets the allowance. */
  public Limit limit() {
    return totalLeft(start) < guard.policy.timeout.attemptNanos ? Limit.TOTAL : Limit.ATTEMPT;
  }

  /** Takes note of a response's status. The outcome of a good one is left to {@link #end}. */
  public void answered(int status) {
    BreakerSettings breaker = guard.policy.breaker;
    RetrySettings retry = guard.policy.retry;
    if (breaker != null && breaker.statuses.contains(status)) {
      settle(Outcome.FAILURE);
    } else {
      ticket.answered();
      boolean declined = status >= 500 || (retry != null && retry.statuses.contains(status));
      if ((set(BUDGET_TOLD) & BUDGET_TOLD) == 0) {
        tellBudget(declined ? Outcome.DECLINED : Outcome.SUCCESS);
      }
    }
  }

  /** Fixes the outcome of an attempt that goes on, such as a stream. The first outcome stands. */
  public void settle(Outcome outcome) {
    conclude(set(BREAKER_TOLD | BUDGET_TOLD), outcome, NONE);
  }

  /** Gives the permit back while the application is not waiting. */
  public void stopWaiting() {
    Bulkhead bulkhead = guard.bulkheadFor(role);
    if (bulkhead != null && (update(0, HOLDS_PERMIT) & HOLDS_PERMIT) != 0) {
      bulkhead.release();
    }
  }

  /** Takes a permit again, even beyond the limit. */
  public void resumeWaiting() {
    Bulkhead bulkhead = guard.bulkheadFor(role);
    if (bulkhead != null) {
      bulkhead.acquireRegardless();
      if (!takePermit()) {
        bulkhead.release();
      }
    }
  }

  /** Ends the attempt, also while it awaits admission. Only the first call has an effect. */
  public void end(Outcome outcome) {
    end(outcome, NONE);
  }

  /** {@link #end(Outcome)} for an attempt that kept the application waiting only at times. */
  public void end(Outcome outcome, long waitedNanos) {
    int before = update(BREAKER_TOLD | BUDGET_TOLD | ENDED, HOLDS_PERMIT);
    conclude(before, outcome, waitedNanos);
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
    RetrySettings retry = guard.policy.retry;
    if (retry == null || number >= retry.attempts || retryAfterNanos > retry.maxRetryAfterNanos) {
      return null;
    }
    long now = guard.watchdog.now();
    long backoff = Backoff.nanosAfter(number, retry, guard.environment.random);
    long pause = Math.max(backoff, retryAfterNanos);
    if (pause >= totalLeft(now)) {
      return null;
    }
    if (guard.breaker != null && guard.breaker.state() == BreakerState.OPEN) {
      return null;
    }
    if (guard.budget != null && !guard.budget.tryTake()) {
      return null;
    }
    Attempt next = new Attempt(guard, role, number + 1, callStart);
    next.start = now + pause;
    return next;
  }

  CompletableFuture<@Nullable Problem> admitNow(long now) {
    start = now;
    if (totalLeft(now) <= 0) {
      return refuse(guard.timedOut(Limit.TOTAL));
    }
    if (guard.breaker != null) {
      Ticket granted = guard.breaker.admit(role, now);
      if (granted == null) {
        return refuse(guard.report(Problem.Reason.BREAKER, guard.breaker.whyRefused()));
      }
      ticket = granted;
    }
    Bulkhead bulkhead = guard.bulkheadFor(role);
    if (bulkhead == null) {
      return ADMITTED;
    }
    if (!role.refusable) {
      bulkhead.acquireRegardless();
    } else if (!bulkhead.tryAcquire()) {
      return admission().awaitPermit(bulkhead, now, totalLeft(now));
    }
    if (!takePermit()) {
      bulkhead.release();
    }
    return ADMITTED;
  }

  /** Takes over a permit that the bulkhead has counted. Returns false if it has no use for it. */
  boolean takePermit() {
    while (true) {
      int seen = state;
      if ((seen & (ENDED | HOLDS_PERMIT)) != 0) {
        return false;
      }
      if (STATE.compareAndSet(this, seen, seen | HOLDS_PERMIT)) {
        return true;
      }
    }
  }

  void admittedAt(long now) {
    start = now;
  }

  /** For a ticket that was granted while another thread ended the attempt. */
  void returnTicket() {
    ticket.record(Outcome.IGNORED, start);
  }

  boolean hasEnded() {
    return (state & ENDED) != 0;
  }

  private CompletableFuture<@Nullable Problem> refuse(Problem problem) {
    return admission().refuse(problem);
  }

  private Admission admission() {
    if (admission == null) {
      admission = new Admission(this);
    }
    return admission;
  }

  private void conclude(int before, Outcome outcome, long waitedNanos) {
    if ((before & BUDGET_TOLD) == 0) {
      tellBudget(outcome);
    }
    BreakerSettings breaker = guard.policy.breaker;
    if ((before & BREAKER_TOLD) == 0 && breaker != null) {
      long now = guard.watchdog.now();
      boolean slow = (waitedNanos == NONE ? now - start : waitedNanos) > breaker.slowCallNanos;
      boolean healthy = outcome == Outcome.SUCCESS || outcome == Outcome.DECLINED;
      if (healthy && !role.provesHealth) {
        return;
      }
      ticket.record(healthy && slow ? Outcome.FAILURE : outcome, now);
    }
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
