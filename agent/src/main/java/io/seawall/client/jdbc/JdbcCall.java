package io.seawall.client.jdbc;

import static io.seawall.policy.settings.TimeoutSettings.NONE;
import static java.util.Objects.requireNonNull;

import io.seawall.call.Attempt;
import io.seawall.call.BlockingAttempt;
import io.seawall.call.Call;
import io.seawall.client.jdbc.sql.SqlErrors;
import io.seawall.guard.Deadline;
import io.seawall.guard.Guard;
import io.seawall.guard.Outcome;
import io.seawall.guard.Permit;
import io.seawall.guard.Problem;
import io.seawall.guard.RequestKind;
import io.seawall.guard.Role;
import io.seawall.guard.TimeoutKind;
import io.seawall.guard.WaitPhase;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** A call on a driver's connection or statement, under a guard. */
final class JdbcCall extends Call<Object> {
  private final JdbcInvocation target;
  private final Role role;
  private final OnTimeout onTimeout;

  /** What the deadline leaves to a call whose permit does not heed it, or {@code NONE}. */
  private final long untilDeadline;

  JdbcCall(Guard guard, JdbcInvocation target, Role role, OnTimeout onTimeout, long untilDeadline) {
    super(guard);
    this.target = target;
    this.role = role;
    this.onTimeout = onTimeout;
    this.untilDeadline = untilDeadline;
  }

  @Nullable Object run(@Nullable Deadline deadline) throws Throwable {
    return run(role, deadline);
  }

  @Override
  protected Attempt<Object> newAttempt(Permit granted) {
    if (role == Role.CALL && !granted.isRetry()) {
      // Only now, since a statement that is rejected begins no transaction.
      target.state().transaction.admitted(target.sql(), guard);
    }
    return new JdbcAttempt(granted);
  }

  /** The connection is sound, so its pool sees only a plain {@code HY000}. */
  @Override
  protected SQLException exceptionFor(Problem problem) {
    return problem.injected
        ? target.unsent(SqlErrors.injected(problem))
        : target.rejected(problem, onTimeout);
  }

  @Override
  protected SQLException interruption(InterruptedException interrupt) {
    return target.unsent(SqlErrors.interrupted(guard, interrupt));
  }

  /** A prepared query keeps no text, but is most often the latest that its connection prepared. */
  @Override
  public int requestKind() {
    Object[] arguments = target.invocation.arguments();
    boolean hasText = arguments.length > 0 && arguments[0] instanceof String;
    return RequestKind.of(hasText ? (String) arguments[0] : target.state().latestPreparedText);
  }

  /** The application's cancel goes straight to the driver. */
  @Override
  protected boolean mayBeCancelled() {
    return false;
  }

  private final class JdbcAttempt extends BlockingAttempt<Object> {
    /** Null if no timeout is enforced. */
    private final @Nullable DriverTimeout timeout;

    private final long allowanceNanos;
    private final boolean endsTransaction;
    private Outcome outcome = Outcome.IGNORED;

    JdbcAttempt(Permit permit) {
      super(permit, target.thread.context);
      allowanceNanos = findAllowance();
      endsTransaction =
          onTimeout == OnTimeout.COMMIT
              || ((Operation) target.invocation.operation()).endsTransaction();
      timeout =
          guard.enforces() && allowanceNanos != NONE
              ? target.thread.freeTimeout(guard.watchdog).watching(target, target.thread)
              : null;
    }

    @Override
    protected @Nullable Object send() throws Throwable {
      JdbcThread thread = target.thread;
      try {
        Object result = proceed(thread);
        if (role != Role.UPKEEP) {
          outcome = Outcome.SUCCESS;
          target.state().markSound();
        }
        return result;
      } catch (DriverTimeout.TimedOut timedOut) {
        boolean cut = isCutByDeadline();
        outcome = cut ? Allowance.ofCutByDeadline(guard, thread, untilDeadline) : Outcome.FAILURE;
        Problem problem = timedOut(cut ? TimeoutKind.DEADLINE : permit.timeoutKind());
        return onTimeout.answer(timedOut, problem, target, thread);
      } catch (SQLException failure) {
        outcome = target.state().judge(failure, role, guard);
        throw thread.translateForPool(failure, target.state());
      }
    }

    @Override
    public WaitPhase phase() {
      return endsTransaction ? WaitPhase.COMMIT : WaitPhase.ANSWER;
    }

    @Override
    protected boolean getsASpan() {
      return true;
    }

    @Override
    protected void abort(boolean timedOut) {
      if (timedOut && timeout != null) {
        timeout.run();
      }
    }

    @Override
    protected Outcome judge() {
      return outcome;
    }

    @Override
    protected boolean mayRepeat() {
      Throwable failure = failure();
      return role == Role.CALL
          && failure instanceof SQLException
          && SqlErrors.lostAConflict((SQLException) failure)
          && requireNonNull(guard.policy.retry).statements
          && target.isRepeatable();
    }

    @Override
    protected long allowanceNanos() {
      return allowanceNanos;
    }

    /**
     * A call that cannot be cancelled costs its connection, and a commit also its outcome. So a
     * deadline that is nearly over leaves it a grace.
     */
    private long findAllowance() {
      if (isCutByDeadline()) {
        return untilDeadline + Cancellation.GRACE_NANOS;
      }
      long nanos = super.allowanceNanos();
      return permit.deadline() != null
              && permit.timeoutKind() == TimeoutKind.DEADLINE
              && target.statement() == null
          ? Math.min(nanos + Cancellation.GRACE_NANOS, guard.policy.timeout.oneAttemptNanos)
          : nanos;
    }

    private long firmAllowanceNanos() {
      Deadline deadline = permit.deadline();
      return deadline != null && deadline.isHandedOff()
          ? permit.firmAllowanceNanos()
          : allowanceNanos;
    }

    /** Not once it has passed: then calls such as setAutoCommit are how a framework tidies up. */
    private boolean isCutByDeadline() {
      return untilDeadline != NONE
          && untilDeadline > 0
          && untilDeadline < permit.allowanceNanos() - Cancellation.GRACE_NANOS;
    }

    private @Nullable Object proceed(JdbcThread thread) throws Throwable {
      Guard outer = thread.busyGuard;
      thread.busyGuard = guard;
      try {
        return timeout == null
            ? WithinAMethod.proceed(target, onTimeout)
            : timeout.proceedUnder(
                clock, target.invocation, thread, allowanceNanos, firmAllowanceNanos());
      } finally {
        thread.busyGuard = outer;
      }
    }
  }
}
