package io.seawall.client.ldap;

import io.seawall.call.Attempt;
import io.seawall.call.BlockingAttempt;
import io.seawall.call.Call;
import io.seawall.guard.Guard;
import io.seawall.guard.Outcome;
import io.seawall.guard.Permit;
import io.seawall.guard.Problem;
import io.seawall.guard.Role;
import io.seawall.guard.TimeoutKind;
import io.seawall.instrument.hook.Invocation;
import java.net.SocketTimeoutException;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.naming.CommunicationException;
import javax.naming.InterruptedNamingException;
import javax.naming.NamingException;
import org.jspecify.annotations.Nullable;

/** One wait for a reply. Its request has been sent, so it is never rejected. */
final class ReplyWait extends Call<Object> {
  private final Invocation invocation;
  private final Provider provider;
  private final Set<Object> suspectConnections;
  private final Object request;

  ReplyWait(Guard guard, Invocation invocation, Provider provider, Set<Object> suspectConnections) {
    super(guard);
    this.invocation = invocation;
    this.provider = provider;
    this.suspectConnections = suspectConnections;
    request = invocation.arguments()[0];
  }

  @Nullable Object await() throws Throwable {
    // An incoming request's deadline is left out: it would fail a write that is being applied.
    return run(Role.CONTINUATION, null);
  }

  @Override
  protected Attempt<Object> newAttempt(Permit granted) {
    return new Wait(granted);
  }

  @Override
  protected Throwable exceptionFor(Problem problem) {
    NamingException failure = new CommunicationException(problem.message());
    failure.setRootCause(new SocketTimeoutException(problem.message()));
    return failure;
  }

  @Override
  protected Throwable interruption(InterruptedException interrupt) {
    return new InterruptedNamingException();
  }

  @Override
  protected boolean mayBeCancelled() {
    return false;
  }

  private final class Wait extends BlockingAttempt<Object> {
    /** Claimed by the timeout or by the end of the wait, whichever is first. */
    private final AtomicBoolean decided = new AtomicBoolean();

    Wait(Permit permit) {
      super(permit, invocation.context());
    }

    @Override
    protected long allowanceNanos() {
      return Math.min(super.allowanceNanos(), permit.timed().guard.policy.timeout.idleNanos);
    }

    @Override
    protected @Nullable Object send() throws Throwable {
      try {
        Object reply = invocation.proceed();
        // A reply that wins the race is kept. A search then fails at its next wait.
        decided.set(true);
        return reply;
      } catch (NamingException failure) {
        if (decided.compareAndSet(false, true)) {
          throw failure;
        }
      }
      Object connection = invocation.receiver();
      suspectConnections.add(connection);
      provider.abandon(connection, request);
      boolean idle = allowanceNanos() < super.allowanceNanos();
      throw exceptionFor(guard.timedOut(idle ? TimeoutKind.IDLE : permit.timeoutKind()));
    }

    @Override
    protected void abort(boolean timedOut) {
      if (decided.compareAndSet(false, true)) {
        provider.cancel(request);
      }
    }

    @Override
    protected Outcome judge() {
      return failure() == null
          ? Outcome.SUCCESS
          : failure() instanceof InterruptedNamingException ? Outcome.IGNORED : Outcome.FAILURE;
    }

    @Override
    protected boolean mayRepeat() {
      return false;
    }
  }
}
