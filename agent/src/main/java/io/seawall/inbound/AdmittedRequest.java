package io.seawall.inbound;

import io.seawall.guard.Attempt;
import io.seawall.guard.Deadline;
import io.seawall.guard.Outcome;
import io.seawall.guard.Watchdog;
import org.jspecify.annotations.Nullable;

/** An admitted request, which holds its permit until it ends. */
public final class AdmittedRequest {
  /** The status to give for a handler that threw. */
  public static final int FAILED = 500;

  private final Attempt attempt;
  private final @Nullable Deadline deadline;

  /** The same request under another policy, which ends with this. */
  private final @Nullable AdmittedRequest other;

  AdmittedRequest(Attempt attempt, @Nullable Deadline deadline, @Nullable AdmittedRequest other) {
    this.other = other;
    this.attempt = attempt;
    this.deadline = deadline;
  }

  public Watchdog watchdog() {
    return attempt.guard.watchdog;
  }

  /** Only the first call has an effect. */
  public void end(int status) {
    long now = watchdog().now();
    if (deadline != null && deadline.nanosLeft(now) <= 0) {
      attempt.end(deadline.cutShort(attempt.start(), now) ? Outcome.IGNORED : Outcome.FAILURE);
    } else {
      attempt.end(status >= FAILED ? Outcome.FAILURE : Outcome.SUCCESS);
    }
    if (other != null) {
      other.end(status);
    }
  }

  /** For a request that a further policy refused. */
  void withdraw() {
    attempt.end(Outcome.IGNORED);
    if (other != null) {
      other.withdraw();
    }
  }
}
