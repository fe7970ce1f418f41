package io.seawall.client.jdbc;

import static io.seawall.policy.settings.TimeoutSettings.NONE;

import io.seawall.guard.Attempt;
import io.seawall.guard.Guard;
import io.seawall.guard.Limit;
import io.seawall.guard.Outcome;
import io.seawall.guard.Problem;
import io.seawall.guard.Role;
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
  private final Links links;
  private final StatementNotes notes;

  Results(Links links, StatementNotes notes) {
    this.links = links;
    this.notes = notes;
  }

  @Nullable Object onRows(Invocation invocation, JdbcThread thread) throws Throwable {
    if (isPartOfAnotherCall(thread)) {
      return invocation.proceed();
    }
    ResultSet receiver = (ResultSet) invocation.receiver();
    RecentRows.Entry entry = thread.recentRows.find(receiver);
    if (entry == null) {
      if (!DriverClasses.include(receiver)) {
        return invocation.proceed();
      }
      entry = describe(receiver, thread);
      if (invocation.operation() == Operation.NEXT) {
        thread.recentRows.add(entry);
      }
    }
    if (invocation.operation() == Operation.CLOSE_ROWS) {
      thread.recentRows.remove(entry);
    }
    return entry instanceof Rows
        ? time(invocation, thread, ((Rows) entry).guard, (Rows) entry)
        : invocation.proceed();
  }

  @Nullable Object onStatement(Invocation invocation, JdbcThread thread) throws Throwable {
    Statement statement = (Statement) invocation.receiver();
    if (isPartOfAnotherCall(thread) || !DriverClasses.include(statement) || isClosed(statement)) {
      return invocation.proceed();
    }
    Connection connection = links.connectionOf(statement, thread);
    Link link = connection == null ? null : links.of(connection, thread);
    Guard guard = link == null ? null : notes.guardOf(statement, link);
    return connection == null || link == null || guard == null
        ? invocation.proceed()
        : time(
            invocation,
            thread,
            guard,
            new Call(invocation, thread, link, connection, statement).withSql(link.latestSql));
  }

  private static boolean isPartOfAnotherCall(JdbcThread thread) {
    return thread.work != null;
  }

  private static boolean isClosed(Statement statement) {
    try {
      return statement.isClosed();
    } catch (SQLException | UnsupportedOperationException | AbstractMethodError unknown) {
      return false;
    }
  }

  private RecentRows.Entry describe(ResultSet rows, JdbcThread thread) {
    Statement statement = statementOf(rows);
    Connection connection = statement == null ? null : links.connectionOf(statement, thread);
    if (statement != null && connection == null) {
      // Under a pooled data source, MySQL's results name the statement's wrapper.
      for (Object held : Fields.STATEMENTS.valuesIn(rows)) {
        if (connection == null) {
          statement = (Statement) held;
          connection = links.connectionOf(statement, thread);
        }
      }
    }
    Link link = connection == null ? null : links.of(connection, thread);
    if (statement == null || connection == null || link == null) {
      return new RecentRows.Entry(rows);
    }
    Guard guard = notes.guardOf(statement, link);
    return guard == null
        ? new RecentRows.Entry(rows)
        : new Rows(rows, guard, link, statement, connection);
  }

  private static @Nullable Statement statementOf(ResultSet rows) {
    try {
      return rows.isClosed() ? null : rows.getStatement();
    } catch (SQLException | RuntimeException | AbstractMethodError notFromAQuery) {
      return null;
    }
  }

  private static @Nullable Object time(
      Invocation invocation, JdbcThread thread, Guard guard, Work work) throws Throwable {
    Operation operation = (Operation) invocation.operation();
    TimeoutSettings timeout = guard.policy.timeout;
    boolean idle = operation == Operation.NEXT && timeout.idleNanos != NONE;
    long own = idle ? timeout.idleNanos : timeout.oneAttemptNanos;
    long left = Allowance.untilDeadline(guard, operation, thread);
    if (left != NONE && hasTakenEffect(work)) {
      left = NONE;
    }
    if (left <= 0) {
      work.link().transaction.timedOut(guard, false);
      throw thread.disguise(SqlErrors.timeout(guard.timedOut(Limit.DEADLINE), false), false);
    }
    try {
      return Wait.proceed(invocation, thread, work, guard.watchdog, Math.min(own, left));
    } catch (Wait.Stopped stopped) {
      Limit key = idle ? Limit.IDLE : Allowance.limitOf(guard);
      tell(guard, left < own ? Allowance.ofCutByDeadline(guard, left) : Outcome.FAILURE);
      Problem problem = guard.timedOut(left < own ? Limit.DEADLINE : key);
      return Overdue.READ.answer(stopped, problem, work, thread);
    } catch (SQLException failure) {
      tell(guard, work.link().judge(failure, Role.UPKEEP, guard));
      throw thread.passOn(failure, guard);
    }
  }

  /** Then a deadline must not keep the application from its result, such as a generated key. */
  private static boolean hasTakenEffect(Work work) {
    Sql sql = work.sql();
    return sql.mustNotBeRefused() || sql.takesALock() || work.link().mayHaveCommitted(sql, false);
  }

  private static void tell(Guard guard, Outcome outcome) {
    Attempt attempt = guard.begin(Role.UPKEEP);
    if (attempt.admit().getNow(null) == null) {
      attempt.end(outcome);
    }
  }
}
