package io.seawall.inbound;

import io.seawall.guard.Deadline;
import io.seawall.guard.Outcome;
import io.seawall.guard.Permit;
import io.seawall.guard.Watchdog;
import org.jspecify.annotations.Nullable;

/** An admitted request, which holds its permit until it ends. */
public final class AdmittedRequest {
  /** The status to give for a handler that threw. */
  public static final int FAILED = 500;

  private final Permit permit;
  private final @Nullable Deadline deadline;

  /** The same request under another policy, which ends with this. */
  private final @Nullable AdmittedRequest other;

  AdmittedRequest(Permit permit, @Nullable Deadline deadline, @Nullable AdmittedRequest other) {
    this.other = other;
    this.permit = permit;
    this.deadline = deadline;
  }

  public Watchdog watchdog() {
    return permit.guard.watchdog;
  }

  /** Only the first call has an effect. */
  public void end(int status) {
    long now = watchdog().now();
    if (deadline != null && deadline.nanosLeft(now) <= 0) {
      permit.end(deadline.cutShort(permit.start(), now) ? Outcome.IGNORED : Outcome.FAILURE);
    } else {
      permit.end(status >= FAILED ? Outcome.FAILURE : Outcome.SUCCESS);
    }
    if (other != null) {
      other.end(status);
    }
  }

  /** For a request that a further policy rejected. */
  void withdraw() {
    permit.end(Outcome.IGNORED);
    if (other != null) {
      other.withdraw();
    }
  }
}
