package io.seawall.client.ldap;

import static java.util.Objects.requireNonNull;

import io.seawall.call.Attempt;
import io.seawall.call.BlockingAttempt;
import io.seawall.call.Call;
import io.seawall.client.socket.SocketWaits;
import io.seawall.guard.Guard;
import io.seawall.guard.Outcome;
import io.seawall.guard.Permit;
import io.seawall.guard.Problem;
import io.seawall.guard.Role;
import io.seawall.instrument.hook.Invocation;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.naming.CommunicationException;
import javax.naming.InterruptedNamingException;
import javax.naming.NamingException;
import org.jspecify.annotations.Nullable;

/** One wait for a reply. Its request has been sent, so it is never rejected. */
final class ReplyWait extends Call<Object> {
  private final Invocation invocation;
  private final Provider provider;
  private final Timeouts timeouts;
  private final Object request;

  ReplyWait(Guard guard, Invocation invocation, Provider provider, Timeouts timeouts) {
    super(guard);
    this.invocation = invocation;
    this.provider = provider;
    this.timeouts = timeouts;
    request = invocation.arguments()[0];
  }

  @Nullable Object await() throws Throwable {
    // An incoming request's deadline is left out: it would fail a write that is being applied.
    return run(Role.CONTINUATION, invocation.context().deadlineOfAMethod());
  }

  @Override
  protected Attempt<Object> newAttempt(Permit granted) {
    return new Wait(granted);
  }

  @Override
  protected Throwable exceptionFor(Problem problem) {
    NamingException failure = new CommunicationException(problem.message());
    failure.setRootCause(timeouts.exceptionFor(problem));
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

    private final SocketWaits.@Nullable Listener namedMethod =
        SocketWaits.listenerOf(invocation.context());

    Wait(Permit permit) {
      super(permit, invocation.context());
    }

    @Override
    protected long allowanceNanos() {
      return Math.min(super.allowanceNanos(), permit.timed().guard.policy.timeout.idleNanos);
    }

    @Override
    protected @Nullable Object send() throws Throwable {
      // A method around it must still be able to end this wait.
      SocketWaits.swap(invocation.context(), namedMethod);
      try {
        Object reply = invocation.proceed();
        // A last reply is kept even if the timeout was first, since it may confirm a write.
        if (decided.compareAndSet(false, true) || provider.isLast(requireNonNull(reply))) {
          return reply;
        }
      } catch (NamingException failure) {
        if (decided.compareAndSet(false, true)) {
          throw failure;
        }
      }
      Object connection = invocation.receiver();
      timeouts.happenedOn(connection);
      new TimedWrite(guard, provider.socketOf(connection), timeouts)
          .proceed(() -> provider.abandon(connection, request));
      throw exceptionFor(timedOut(timeoutKind()));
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
