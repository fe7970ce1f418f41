package io.seawall.guard;

import io.seawall.guard.Problem.Reason;
import io.seawall.policy.settings.FaultSettings;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * What an attempt passes before it runs, in order. Each gate leads on to the next, or leaves the
 * attempt with its {@link Admission} to wait or to be refused.
 */
enum Gate {
  BREAKER_AND_RATE_LIMIT {
    @Override
    CompletableFuture<@Nullable Problem> pass(Attempt attempt, long now) {
      Guard guard = attempt.guard;
      long timeLeft = attempt.timeLeft(now);
      if (timeLeft <= 0) {
        return attempt.admission().refuse(guard.timedOut(attempt.outerLimit()));
      }
      if (guard.breaker != null) {
        Ticket ticket = guard.breaker.admit(attempt.role, now);
        if (ticket == null) {
          return attempt
              .admission()
              .refuse(guard.report(Reason.BREAKER, guard.breaker.whyRefused()));
        }
        attempt.ticket = ticket;
      }
      RateLimiter limiter = guard.rateLimiter;
      if (limiter != null && attempt.role == Role.CALL) {
        long wait = limiter.reserve(now, Math.min(limiter.settings.maxWaitNanos, timeLeft - 1));
        if (wait == RateLimiter.REFUSED) {
          String detail = "calls come faster than " + limiter.settings.rate;
          return attempt.admission().refuse(guard.report(Reason.RATE_LIMIT, detail));
        }
        if (wait > 0) {
          return attempt.admission().pauseUntil(now + wait, BULKHEAD);
        }
      }
      return BULKHEAD.pass(attempt, now);
    }
  },

  BULKHEAD {
    @Override
    CompletableFuture<@Nullable Problem> pass(Attempt attempt, long now) {
      attempt.start = now;
      Bulkhead bulkhead = attempt.guard.bulkheadFor(attempt.role);
      if (bulkhead != null) {
        if (!attempt.role.refusable) {
          bulkhead.acquireRegardless();
        } else if (!bulkhead.tryAcquire()) {
          return attempt.admission().awaitPermit(bulkhead, now);
        }
        if (!attempt.takePermit(bulkhead)) {
          bulkhead.release();
        }
      }
      return FAULT.pass(attempt, now);
    }
  },

  FAULT {
    @Override
    CompletableFuture<@Nullable Problem> pass(Attempt attempt, long now) {
      Guard guard = attempt.guard;
      FaultSettings fault = guard.policy.fault;
      if (fault == null
          || !attempt.role.refusable
          || guard.environment.random.getAsDouble() >= fault.probability) {
        return ADMITTED;
      }
      guard.count(Count.INJECTED_FAULTS);
      long patience = Math.min(attempt.allowanceNanos(), guard.policy.timeout.idleNanos);
      return fault.delayNanos >= patience
          ? attempt.admission().pauseUntil(now + patience, INJECTED_TIMEOUT)
          : fault.delayNanos > 0
              ? attempt.admission().pauseUntil(now + fault.delayNanos, INJECTED_ERROR)
              : INJECTED_ERROR.pass(attempt, now);
    }
  },

  INJECTED_TIMEOUT {
    @Override
    CompletableFuture<@Nullable Problem> pass(Attempt attempt, long now) {
      boolean idle = attempt.guard.policy.timeout.idleNanos < attempt.allowanceNanos();
      attempt.admission().injected = attempt.guard.timedOut(idle ? Limit.IDLE : attempt.limit());
      return ADMITTED;
    }
  },

  INJECTED_ERROR {
    @Override
    CompletableFuture<@Nullable Problem> pass(Attempt attempt, long now) {
      FaultSettings fault = attempt.guard.policy.fault;
      if (fault != null && fault.error != FaultSettings.NO_ERROR) {
        attempt.admission().injected =
            new Problem(Reason.FAULT, attempt.guard, "an injected error");
      }
      return ADMITTED;
    }
  };

  static final CompletableFuture<@Nullable Problem> ADMITTED =
      CompletableFuture.completedFuture(null);

  /** Returns {@link #ADMITTED}, or the verdict of the attempt's admission. */
  abstract CompletableFuture<@Nullable Problem> pass(Attempt attempt, long now);
}
