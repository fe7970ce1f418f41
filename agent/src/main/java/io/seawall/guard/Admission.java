package io.seawall.guard;

import static java.util.Objects.requireNonNull;

import io.seawall.guard.Problem.Reason;
import io.seawall.policy.settings.BulkheadSettings;
import io.seawall.policy.settings.FaultSettings;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * The checks that a permit passes before its attempt may run, in order: breaker, rate limit,
 * bulkhead, injected fault. Each static step returns true if the permit has passed all that remain.
 * An instance exists only for a permit that must wait or is rejected, so most calls allocate none.
 */
final class Admission implements Waiter {
  /** Null once the permit is granted. */
  final CompletableFuture<@Nullable Problem> verdict = new CompletableFuture<>();

  private final Permit permit;
  private final Guard guard;
  private volatile @Nullable Pause pause;
  private volatile @Nullable QueueWait queueWait;
  private volatile @Nullable Problem rejection;
  private volatile @Nullable Problem injected;
  private volatile WaitPhase phase = WaitPhase.QUEUE;

  /** When a retry's backoff ends. */
  private final long notBefore;

  private interface Step {
    boolean pass(long now);
  }

  Admission(Permit permit, long notBefore) {
    this.permit = permit;
    this.notBefore = notBefore;
    guard = permit.guard;
  }

  static boolean passAll(Permit permit, long now) {
    Guard guard = permit.guard;
    long timeLeft = permit.timeLeft(now);
    if (timeLeft <= 0) {
      return permit.admission().rejectAsLate();
    }
    if (guard.breaker != null) {
      BreakerPermit given = guard.breaker.admit(permit, now);
      if (given == null) {
        return permit.admission().reject(Reason.BREAKER, guard.breaker.whyRejected());
      }
      permit.passedBreaker(given);
    }
    if (permit.role != Role.CALL) {
      return passBulkhead(permit, now);
    }
    if (guard.tokens != null && !guard.tokens.takeInTurn()) {
      return permit.admission().queueForToken(guard.tokens, now);
    }
    return passPace(permit, now, 0);
  }

  private static boolean passPace(Permit permit, long now, long waited) {
    RateLimiter limiter = permit.guard.rateLimiter;
    if (limiter != null) {
      long longest = Math.min(limiter.settings.maxWaitNanos - waited, permit.timeLeft(now) - 1);
      long wait = limiter.reserve(now, Math.max(0, longest));
      if (wait == RateLimiter.REJECTED) {
        if (permit.guard.tokens != null) {
          permit.guard.tokens.putBack();
        }
        String detail = "calls come faster than " + limiter.settings.rate;
        return permit.admission().reject(Reason.RATE_LIMIT, detail);
      }
      if (wait > 0) {
        return permit.admission().pauseUntil(now + wait, then -> passBulkhead(permit, then));
      }
    }
    return passBulkhead(permit, now);
  }

  private static boolean passBulkhead(Permit permit, long now) {
    permit.startsAt(now);
    Bulkhead bulkhead = permit.guard.bulkheadFor(permit.role);
    if (bulkhead != null) {
      if (!permit.role.mayBeRejected || permit.requester().borrowsAPlace()) {
        bulkhead.acquireRegardless();
      } else if (!bulkhead.tryAcquire(permit, now)) {
        return permit.admission().queueFor(bulkhead, now);
      }
      if (!permit.occupy(bulkhead)) {
        bulkhead.release();
      }
    }
    return passFault(permit, now);
  }

  private static boolean passFault(Permit permit, long now) {
    Guard guard = permit.guard;
    FaultSettings fault = guard.policy.fault;
    return fault == null
        || !permit.role.mayBeRejected
        || guard.environment.random.getAsDouble() >= fault.probability
        || permit.admission().inject(fault, now);
  }

  /** The verdict. In observe mode no call waits for it. */
  @SuppressWarnings("FutureReturnValueIgnored") // Removing cannot fail.
  CompletableFuture<@Nullable Problem> listedUntilDecided() {
    if (!verdict.isDone() && permit.requester != null && guard.enforces()) {
      int slot = guard.waiters.addWeakly(this);
      try {
        verdict.whenComplete((problem, never) -> guard.waiters.remove(slot));
      } catch (OutOfMemoryError staysUntilCollected) {
        // The call must still get its verdict.
      }
    }
    return verdict;
  }

  @Override
  public long waitingSince() {
    return verdict.isDone() ? NOT_WAITING : permit.callStart;
  }

  @Override
  public Guard waitsUnder() {
    return guard;
  }

  @Override
  public WaitPhase phase() {
    return phase;
  }

  @Override
  public Requester requester() {
    return permit.requester();
  }

  void passAfterBackoff() {
    pauseUntil(notBefore, now -> passAll(permit, now));
  }

  boolean hasRejected() {
    return rejection != null;
  }

  @Nullable Problem injected() {
    return injected;
  }

  /** Called whenever the permit ends, so that all is given back before the verdict is known. */
  void cancel() {
    if (verdict.isDone()) {
      return;
    }
    Pause pausing = pause;
    if (pausing != null) {
      pausing.disarm();
    }
    QueueWait waiting = queueWait;
    if (waiting != null) {
      waiting.giveUp();
    }
    Problem why = rejection;
    verdict.complete(
        why != null ? why : new Problem(Reason.CANCELLED, guard, "the caller gave up"));
  }

  /** A delay that is longer than the timeout ends as that timeout, and at its time. */
  private boolean inject(FaultSettings fault, long now) {
    guard.count(Count.INJECTED_FAULTS);
    phase = permit.role == Role.CALL ? WaitPhase.ANSWER : WaitPhase.CONNECT;
    long allowance = permit.allowanceNanos();
    long idle = guard.policy.timeout.idleNanos;
    if (fault.delayNanos >= Math.min(allowance, idle)) {
      TimeoutKind kind = idle < allowance ? TimeoutKind.IDLE : permit.timeoutKind();
      return pauseUntil(now + Math.min(allowance, idle), then -> failWith(timedOut(kind)));
    }
    Problem error =
        fault.error == FaultSettings.NO_ERROR
            ? null
            : new Problem(Reason.FAULT, guard, "an injected error");
    return fault.delayNanos > 0
        ? pauseUntil(now + fault.delayNanos, then -> failWith(error))
        : failWith(error);
  }

  /** The permit is granted all the same: the fault stands for the destination's answer. */
  private boolean failWith(@Nullable Problem fault) {
    injected = fault == null ? null : fault.asInjected();
    return true;
  }

  private boolean pauseUntil(long end, Step next) {
    Pause started = new Pause(next);
    pause = started;
    started.armAt(end);
    return pending();
  }

  private boolean queueFor(Bulkhead bulkhead, long now) {
    // A reload may have put a limit on the bulkhead of a guard that had none.
    long maxWait = guard.policy.bulkhead == null ? 0 : guard.policy.bulkhead.maxWaitNanos;
    return maxWait == 0
        ? rejectAsFull(bulkhead, "")
        : queue(new BulkheadWait(bulkhead, maxWait), now);
  }

  private boolean queueForToken(Tokens tokens, long now) {
    long maxWait = requireNonNull(guard.policy.rateLimit).maxWaitNanos;
    if (maxWait == 0 || !tokens.hasRoomInQueue()) {
      return rejectAsSpent(tokens, "");
    }
    return queue(new TokenWait(tokens, maxWait, now), now);
  }

  private boolean queue(QueueWait wait, long now) {
    // First, since being served may put it in the next queue.
    queueWait = wait;
    wait.begin(now);
    return pending();
  }

  /** Another thread may have ended the permit before it could see this wait to cancel it. */
  private boolean pending() {
    if (permit.hasEnded()) {
      cancel();
    }
    return false;
  }

  private Problem timedOut(TimeoutKind kind) {
    permit.noteTimeout();
    return guard.timedOut(kind, shownPhase(), permit.requester);
  }

  /** An incoming request has none. */
  private @Nullable WaitPhase shownPhase() {
    return permit.requester == null ? null : phase;
  }

  private boolean rejectAsLate() {
    return reject(timedOut(permit.outerTimeout()));
  }

  private boolean reject(Reason reason, String detail) {
    return reject(Problems.report(guard, reason, detail, shownPhase(), permit.requester));
  }

  private boolean reject(Problem problem) {
    rejection = problem;
    permit.end(Outcome.IGNORED);
    return false;
  }

  private void continueWith(Step step, long now) {
    boolean passed = step.pass(now);
    if (permit.hasEnded()) {
      // Another thread ended it, perhaps before the breaker gave it a probe slot.
      permit.releaseBreaker(now);
    } else if (passed) {
      verdict.complete(null);
    }
  }

  private boolean rejectAsFull(Bulkhead bulkhead, String more) {
    bulkhead.noteRejection();
    // An automatic limit may have been lifted just now.
    int limit = bulkhead.limit() == AutoLimit.NO_LIMIT ? bulkhead.inUse() : bulkhead.limit();
    BulkheadSettings settings = guard.policy.bulkhead;
    String detail =
        settings != null && settings.fleetWide && permit.role != Role.CONNECT
            ? "this JVM has "
                + limit
                + " of the fleet's "
                + settings.maxConcurrent
                + " permits, and none is free"
            : "all " + limit + " permits are in use";
    return reject(Reason.BULKHEAD, detail + more);
  }

  private boolean rejectAsSpent(Tokens tokens, String more) {
    tokens.noteMiss();
    String rate = requireNonNull(guard.policy.rateLimit).rate;
    return reject(Reason.RATE_LIMIT, "this JVM has spent its share of the fleet's " + rate + more);
  }

  private final class Pause extends Alarm {
    private final Step next;

    Pause(Step next) {
      super(guard.watchdog);
      this.next = next;
    }

    @Override
    public void run() {
      continueWith(next, guard.watchdog.now());
    }

    /** A step that was half taken cannot be taken again, but the caller must be freed. */
    @Override
    protected void runAgain() {
      permit.end(Outcome.IGNORED);
    }
  }

  private final class BulkheadWait extends QueueWait {
    private final Bulkhead bulkhead;

    BulkheadWait(Bulkhead bulkhead, long maxWait) {
      super(permit, bulkhead, maxWait);
      this.bulkhead = bulkhead;
    }

    @Override
    boolean served(long now) {
      permit.startsAt(now);
      if (!permit.occupy(bulkhead)) {
        return false;
      }
      continueWith(then -> passFault(permit, then), now);
      return true;
    }

    @Override
    void waitedInVain(String more) {
      rejectAsFull(bulkhead, more);
    }

    @Override
    void ranOutOfTime() {
      rejectAsLate();
    }
  }

  private final class TokenWait extends QueueWait {
    private final Tokens tokens;
    private final long since;

    TokenWait(Tokens tokens, long maxWait, long since) {
      super(permit, tokens, maxWait);
      this.tokens = tokens;
      this.since = since;
    }

    @Override
    boolean served(long now) {
      continueWith(then -> passPace(permit, then, then - since), now);
      return true;
    }

    @Override
    void waitedInVain(String more) {
      rejectAsSpent(tokens, more);
    }

    /** As under a JVM's own rate limit. The fleet must also hear of the token that was missed. */
    @Override
    void ranOutOfTime() {
      rejectAsSpent(tokens, ", and the call has no time left to wait");
    }
  }
}
