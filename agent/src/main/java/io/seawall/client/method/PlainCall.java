package io.seawall.client.method;

import static io.seawall.policy.settings.TimeoutSettings.NONE;

import io.seawall.call.Attempt;
import io.seawall.call.BlockingAttempt;
import io.seawall.guard.Deadline;
import io.seawall.guard.Guard;
import io.seawall.guard.Outcome;
import io.seawall.guard.Permit;
import io.seawall.guard.Problem;
import io.seawall.guard.TimeoutKind;
import org.jspecify.annotations.Nullable;

/** A call whose work is over when the method returns. */
final class PlainCall extends MethodCall {
  PlainCall(Guard guard, RealMethod method, MethodThread caller) {
    super(guard, method, caller);
  }

  @Override
  @Nullable Object make(@Nullable Deadline deadline) throws Throwable {
    guard.nameIfQuiet(this);
    return run(method.role, deadline);
  }

  @Override
  protected Attempt<Object> newAttempt(Permit granted) {
    return new PlainAttempt(granted);
  }

  @Override
  protected boolean mayBeCancelled() {
    return false;
  }

  private final class PlainAttempt extends BlockingAttempt<Object> {
    /** Published to the timer by the arming. */
    private final Execution execution;

    private Outcome outcome = Outcome.IGNORED;
    private @Nullable Problem timeout;

    PlainAttempt(Permit permit) {
      super(permit, caller.context);
      execution = new Execution(permit, method, caller);
    }

    /** Nothing shows a method's progress, so it is idle all the time. */
    @Override
    protected long allowanceNanos() {
      return guard.enforces()
          ? execution.allowanceNanos
          : Math.min(super.allowanceNanos(), guard.written.timeout.idleNanos);
    }

    @Override
    protected @Nullable Object send() throws Throwable {
      Object result;
      try {
        result = execution.run(PlainCall.this);
      } catch (Throwable thrown) {
        throw failureFor(thrown);
      }
      boolean inTime = clock.disarm() || !guard.enforces();
      execution.releaseInnerCalls(inTime);
      outcome = inTime ? Outcome.SUCCESS : Outcome.FAILURE;
      if (!inTime) {
        Overrun overrun = execution.end();
        Problem problem = timeout();
        // Any other result stands: it may tell of a write that has been made.
        if (result == null && overrun != null && overrun.gaveUp()) {
          throw exceptionFor(problem.withCallerOf(PlainCall.this));
        }
      }
      return result;
    }

    private Throwable failureFor(Throwable thrown) {
      // A call inside it is cut at the same time, and may be a tick ahead of the clock.
      boolean inTime = (clock.disarm() && !isDue()) || !guard.enforces();
      execution.releaseInnerCalls(inTime);
      if (inTime) {
        outcome = Exceptions.judge(thrown);
        return thrown;
      }
      execution.end();
      outcome = Outcome.FAILURE;
      Problem problem = timeout().withCallerOf(PlainCall.this);
      return new Exceptions(method).after(problem, thrown, execution.wasStruck());
    }

    private boolean isDue() {
      long allowance = Math.min(permit.allowanceNanos(), guard.policy.timeout.idleNanos);
      return allowance != NONE && guard.watchdog.now() - permit.start() >= allowance;
    }

    private synchronized Problem timeout() {
      if (timeout == null) {
        boolean idle = guard.policy.timeout.idleNanos < permit.allowanceNanos();
        timeout = timedOut(idle ? TimeoutKind.IDLE : permit.timeoutKind());
      }
      return timeout;
    }

    @Override
    protected void abort(boolean timedOut) {
      if (timedOut) {
        execution.expire(timeout());
      }
    }

    @Override
    protected Outcome judge() {
      return outcome;
    }

    /** A method that was late with a business exception has had its answer. */
    @Override
    protected boolean mayRepeat() {
      Throwable failure = failure();
      return failure != null
          && !caller.thread.isInterrupted()
          && mayRepeatAfter(Exceptions.judge(failure));
    }
  }
}
