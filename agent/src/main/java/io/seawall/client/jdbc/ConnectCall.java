package io.seawall.client.jdbc;

import static java.util.Objects.requireNonNull;

import io.seawall.call.Attempt;
import io.seawall.call.BlockingAttempt;
import io.seawall.call.Call;
import io.seawall.call.ThreadContext;
import io.seawall.client.jdbc.sql.SqlErrors;
import io.seawall.guard.Guard;
import io.seawall.guard.Outcome;
import io.seawall.guard.Permit;
import io.seawall.guard.Problem;
import io.seawall.guard.Role;
import io.seawall.guard.WaitPhase;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** A login or a borrow, under a guard. */
final class ConnectCall extends Call<Object> {
  private final Connects.Request request;
  private final ThreadContext context;
  private final Role role;

  ConnectCall(Guard guard, Connects.Request request, ThreadContext context, Role role) {
    super(guard);
    this.request = request;
    this.context = context;
    this.role = role;
  }

  @Nullable Object run() throws Throwable {
    return run(role, context.deadline(/* reads= */ false));
  }

  @Override
  protected Attempt<Object> newAttempt(Permit granted) {
    return new ConnectAttempt(granted);
  }

  @Override
  protected SQLException exceptionFor(Problem problem) {
    return SqlErrors.rejectedConnect(problem);
  }

  @Override
  protected SQLException interruption(InterruptedException interrupt) {
    return SqlErrors.interrupted(guard, interrupt);
  }

  @Override
  protected boolean mayRepeatAfterFault() {
    return true;
  }

  private final class ConnectAttempt extends BlockingAttempt<Object> {
    private final Connect connect;

    ConnectAttempt(Permit permit) {
      super(permit, context);
      connect = request.newConnect(permit);
    }

    @Override
    protected @Nullable Object send() throws Throwable {
      return request.connect(connect);
    }

    @Override
    public WaitPhase phase() {
      return connect.phase();
    }

    @Override
    protected void abort(boolean timedOut) {
      if (timedOut) {
        connect.abort();
      }
    }

    @Override
    protected Outcome judge() {
      Throwable failure = failure();
      boolean failed = failure != null && blamesDestination(failure);
      if (role == Role.UPKEEP && connect.reachedForServer()) {
        guard.notePoolLogin(failed);
      }
      if (failure == null) {
        return Outcome.SUCCESS;
      }
      // A pool that is empty because the server is down logs in too seldom to move a breaker.
      return failed || (guard.poolCannotLogIn() && isOutage(failure))
          ? Outcome.FAILURE
          : Outcome.IGNORED;
    }

    @Override
    protected boolean mayRepeat() {
      Throwable failure = requireNonNull(failure());
      // Not a pool's own login, which the pool repeats by itself.
      return role == Role.CONNECT
          && blamesDestination(failure)
          && (connect.timedOut() || SqlErrors.isTransient(failure));
    }

    private boolean blamesDestination(Throwable failure) {
      return connect.reachedForServer() && isOutage(failure);
    }

    private boolean isOutage(Throwable failure) {
      return failure instanceof SQLException
          && (connect.timedOut() || SqlErrors.blamesDestination(failure));
    }
  }
}
