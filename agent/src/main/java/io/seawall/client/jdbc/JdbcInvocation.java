package io.seawall.client.jdbc;

import static io.seawall.policy.settings.TimeoutSettings.NONE;
import static java.util.Objects.requireNonNull;

import io.seawall.client.jdbc.connection.ConnectionState;
import io.seawall.client.jdbc.connection.DriverCall;
import io.seawall.client.jdbc.connection.StatementNotes;
import io.seawall.client.jdbc.sql.Sql;
import io.seawall.client.jdbc.sql.SqlErrors;
import io.seawall.client.jdbc.sql.Vendor;
import io.seawall.guard.Deadline;
import io.seawall.guard.Guard;
import io.seawall.guard.Problem;
import io.seawall.guard.Role;
import io.seawall.guard.TimeoutKind;
import io.seawall.guard.WaitPhase;
import io.seawall.instrument.hook.Invocation;
import java.lang.reflect.Proxy;
import java.sql.CallableStatement;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;

/** A hooked method of a driver's own connection or statement, with what is known of those. */
final class JdbcInvocation implements DriverCall {
  final Invocation invocation;
  final JdbcThread thread;
  final ConnectionState state;
  private final Connection connection;
  private @Nullable Statement statement;
  private Sql sql = Sql.QUERY;
  private @Nullable StatementNotes notes;
  private boolean spared;

  /**
   * @param statement what to cancel at the timeout, if anything
   */
  JdbcInvocation(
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
  JdbcInvocation sparedIf(boolean condition) {
    spared = condition;
    return this;
  }

  JdbcInvocation withSql(Sql text) {
    sql = text;
    return this;
  }

  /** For an execute, whose statement's notes tell whether a retry may repeat it. */
  JdbcInvocation withNotes(StatementNotes known) {
    notes = known;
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

  /** Runs the real method, under the policy that matched if there is one. */
  @Nullable Object run(@Nullable Guard match, Role role, OnTimeout onTimeout) throws Throwable {
    Connect connect = thread.connect;
    if (connect != null && connect.covers(match)) {
      return runWithin(connect, onTimeout);
    }
    Guard guard = Guard.unlessOff(match);
    if (guard == null) {
      return WithinAMethod.proceed(this, onTimeout);
    }
    Operation operation = (Operation) invocation.operation();
    // An execute that is only timed gives something back, or is a pool's check.
    boolean heedsDeadline = role == Role.UPKEEP && !operation.executes() && !spared;
    Deadline deadline = Allowance.deadlineOf(operation, this, thread);
    long left = heedsDeadline ? guard.nanosUntil(deadline) : NONE;
    if (left <= 0 && (operation == Operation.PREPARE || operation == Operation.DESCRIBE)) {
      throw rejected(guard.timedOut(TimeoutKind.DEADLINE, WaitPhase.QUEUE), onTimeout);
    }
    return new JdbcCall(guard, this, role, onTimeout, left).run(deadline);
  }

  /** Whether running it again after the database has rolled it back does just the same. */
  boolean isRepeatable() {
    Object receiver = invocation.receiver();
    return notes != null
        && sql.isRepeatable()
        && state.transaction.isCertainlyAbsent()
        && !notes.everHadAStream((Statement) receiver)
        && !(receiver instanceof CallableStatement)
        // There one text can hold several statements, each committed, with nothing between them.
        && state.vendor != Vendor.TRANSACT_SQL;
  }

  SQLException rejected(Problem rejection, OnTimeout onTimeout) {
    // Within a transaction this is a deadline, and what came before must not commit without it.
    state.transaction.timedOut(rejection.guard, false);
    return unsent(
        onTimeout == OnTimeout.COMMIT
            ? SqlErrors.unsentCommit(rejection)
            : SqlErrors.rejectedStatement(rejection));
  }

  SQLException unsent(SQLException ours) {
    return unsent(invocation, thread, ours);
  }

  /** What to throw for a call that never reached the driver. */
  static SQLException unsent(Invocation invocation, JdbcThread thread, SQLException ours) {
    // A driver empties a batch that fails. Left as it is, it would run with the next one.
    if (invocation.operation() == Operation.EXECUTE_BATCH) {
      try {
        ((Statement) invocation.receiver()).clearBatch();
      } catch (SQLException closed) {
        return closed;
      }
    }
    return thread.disguise(ours, false);
  }

  /** A pool's check of a connection is part of the borrow, and has what is left of its time. */
  private @Nullable Object runWithin(Connect connect, OnTimeout onTimeout) throws Throwable {
    Guard guard = requireNonNull(connect.guard());
    long nanos = connect.time().nanosForACheck();
    if (connect.time().hasLostACheck() && state.reach != ConnectionState.Reach.EMBEDDED) {
      // The borrower would wait out a cancel for each of the pool's dead connections.
      statement = null;
    }
    Guard outer = thread.busyGuard;
    thread.busyGuard = guard;
    connect.checkBegins();
    try {
      return DriverTimeout.proceed(invocation, thread, this, guard.watchdog, nanos);
    } catch (DriverTimeout.TimedOut timedOut) {
      connect.time().checkTimedOut();
      connect.blameDestination();
      return onTimeout.answer(timedOut, connect.timeout(), this, thread);
    } finally {
      connect.checkEnds();
      thread.busyGuard = outer;
    }
  }
}
