package io.seawall.client.redis.jedis;

import static io.seawall.policy.settings.TimeoutSettings.NONE;

import io.seawall.call.Attempt;
import io.seawall.call.BlockingAttempt;
import io.seawall.call.Call;
import io.seawall.client.Interrupter;
import io.seawall.client.redis.JedisThread;
import io.seawall.guard.Guard;
import io.seawall.guard.Outcome;
import io.seawall.guard.Permit;
import io.seawall.guard.Problem;
import io.seawall.guard.Role;
import io.seawall.guard.TimeoutKind;
import io.seawall.guard.WaitPhase;
import io.seawall.instrument.hook.Invocation;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.exceptions.JedisException;

/** The wait for a pooled connection, with the connect and the check that the pool may make. */
final class PoolWait extends Call<Object> {
  private final Invocation invocation;

  PoolWait(Guard guard, Invocation invocation) {
    super(guard);
    this.invocation = invocation;
  }

  @Nullable Object borrow() throws Throwable {
    Role role = Failures.wouldSplitAPipeline(guard) ? Role.UPKEEP : Role.CONNECT;
    return run(role, invocation.context().deadline(false));
  }

  @Override
  protected Attempt<Object> newAttempt(Permit granted) {
    return new Wait(granted);
  }

  @Override
  protected Throwable exceptionFor(Problem problem) {
    return Failures.of(problem);
  }

  @Override
  protected Throwable interruption(InterruptedException interrupt) {
    return Failures.interrupted(interrupt);
  }

  @Override
  protected boolean mayBeCancelled() {
    return false;
  }

  private final class Wait extends BlockingAttempt<Object> {
    private final Interrupter interrupter = new Interrupter();

    Wait(Permit permit) {
      super(permit, invocation.context());
    }

    @Override
    protected long allowanceNanos() {
      return Math.min(super.allowanceNanos(), permit.timed().guard.policy.timeout.idleNanos);
    }

    @Override
    protected @Nullable Object send() throws Throwable {
      JedisThread thread = JedisThread.of(invocation.context());
      long nanos = guard.enforces() ? allowanceNanos() : NONE;
      int timeoutsBefore = thread.timeouts();
      int failuresBefore = thread.failures();
      Interrupter outer = thread.poolsInterrupter;
      thread.poolsInterrupter = interrupter;
      try {
        long end = nanos == NONE ? NONE : permit.start() + nanos;
        Object lent = thread.inPool(invocation, end, permit.timeoutKind() == TimeoutKind.DEADLINE);
        thread.borrowed(guard.watchdog.now() - permit.start());
        return lent;
      } catch (JedisException failure) {
        if (thread.failures() != failuresBefore) {
          // So that the borrowing is not counted as a second failure.
          noteTimeout();
        }
        // A timeout of the pool's own connect has been counted, and is among the causes.
        if (!interrupter.finish() || thread.timeouts() != timeoutsBefore) {
          throw failure;
        }
        throw Failures.of(timedOut(timeoutKind()));
      } finally {
        thread.poolsInterrupter = outer;
        interrupter.finish();
      }
    }

    @Override
    public WaitPhase phase() {
      return WaitPhase.POOL;
    }

    @Override
    protected void abort(boolean timedOut) {
      interrupter.interrupt();
    }

    /** A full pool says nothing of the server, and a failed connect has spoken for itself. */
    @Override
    protected Outcome judge() {
      return failure() == null ? Outcome.SUCCESS : Outcome.IGNORED;
    }

    @Override
    protected boolean mayRepeat() {
      return false;
    }
  }
}
