package io.seawall.client.jdbc;

import static io.seawall.policy.settings.TimeoutSettings.NONE;
import static java.util.Objects.requireNonNull;

import io.seawall.client.jdbc.connection.ConnectionState;
import io.seawall.client.jdbc.connection.DriverCall;
import io.seawall.client.jdbc.sql.Sql;
import io.seawall.client.jdbc.sql.SqlErrors;
import io.seawall.guard.Attempt;
import io.seawall.guard.Guard;
import io.seawall.guard.Limit;
import io.seawall.guard.Outcome;
import io.seawall.guard.Problem;
import io.seawall.guard.Role;
import io.seawall.instrument.hook.Invocation;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;

/** One call on a driver's connection or statement, run as an attempt under a guard. */
final class Call implements DriverCall {
  final Invocation invocation;
  final JdbcThread thread;
  final ConnectionState state;
  private final Connection connection;
  private @Nullable Statement statement;
  private Sql sql = Sql.QUERY;
  private boolean spared;

  /**
   * @param statement what to cancel at the timeout, if anything
   */
  Call(
      Invocation invocation,
      JdbcThread thread,
      ConnectionState state,
      Connection connection,
      @Nullable Statement statement) {
    this.invocation = invocation;
    this.thread = thread;
    this.state = state;
    this.connection = connection;
    this.statement = statement;
  }

  /** Lets it run in full after the deadline too. */
  Call sparedIf(boolean condition) {
    spared = condition;
    return this;
  }

  Call withSql(Sql text) {
    sql = text;
    return this;
  }

  @Override
  public Sql sql() {
    return sql;
  }

  @Override
  public ConnectionState state() {
    return state;
  }

  @Override
  public Connection connection() {
    return connection;
  }

  @Override
  public synchronized @Nullable Statement statement() {
    return statement;
  }

  /** The proxies of MySQL's multi-host connections would hold a cancel until the call has ended. */
  @Override
  public synchronized void reached(Statement inner) {
    if (statement != null && Proxy.isProxyClass(statement.getClass())) {
      statement = inner;
    }
  }

  /** Runs a call that only a deadline can keep from starting, under the match if there is one. */
  @Nullable Object run(@Nullable Guard match, Role role, OnTimeout onTimeout) throws Throwable {
    Connect connect = thread.connect;
    if (connect != null && connect.covers(match)) {
      return runWithin(connect, onTimeout);
    }
    Guard guard = Guard.unlessOff(match);
    if (guard == null) {
      return thread.proceed(invocation, state);
    }
    Operation operation = (Operation) invocation.operation();
    // An execute that is only timed gives something back, or is a pool's check.
    boolean heedsDeadline = role == Role.UPKEEP && !operation.executes() && !spared;
    long left = heedsDeadline ? Allowance.untilDeadline(guard, operation, thread) : NONE;
    if (left <= 0 && (operation == Operation.PREPARE || operation == Operation.DESCRIBE)) {
      throw refused(guard, guard.timedOut(Limit.DEADLINE), onTimeout);
    }
    Attempt attempt = guard.begin(role);
    admit(attempt, onTimeout);
    // After the deadline, calls such as setAutoCommit are how a framework tidies up.
    boolean cut = left > 0 && left < attempt.allowanceNanos() - Cancellation.GRACE_NANOS;
    return run(attempt, role, onTimeout, cut ? left : NONE);
  }

  /** Returns if the attempt may reach the driver. Otherwise it has ended. */
  void admit(Attempt attempt, OnTimeout onTimeout) throws SQLException {
    Problem refusal;
    try {
      refusal = awaitAdmission(attempt);
    } catch (SQLException interrupted) {
      throw unsent(interrupted);
    }
    if (refusal != null) {
      throw refused(attempt.guard, refusal, onTimeout);
    }
    failIfInjected(attempt);
  }

  static @Nullable Problem awaitAdmission(Attempt attempt) throws SQLException {
    try {
      return attempt.awaitAdmission();
    } catch (InterruptedException interrupt) {
      throw SqlErrors.interrupted(attempt.guard, interrupt);
    }
  }

  /** The connection is sound, so its pool is not shown the exception. */
  void failIfInjected(Attempt attempt) throws SQLException {
    Problem injected = attempt.injected();
    if (injected != null) {
      attempt.end(Outcome.FAILURE);
      throw unsent(SqlErrors.injected(injected, "08006"));
    }
  }

  private SQLException refused(Guard guard, Problem refusal, OnTimeout onTimeout)
      throws SQLException {
    // Within a transaction this is a deadline, and what came before must not commit without it.
    state.transaction.timedOut(guard, false);
    return unsent(
        onTimeout == OnTimeout.COMMIT
            ? SqlErrors.unsentCommit(refusal)
            : SqlErrors.rejectedStatement(refusal));
  }

  private SQLException unsent(SQLException ours) throws SQLException {
    return unsent(invocation, thread, ours);
  }

  /** What to throw for a call that never reached the driver. */
  static SQLException unsent(Invocation invocation, JdbcThread thread, SQLException ours)
      throws SQLException {
    // A driver empties a batch that fails. Left as it is, it would run with the next one.
    if (invocation.operation() == Operation.EXECUTE_BATCH) {
      ((Statement) invocation.receiver()).clearBatch();
    }
    return thread.disguise(ours, false);
  }

  /** Runs an admitted attempt, and ends it. */
  @Nullable Object run(Attempt attempt, Role role, OnTimeout onTimeout) throws Throwable {
    return run(attempt, role, onTimeout, NONE);
  }

  /**
   * @param untilDeadline a limit that the attempt does not know of, or {@code NONE}
   */
  private @Nullable Object run(Attempt attempt, Role role, OnTimeout onTimeout, long untilDeadline)
      throws Throwable {
    Guard guard = attempt.guard;
    boolean cut = untilDeadline != NONE;
    long nanos =
        cut ? untilDeadline + Cancellation.GRACE_NANOS : Allowance.of(attempt, statement != null);
    Outcome outcome = Outcome.IGNORED;
    try {
      Object result = proceed(guard, nanos);
      if (role != Role.UPKEEP) {
        outcome = Outcome.SUCCESS;
        state.markSound();
      }
      return result;
    } catch (DriverTimeout.TimedOut timedOut) {
      outcome = cut ? Allowance.ofCutByDeadline(guard, untilDeadline) : Outcome.FAILURE;
      Problem timeout = guard.timedOut(cut ? Limit.DEADLINE : attempt.limit());
      return onTimeout.answer(timedOut, timeout, this, thread);
    } catch (SQLException failure) {
      outcome = state.judge(failure, role, guard);
      throw thread.passOn(failure, guard);
    } finally {
      attempt.end(outcome);
    }
  }

  /** A pool's check of a connection is part of the borrow, and has what is left of its time. */
  private @Nullable Object runWithin(Connect connect, OnTimeout onTimeout) throws Throwable {
    Guard guard = requireNonNull(connect.guard());
    connect.checkBegins();
    try {
      return proceed(guard, connect.nanosLeft(statement == null ? Cancellation.GRACE_NANOS : 0));
    } catch (DriverTimeout.TimedOut timedOut) {
      connect.blameDestination();
      return onTimeout.answer(timedOut, connect.timeout(), this, thread);
    } finally {
      connect.checkEnds();
    }
  }

  private @Nullable Object proceed(Guard guard, long nanos) throws Throwable {
    Guard outer = thread.busyGuard;
    thread.busyGuard = guard;
    try {
      return DriverTimeout.proceed(invocation, thread, this, guard.watchdog, nanos);
    } finally {
      thread.busyGuard = outer;
    }
  }
}
