package io.seawall.guard;

import io.seawall.policy.Durations;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** An attempt that cannot start at once: it pauses, queues for a permit, or is refused. */
final class Admission {
  private final Attempt attempt;
  private final Guard guard;
  private final CompletableFuture<@Nullable Problem> verdict = new CompletableFuture<>();
  private volatile @Nullable Pause pause;
  private volatile @Nullable PermitWait permitWait;
  private volatile @Nullable Problem refusal;
  volatile @Nullable Problem injected;

  Admission(Attempt attempt) {
    this.attempt = attempt;
    guard = attempt.guard;
  }

  CompletableFuture<@Nullable Problem> pauseUntil(long end, Gate next) {
    Pause started = new Pause(next);
    pause = started;
    started.armAt(end);
    return unlessEnded();
  }

  CompletableFuture<@Nullable Problem> awaitPermit(Bulkhead bulkhead, long now) {
    long totalLeft = attempt.timeLeft(now);
    // A reload may have put a limit on the bulkhead of a guard that had none.
    long maxWait = guard.policy.bulkhead == null ? 0 : guard.policy.bulkhead.maxWaitNanos;
    if (maxWait == 0) {
      return refuse(full(bulkhead, ""));
    }
    PermitWait wait = new PermitWait(bulkhead, maxWait, totalLeft < maxWait);
    wait.armAt(now + Math.min(maxWait, totalLeft));
    bulkhead.enqueue(wait);
    permitWait = wait;
    return unlessEnded();
  }

  CompletableFuture<@Nullable Problem> refuse(Problem problem) {
    endWith(problem);
    return verdict;
  }

  /** Called whenever the attempt ends, so that all is given back before the verdict is known. */
  void cancel() {
    if (verdict.isDone()) {
      return;
    }
    Pause pausing = pause;
    if (pausing != null) {
      pausing.disarm();
    }
    PermitWait waiting = permitWait;
    if (waiting != null) {
      waiting.giveUp();
    }
    Problem why = refusal;
    verdict.complete(
        why != null ? why : new Problem(Problem.Reason.CANCELLED, guard, "the caller gave up"));
  }

  /** The attempt may have ended before it could see what there now is to cancel. */
  private CompletableFuture<@Nullable Problem> unlessEnded() {
    if (attempt.hasEnded()) {
      cancel();
    }
    return verdict;
  }

  private void goOnAt(Gate gate, long now) {
    CompletableFuture<@Nullable Problem> result = gate.pass(attempt, now);
    if (attempt.hasEnded()) {
      // Another thread ended it, perhaps before it was given its ticket.
      attempt.ticket.record(Outcome.IGNORED, now);
    } else if (result != verdict) {
      verdict.complete(null);
    }
  }

  private void endWith(Problem problem) {
    refusal = problem;
    attempt.end(Outcome.IGNORED);
  }

  private Problem full(Bulkhead bulkhead, String more) {
    return guard.report(
        Problem.Reason.BULKHEAD, "all " + bulkhead.limit() + " permits are in use" + more);
  }

  private final class Pause extends Alarm {
    private final Gate next;

    Pause(Gate next) {
      super(guard.watchdog);
      this.next = next;
    }

    @Override
    public void run() {
      goOnAt(next, guard.watchdog.now());
    }
  }

  private final class PermitWait extends Alarm implements Bulkhead.Waiter {
    private final Bulkhead bulkhead;
    private final long maxWait;
    private final boolean endsWithTheTotal;
    private final AtomicBoolean over = new AtomicBoolean();

    PermitWait(Bulkhead bulkhead, long maxWait, boolean endsWithTheTotal) {
      super(guard.watchdog);
      this.bulkhead = bulkhead;
      this.maxWait = maxWait;
      this.endsWithTheTotal = endsWithTheTotal;
    }

    @Override
    public boolean accept() {
      if (!over.compareAndSet(false, true)) {
        return false;
      }
      disarm();
      attempt.start = guard.watchdog.now();
      if (!attempt.takePermit(bulkhead)) {
        return false;
      }
      goOnAt(Gate.FAULT, attempt.start);
      return true;
    }

    @Override
    public void run() {
      if (giveUp()) {
        String waited = ", also after " + Durations.format(maxWait);
        endWith(endsWithTheTotal ? guard.timedOut(attempt.outerLimit()) : full(bulkhead, waited));
      }
    }

    boolean giveUp() {
      if (!over.compareAndSet(false, true)) {
        return false;
      }
      disarm();
      bulkhead.dequeue(this);
      return true;
    }
  }
}
