package io.seawall.client.jdbc;

import io.seawall.client.jdbc.connection.DriverCall;
import io.seawall.guard.Deadline;
import io.seawall.guard.Guard;
import io.seawall.guard.Outcome;
import io.seawall.guard.TimeoutKind;
import org.jspecify.annotations.Nullable;

/** How long a call may wait, given the timeout and the deadline of the incoming request. */
final class Allowance {
  private Allowance() {}

  /** The deadline that binds a call, if any. None binds the calls that release things. */
  static @Nullable Deadline deadlineOf(Operation operation, DriverCall call, JdbcThread thread) {
    if (thread.context.deadline() == null || operation.releases() || thread.isReleasing()) {
      return null;
    }
    return thread.context.deadline(
        (operation.executes() || operation.fetches())
            && thread.connect == null
            && call.sql().isQuery()
            && call.state().transaction.holdsNoWrites());
  }

  /** The key that bounds a call which is no attempt. */
  static TimeoutKind kindOf(Guard guard) {
    return TimeoutKind.ofOneAttempt(guard.policy.timeout);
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
