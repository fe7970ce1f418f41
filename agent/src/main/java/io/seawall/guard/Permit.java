package io.seawall.guard;

import static io.seawall.policy.settings.TimeoutSettings.NONE;

import io.seawall.jvm.trace.Trace;
import io.seawall.policy.settings.BreakerSettings;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * The guard's permission for one attempt, and all that the attempt holds: its place in the
 * bulkhead, a probe slot and a retry token. It is acquired, told how the attempt goes, and ended.
 * Each thing is given back once, whichever thread ends it.
 */
public class Permit extends TimeLimits implements RequestKind {
  private static final AtomicIntegerFieldUpdater<Permit> STATE =
      AtomicIntegerFieldUpdater.newUpdater(Permit.class, "state");
  private static final CompletableFuture<@Nullable Problem> GRANTED =
      CompletableFuture.completedFuture(null);
  private static final int IN_BULKHEAD = 1;
  private static final int BREAKER_TOLD = 2;
  private static final int BUDGET_TOLD = 4;
  private static final int ENDED = 8;
  private static final int ANSWERED = 16;
  private static final int ERROR_REPLY = 32;
  private static final int TIMED_OUT = 64;

  final Role role;
  final int number;
  final @Nullable Requester requester;
  private final @Nullable Measurement measurement;
  private volatile int state;
  private BreakerPermit breakerPermit = BreakerPermit.UNCOUNTED;
  private volatile @Nullable Admission admission;
  private volatile boolean waitsLocally;

  /** How long it took to first reach for the destination. Published by {@link #waitsLocally}. */
  private long queuedNanos = NONE;

  private @Nullable RequestKind request;

  Permit(
      Guard guard,
      Role role,
      int number,
      long callStart,
      @Nullable Deadline deadline,
      @Nullable Requester requester) {
    super(guard, callStart, deadline);
    this.requester = requester;
    this.role = role;
    this.number = number;
    measurement = guard.callMeter == null ? null : new Measurement(guard.callMeter);
    Witness witness = guard.witness();
    if (witness != null) {
      witness.began(this, role);
    }
  }

  /**
   * Waits out a retry's backoff, then passes {@link Admission}. The result is null when the attempt
   * may run; otherwise the permit has ended. It may complete on another call's thread.
   */
  public CompletableFuture<@Nullable Problem> acquire() {
    if (isRetry()) {
      admission().passAfterBackoff();
    } else if (Admission.passAll(this, start)) {
      return GRANTED;
    }
    return admission().listedUntilDecided();
  }

  /** Says what is to be sent, before it is acquired. */
  public void isFor(RequestKind what) {
    request = what;
  }

  /** The timeout or error that the fault section puts in the place of the real attempt, if any. */
  public @Nullable Problem injected() {
    Admission own = admission;
    return own == null ? null : own.injected();
  }

  /** The permit whose timeouts the attempt is held against. In observe mode that is a shadow. */
  public Permit timed() {
    return this;
  }

  public Requester requester() {
    return requester != null ? requester : Requester.THIS_THREAD;
  }

  public boolean isRetry() {
    return number > 1;
  }

  /** Says what the attempt now waits for: the destination, or the client's queue or local code. */
  public void waitsForDestination(boolean destination) {
    if (destination && waitsLocally && queuedNanos == NONE) {
      queuedNanos = guard.watchdog.now() - start;
    }
    waitsLocally = !destination;
  }

  /**
   * Ends an attempt whose time ran out. That counts against a destination that it was waiting for,
   * if that had at least half the time. So of a 1 s timeout, 600 ms in the client's own queue
   * excuse the destination, unless it has answered nothing since an earlier timeout that was its
   * fault. So does a body that was still flowing.
   */
  public void endAsTimedOut(boolean flowing) {
    noteTimeout();
    boolean local = waitsLocally;
    if (!local && flowing) {
      settle(Outcome.DECLINED);
      end(Outcome.FAILURE);
      return;
    }
    boolean hadLittleTime = queuedNanos != NONE && queuedNanos > (guard.watchdog.now() - start) / 2;
    boolean blamed = !local && (!hadLittleTime || guard.isSilent());
    if (blamed && !hasEnded()) {
      guard.setSilent(true);
    }
    end(blamed ? Outcome.FAILURE : Outcome.IGNORED);
  }

  /** A timeout of this attempt is counted, and so its failure must not be counted as another. */
  public void noteTimeout() {
    timed().set(TIMED_OUT);
  }

  /** The answer has begun. A good one counts as a success unless its body fails. */
  public void answered(Reply reply) {
    int before = set(reply.isError ? ANSWERED | ERROR_REPLY : ANSWERED);
    guard.setSilent(false);
    guard.answered();
    Witness witness = guard.witness();
    if (witness != null) {
      witness.answered(this, reply.isError);
    }
    // Counted now, since many applications never read or close an error's body.
    if (measurement != null && reply.isError && (before & (ERROR_REPLY | ENDED)) == 0) {
      measurement.failed(this);
    }
    sampleForLimit(reply.isOverloaded);
    BreakerSettings breaker = guard.policy.breaker;
    if (breaker != null && reply.failsBreaker) {
      // The server's own word, which no pause of this JVM explains.
      if ((set(BREAKER_TOLD) & BREAKER_TOLD) == 0) {
        breakerPermit.record(Outcome.FAILURE, start, guard.watchdog.now());
      }
      settle(Outcome.FAILURE);
      return;
    }
    if (breaker != null && (before & (ANSWERED | BREAKER_TOLD)) == 0) {
      countGoodReply(breaker);
    }
    if ((set(BUDGET_TOLD) & BUDGET_TOLD) == 0) {
      tellBudget(reply.isDeclined ? Outcome.DECLINED : Outcome.SUCCESS);
    }
  }

  /** The answer is a stream that is meant to go on, so its duration is no latency. */
  public void streams() {
    if (measurement != null) {
      measurement.streams();
    }
  }

  /** Fixes the outcome of an attempt that goes on, such as a stream. The first outcome stands. */
  public void settle(Outcome outcome) {
    record(set(BREAKER_TOLD | BUDGET_TOLD), outcome, NONE);
  }

  /**
   * A deadline of the application's own has ended the attempt after this long. It may be a remote
   * caller's, so like {@link Deadline#cutShort} it counts only against calls with no more time.
   */
  public void settleAsCutShort(long waitedNanos) {
    if ((set(BREAKER_TOLD) & BREAKER_TOLD) != 0) {
      return;
    }
    if (guard.watchdog.wasMostlyPaused(start, guard.watchdog.now())) {
      releaseBreaker(start);
    } else {
      breakerPermit.recordCutShort(start, start + waitedNanos);
    }
  }

  /** Leaves the bulkhead while the application is not waiting, as between two reads of a body. */
  public void stopWaiting() {
    breakerPermit.waiting(false);
    Bulkhead bulkhead = guard.bulkheadFor(role);
    if (bulkhead != null && (update(0, IN_BULKHEAD) & IN_BULKHEAD) != 0) {
      bulkhead.release();
    }
    if (measurement != null && (state & ANSWERED) != 0) {
      measurement.readPaused(this);
    }
  }

  /** The application is slow to take its next step, so another call may be the breaker's probe. */
  public final void neglected() {
    stopWaiting();
    timed().breakerPermit.neglected();
  }

  /** Enters the bulkhead again, even beyond its limit. */
  public void resumeWaiting() {
    breakerPermit.waiting(true);
    if (measurement != null) {
      measurement.stopWatching();
    }
    Bulkhead bulkhead = guard.bulkheadFor(role);
    if (bulkhead != null) {
      bulkhead.acquireRegardless();
      if (!occupy(bulkhead)) {
        bulkhead.release();
      }
    }
  }

  /** Gives everything back, also before it is granted. Only the first call has an effect. */
  public final void end(Outcome outcome) {
    end(outcome, NONE);
  }

  /** {@link #end(Outcome)} for an attempt that kept the application waiting only at times. */
  public void end(Outcome seen, long waitedNanos) {
    int before = update(BREAKER_TOLD | BUDGET_TOLD | ENDED, IN_BULKHEAD);
    boolean excused =
        seen == Outcome.FAILURE
            && deadline != null
            && deadline.cutShort(start, guard.watchdog.now());
    Outcome outcome = excused ? Outcome.IGNORED : seen;
    if (excused && (before & BREAKER_TOLD) == 0) {
      breakerPermit.recordCutShort(
          start + (queuedNanos == NONE ? 0 : queuedNanos), guard.watchdog.now());
    }
    try {
      record(excused ? before | BREAKER_TOLD : before, outcome, waitedNanos);
      if ((before & ENDED) == 0) {
        if (outcome == Outcome.FAILURE
            || (outcome != Outcome.IGNORED && (before & ANSWERED) == 0)) {
          sampleForLimit(outcome == Outcome.FAILURE);
        }
        if (measurement != null && (before & ERROR_REPLY) == 0) {
          measurement.ended(this, outcome, waitedNanos);
        }
      }
    } finally {
      // Counting may run out of memory, and no later call would give the place back.
      Bulkhead bulkhead = guard.bulkheadFor(role);
      if (bulkhead != null && (before & IN_BULKHEAD) != 0) {
        bulkhead.release();
      }
    }
    if (outcome == Outcome.SUCCESS && role == Role.CALL && (before & (ANSWERED | ENDED)) == 0) {
      guard.answered();
    }
    Admission pending = admission;
    if (pending != null) {
      pending.cancel();
    }
    Witness witness = guard.witness();
    if (witness != null && (before & ENDED) == 0) {
      witness.ended(this, outcome);
    }
  }

  public final boolean hadAnErrorReply() {
    return (state & ERROR_REPLY) != 0;
  }

  public final boolean isInBulkhead() {
    return (state & IN_BULKHEAD) != 0;
  }

  public final boolean hasEnded() {
    return (state & ENDED) != 0;
  }

  public boolean hasAttemptsLeft() {
    return guard.retries != null && guard.retries.allowMoreThan(number);
  }

  /**
   * The permit for the next attempt, or null if the policy allows none. The caller has found the
   * call safe to repeat, and must acquire or end what it gets.
   *
   * @param retryAfterNanos the pause that the server asked for, or 0
   * @param callersNanos what the application's own timeout leaves, or {@code NONE}
   */
  public @Nullable Permit retry(long retryAfterNanos, long callersNanos) {
    if (guard.retries == null) {
      return null;
    }
    long now = guard.watchdog.now();
    long backoff =
        guard.retries.reserve(number, retryAfterNanos, Math.min(timeLeft(now), callersNanos));
    if (backoff == Retries.NO_RETRY) {
      return null;
    }
    Permit next = new Permit(guard, role, number + 1, callStart, deadline, requester);
    next.admission = new Admission(next, now + backoff);
    Trace trace = requester().trace();
    if (trace != null) {
      TraceNotes.retry(trace, guard, next.number);
    }
    return next;
  }

  Admission admission() {
    if (admission == null) {
      admission = new Admission(this, callStart);
    }
    return admission;
  }

  @Override
  public int requestKind() {
    return request == null ? 0 : request.requestKind();
  }

  @Override
  public long ownDeadlineNanos() {
    return request == null ? NONE : request.ownDeadlineNanos();
  }

  boolean hasTimedOut() {
    return (timed().state & TIMED_OUT) != 0;
  }

  boolean wasRejected() {
    Admission own = admission;
    return own != null && own.hasRejected();
  }

  void passedBreaker(BreakerPermit given) {
    breakerPermit = given;
  }

  void releaseBreaker(long now) {
    breakerPermit.record(Outcome.IGNORED, start, now);
  }

  /** Takes over a place that the bulkhead has counted. Returns false if it has no use for it. */
  boolean occupy(Bulkhead bulkhead) {
    while (true) {
      int seen = state;
      if ((seen & (ENDED | IN_BULKHEAD)) != 0) {
        return false;
      }
      if (STATE.compareAndSet(this, seen, seen | IN_BULKHEAD)) {
        if (guard.callMeter != null) {
          guard.callMeter.waiting(role, bulkhead.inUse());
        }
        return true;
      }
    }
  }

  private void countGoodReply(BreakerSettings breaker) {
    long now = guard.watchdog.now();
    if (!isSlow(now - start, breaker)) {
      breakerPermit = breakerPermit.answered(now);
    } else if ((set(BREAKER_TOLD) & BREAKER_TOLD) == 0) {
      breakerPermit.record(failureUnlessPaused(now), start, now);
    }
  }

  /** Tells the budget and the breaker, unless they had been told before. */
  private void record(int before, Outcome outcome, long waitedNanos) {
    if ((before & BUDGET_TOLD) == 0) {
      tellBudget(outcome);
    }
    BreakerSettings breaker = guard.policy.breaker;
    boolean healthy = outcome == Outcome.SUCCESS || outcome == Outcome.DECLINED;
    if ((before & BREAKER_TOLD) != 0 || breaker == null) {
      return;
    }
    if (healthy && !role.provesHealth) {
      if (role == Role.CONNECT) {
        breakerPermit.recordConnected();
      }
      return;
    }
    if (healthy && waitedNanos == NONE && recordWithoutClock(breaker)) {
      return;
    }
    // The time of an outcome that does not count is not worth a look at the clock.
    long now = outcome == Outcome.IGNORED ? start : guard.watchdog.now();
    boolean slow = isSlow(waitedNanos == NONE ? now - start : waitedNanos, breaker);
    boolean failed = outcome == Outcome.FAILURE || (healthy && slow);
    breakerPermit.record(failed ? failureUnlessPaused(now) : outcome, start, now);
  }

  /** In a pause of the JVM, the client's own timeouts run out and servers hang up. */
  private Outcome failureUnlessPaused(long now) {
    return guard.watchdog.wasMostlyPaused(start, now) ? Outcome.IGNORED : Outcome.FAILURE;
  }

  /**
   * Reading the clock is a large part of a call's cost. An attempt under a timeout has kept the
   * watchdog awake, whose time is good enough to file a success in the breaker's window.
   */
  private boolean recordWithoutClock(BreakerSettings breaker) {
    long scanned = guard.watchdog.lastScan();
    return breaker.slowCallNanos == NONE
        && guard.policy.timeout.oneAttemptNanos != NONE
        && breakerPermit.recordQuietSuccess(scanned - start > 0 ? scanned : start);
  }

  /** The time in the client's own queue is not the destination's. */
  private boolean isSlow(long nanos, BreakerSettings breaker) {
    return nanos - (queuedNanos == NONE ? 0 : queuedNanos) > breaker.slowCallNanos;
  }

  private void tellBudget(Outcome outcome) {
    if (guard.retries != null) {
      guard.retries.record(outcome, isRetry());
    }
  }

  private void sampleForLimit(boolean overloaded) {
    Bulkhead bulkhead = guard.bulkheadFor(role);
    if (bulkhead != null && bulkhead.isAuto()) {
      long now = guard.watchdog.now();
      if (!guard.watchdog.wasMostlyPaused(start, now)) {
        bulkhead.sample(start, now, overloaded);
      }
    }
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
