package io.seawall.client.jdbc;

import static io.seawall.policy.settings.TimeoutSettings.NONE;

import io.seawall.guard.Attempt;
import io.seawall.guard.Deadline;
import io.seawall.guard.Guard;
import io.seawall.guard.Limit;
import io.seawall.guard.Outcome;
import io.seawall.policy.Mode;
import io.seawall.policy.settings.TimeoutSettings;

/** How long a call may wait, given the timeout and the deadline of the incoming request. */
final class Allowance {
  private Allowance() {}

  /**
   * For an admitted attempt. A call that cannot be cancelled costs its connection, and a commit
   * also its outcome, so a deadline that is nearly over leaves it a grace.
   */
  static long of(Attempt attempt, boolean cancellable) {
    Guard guard = attempt.guard;
    long nanos = attempt.allowanceNanos();
    if (nanos == NONE) {
      return NONE;
    }
    if (!cancellable && attempt.limit() == Limit.DEADLINE) {
      return Math.min(nanos + Cancellation.GRACE_NANOS, guard.policy.timeout.oneAttemptNanos);
    }
    // An injected delay has used some of it.
    return guard.policy.fault == null ? nanos : nanos - (guard.watchdog.now() - attempt.start());
  }

  /**
   * What the deadline leaves to a call that the guard only times: zero or less once it has passed,
   * and {@code NONE} for the calls that release things.
   */
  static long untilDeadline(Guard guard, Operation operation, JdbcThread thread) {
    Deadline deadline = Deadline.current();
    if (deadline == null
        || guard.policy.mode != Mode.ENFORCE
        || operation.releases()
        || thread.isReleasing()) {
      return NONE;
    }
    return deadline.nanosLeft(guard.watchdog.now());
  }

  /** The key that bounds a call which is no attempt. */
  static Limit limitOf(Guard guard) {
    TimeoutSettings timeout = guard.policy.timeout;
    return timeout.oneAttemptNanos < timeout.attemptNanos ? Limit.TOTAL : Limit.ATTEMPT;
  }

  /** What it says of the destination that the deadline ended a call that had this long. */
  static Outcome ofCutByDeadline(Guard guard, long hadNanos) {
    Deadline deadline = Deadline.current();
    long now = guard.watchdog.now();
    return deadline != null && deadline.cutShort(now + deadline.nanosLeft(now) - hadNanos, now)
        ? Outcome.IGNORED
        : Outcome.FAILURE;
  }
}
