package io.seawall.client.jdbc;

import static io.seawall.policy.settings.TimeoutSettings.NONE;

import io.seawall.guard.Deadline;
import io.seawall.guard.Guard;
import io.seawall.guard.Outcome;
import io.seawall.guard.TimeoutKind;
import io.seawall.policy.settings.TimeoutSettings;

/** How long a call may wait, given the timeout and the deadline of the incoming request. */
final class Allowance {
  private Allowance() {}

  /**
   * What the deadline leaves to a call that the guard only times: zero or less once it has passed,
   * and {@code NONE} for the calls that release things.
   */
  static long untilDeadline(Guard guard, Operation operation, JdbcThread thread) {
    long left = guard.nanosUntil(thread.context.deadline());
    return left == NONE || operation.releases() || thread.isReleasing() ? NONE : left;
  }

  /** The key that bounds a call which is no attempt. */
  static TimeoutKind kindOf(Guard guard) {
    TimeoutSettings timeout = guard.policy.timeout;
    return timeout.oneAttemptNanos < timeout.attemptNanos ? TimeoutKind.TOTAL : TimeoutKind.ATTEMPT;
  }

  /** What it says of the destination that the deadline ended a call that had this long. */
  static Outcome ofCutByDeadline(Guard guard, JdbcThread thread, long hadNanos) {
    Deadline deadline = thread.context.deadline();
    long now = guard.watchdog.now();
    return deadline != null && deadline.cutShort(now + deadline.nanosLeft(now) - hadNanos, now)
        ? Outcome.IGNORED
        : Outcome.FAILURE;
  }
}
