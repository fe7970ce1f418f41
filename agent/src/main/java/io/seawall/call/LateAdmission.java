package io.seawall.call;

import io.seawall.guard.Outcome;
import io.seawall.guard.Problem;
import io.seawall.guard.Problem.Reason;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * The admission of an attempt that its client may answer from a cache. It is put off until the
 * client reaches for the network, so that a read of the cache needs no permit and is never
 * rejected.
 */
final class LateAdmission {
  private final Call<?> call;
  private final StreamingAttempt<?> attempt;
  private volatile boolean pending = true;
  private volatile @Nullable CompletableFuture<@Nullable Problem> asked;
  private volatile @Nullable Problem rejection;

  LateAdmission(Call<?> call, StreamingAttempt<?> attempt) {
    this.call = call;
    this.attempt = attempt;
  }

  /** Asks for the permit, the first time. Null if the attempt is over before that. */
  @Nullable CompletableFuture<@Nullable Problem> ask() {
    if (asked == null && !call.isCancelled() && attempt.holdClock()) {
      asked = call.acquire(attempt.permit);
    }
    return asked;
  }

  /**
   * Waits for the permit, the first time, and throws a rejection every time. The breaker's holds
   * only for the destination, and not for a host that an interceptor turns to in its place.
   */
  void require(boolean forDestination) throws Throwable {
    if (pending) {
      CompletableFuture<@Nullable Problem> admission = ask();
      if (admission == null) {
        throw call.cancellation();
      }
      try {
        rejection = admission.get();
      } catch (InterruptedException e) {
        attempt.permit.end(Outcome.IGNORED);
        throw call.interruption(e);
      } finally {
        pending = false;
      }
      // Also after the breaker's rejection, since the attempt may go on to another host.
      if (rejection == null || rejection.reason == Reason.BREAKER) {
        attempt.startClock();
      }
    }
    Problem verdict = rejection;
    if (verdict != null && (forDestination || verdict.reason != Reason.BREAKER)) {
      boolean cancelled = call.isCancelled() || verdict.reason == Reason.CANCELLED;
      throw cancelled ? call.cancellation() : call.exceptionFor(verdict);
    }
  }

  boolean isPending() {
    return pending;
  }

  @Nullable Problem rejection() {
    return rejection;
  }
}
