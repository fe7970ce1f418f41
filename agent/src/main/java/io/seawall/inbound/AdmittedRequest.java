package io.seawall.inbound;

import io.seawall.client.http.Streams;
import io.seawall.guard.Deadline;
import io.seawall.guard.Outcome;
import io.seawall.guard.Permit;
import io.seawall.guard.Watchdog;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** An admitted request, which holds its permit until it ends. Only the first end has an effect. */
public final class AdmittedRequest implements Verdict {
  /** The status to give for a handler that threw. */
  public static final int FAILED = 500;

  private final Permit permit;
  private final @Nullable Deadline deadline;

  /** The same request under another policy, which ends with this. */
  private final @Nullable AdmittedRequest other;

  private final @Nullable Deadline earliest;

  AdmittedRequest(Permit permit, @Nullable Deadline deadline, @Nullable AdmittedRequest other) {
    this.other = other;
    this.permit = permit;
    this.deadline = deadline;
    Deadline before = other == null ? null : other.earliest;
    long now = permit.start();
    earliest =
        permit.guard.enforces()
                && deadline != null
                && (before == null || deadline.nanosLeft(now) < before.nanosLeft(now))
            ? deadline
            : before;
  }

  public Watchdog watchdog() {
    return permit.guard.watchdog;
  }

  /** The deadline of its outgoing calls, if one is enforced. */
  public @Nullable Deadline deadline() {
    return earliest;
  }

  /** Its answer has begun and may go on for long, so its calls have no deadline from here on. */
  public void answerBegan() {
    if (earliest != null) {
      earliest.answered(watchdog().now());
    }
  }

  /** The same, and a stream gives its permit back, since it may stay open for hours. */
  public void answerBegan(int status, Function<String, @Nullable String> headers) {
    if (Streams.include(headers.apply("Content-Type"), headers.apply("Content-Length") != null)) {
      end(status);
    } else {
      answerBegan();
    }
  }

  public void end(int status) {
    answerBegan();
    endPermits(status >= FAILED ? Outcome.FAILURE : Outcome.SUCCESS);
  }

  /** For a request whose caller has left. The deadline still ends its calls that are in flight. */
  public void abandon() {
    if (earliest != null) {
      earliest.abandoned();
    }
    endPermits(Outcome.IGNORED);
  }

  private void endPermits(Outcome outcome) {
    long now = watchdog().now();
    if (deadline != null && deadline.nanosLeft(now) <= 0) {
      permit.end(deadline.cutShort(permit.start(), now) ? Outcome.IGNORED : Outcome.FAILURE);
    } else {
      permit.end(outcome);
    }
    if (other != null) {
      other.endPermits(outcome);
    }
  }
}
