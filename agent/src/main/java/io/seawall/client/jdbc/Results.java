package io.seawall.client.jdbc;

import static io.seawall.policy.settings.TimeoutSettings.NONE;

import io.seawall.call.BareWait;
import io.seawall.client.jdbc.connection.ConnectionState;
import io.seawall.client.jdbc.connection.ConnectionStates;
import io.seawall.client.jdbc.connection.DriverCall;
import io.seawall.client.jdbc.connection.StatementNotes;
import io.seawall.client.jdbc.driver.DriverClasses;
import io.seawall.client.jdbc.driver.FieldReader;
import io.seawall.client.jdbc.sql.Sql;
import io.seawall.client.jdbc.sql.SqlErrors;
import io.seawall.guard.Deadline;
import io.seawall.guard.Guard;
import io.seawall.guard.Outcome;
import io.seawall.guard.Problem;
import io.seawall.guard.Role;
import io.seawall.guard.TimeoutKind;
import io.seawall.guard.WaitPhase;
import io.seawall.instrument.hook.Invocation;
import io.seawall.policy.settings.TimeoutSettings;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;

/**
 * Times the reading and closing of results, under the policy of their execute. These calls rarely
 * wait, so they are no attempts: the guard hears only of those that fail.
 */
final class Results {
  private final ConnectionStates states;
  private final StatementNotes notes;

  Results(ConnectionStates states, StatementNotes notes) {
    this.states = states;
    this.notes = notes;
  }

  @Nullable Object onRows(Invocation invocation, JdbcThread thread) throws Throwable {
    if (isPartOfAnotherCall(thread)) {
      return invocation.proceed();
    }
    ResultSet receiver = (ResultSet) invocation.receiver();
    RecentResultSets.Entry entry = thread.recentResultSets.find(receiver);
    if (entry == null) {
      if (!DriverClasses.include(receiver)) {
        return invocation.proceed();
      }
      entry = describe(receiver, thread);
      if (invocation.operation() != Operation.CLOSE_ROWS) {
        thread.recentResultSets.add(entry);
      }
    }
    if (invocation.operation() == Operation.CLOSE_ROWS) {
      thread.recentResultSets.remove(entry);
    }
    return entry instanceof TimedResultSet
        ? time(invocation, thread, ((TimedResultSet) entry).guard, (TimedResultSet) entry)
        : invocation.proceed();
  }

  @Nullable Object onStatement(Invocation invocation, JdbcThread thread) throws Throwable {
    Statement statement = (Statement) invocation.receiver();
    if (isPartOfAnotherCall(thread) || !DriverClasses.include(statement) || isClosed(statement)) {
      return invocation.proceed();
    }
    Connection connection = states.connectionOf(statement, thread);
    ConnectionState state = connection == null ? null : states.of(connection, thread);
    Guard guard = state == null ? null : notes.guardOf(statement, state);
    return connection == null || state == null || (guard == null && !WithinAMethod.applies(thread))
        ? invocation.proceed()
        : time(
            invocation,
            thread,
            guard,
            new JdbcInvocation(invocation, thread, state, connection, statement)
                .withSql(state.latestSql));
  }

  private static boolean isPartOfAnotherCall(JdbcThread thread) {
    return thread.driverCall != null;
  }

  private static boolean isClosed(Statement statement) {
    try {
      return statement.isClosed();
    } catch (SQLException | UnsupportedOperationException | AbstractMethodError unknown) {
      return false;
    }
  }

  private RecentResultSets.Entry describe(ResultSet rows, JdbcThread thread) {
    Statement statement = statementOf(rows);
    Connection connection = statement == null ? null : states.connectionOf(statement, thread);
    if (statement != null && connection == null) {
      // Under a pooled data source, MySQL's results name the statement's wrapper.
      for (Object held : FieldReader.STATEMENTS.valuesIn(rows)) {
        if (connection == null) {
          statement = (Statement) held;
          connection = states.connectionOf(statement, thread);
        }
      }
    }
    ConnectionState state = connection == null ? null : states.of(connection, thread);
    if (statement == null || connection == null || state == null) {
      return new RecentResultSets.Entry(rows);
    }
    Guard guard = notes.guardOf(statement, state);
    return guard == null && !WithinAMethod.applies(thread)
        ? new RecentResultSets.Entry(rows)
        : new TimedResultSet(rows, guard, state, statement, connection);
  }

  private static @Nullable Statement statementOf(ResultSet rows) {
    try {
      return rows.isClosed() ? null : rows.getStatement();
    } catch (SQLException | RuntimeException | AbstractMethodError notFromAQuery) {
      return null;
    }
  }

  private static @Nullable Object time(
      Invocation invocation, JdbcThread thread, @Nullable Guard guard, DriverCall driverCall)
      throws Throwable {
    if (guard == null) {
      return untimed(invocation, thread, driverCall);
    }
    Operation operation = (Operation) invocation.operation();
    TimeoutSettings timeout = guard.policy.timeout;
    boolean idle = operation == Operation.NEXT && timeout.idleNanos != NONE;
    long own = idle ? timeout.idleNanos : timeout.oneAttemptNanos;
    Deadline deadline = Allowance.deadlineOf(operation, driverCall, thread);
    long left = guard.nanosUntil(deadline);
    if (left != NONE && hasTakenEffect(driverCall)) {
      left = NONE;
    }
    if (left <= 0) {
      driverCall.state().transaction.timedOut(guard, false);
      throw thread.disguise(
          SqlErrors.timeout(guard.timedOut(TimeoutKind.DEADLINE, WaitPhase.BODY), false), false);
    }
    BareWait wait = thread.context.bareWait();
    try {
      wait.begin(guard, WaitPhase.BODY);
      return deadline != null && left < own
          ? thread
              .freeTimeout(guard.watchdog)
              .watching(driverCall, thread)
              .unlessLifted(deadline, own)
              .proceedUnderItself(invocation, thread, left)
          : own == NONE
              ? untimed(invocation, thread, driverCall)
              : DriverTimeout.proceed(invocation, thread, driverCall, guard.watchdog, own);
    } catch (DriverTimeout.TimedOut timedOut) {
      boolean cut = deadline != null && left < own && !deadline.isLifted();
      TimeoutKind key = idle ? TimeoutKind.IDLE : Allowance.kindOf(guard);
      guard.recordTimeout(cut ? Allowance.ofCutByDeadline(guard, thread, left) : Outcome.FAILURE);
      Problem problem = guard.timedOut(cut ? TimeoutKind.DEADLINE : key, WaitPhase.BODY);
      return OnTimeout.READ.answer(timedOut, problem, driverCall, thread);
    } catch (SQLException failure) {
      guard.record(driverCall.state().judge(failure, Role.UPKEEP, guard));
      throw thread.translateForPool(failure, driverCall.state());
    } finally {
      wait.end();
    }
  }

  private static @Nullable Object untimed(
      Invocation invocation, JdbcThread thread, DriverCall driverCall) throws Throwable {
    boolean isDelicate =
        !((Operation) invocation.operation()).fetches() || hasTakenEffect(driverCall);
    return WithinAMethod.proceed(invocation, thread, driverCall, OnTimeout.READ, isDelicate);
  }

  /** Then a deadline must not keep the application from its result, such as a generated key. */
  private static boolean hasTakenEffect(DriverCall driverCall) {
    Sql sql = driverCall.sql();
    return sql.mustNotBeRejected()
        || sql.takesALock()
        || driverCall.state().mayHaveCommitted(sql, false);
  }
}
