package io.seawall.client.jdbc;

import static io.seawall.policy.TimeoutSettings.NONE;

import io.seawall.client.jdbc.Call.Overdue;
import io.seawall.guard.Attempt;
import io.seawall.guard.Guard;
import io.seawall.guard.Limit;
import io.seawall.guard.Outcome;
import io.seawall.guard.Role;
import io.seawall.hook.Invocation;
import io.seawall.policy.TimeoutSettings;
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
    ResultSet rows = (ResultSet) invocation.receiver();
    boolean reading = invocation.operation() == Operation.NEXT;
    RecentRows.Entry entry = thread.recentRows.find(rows);
    if (entry == null && !links.isWrapper(rows)) {
      entry = describe(rows, thread);
      if (reading) {
        thread.recentRows.add(entry);
      }
    }
    if (entry != null && !reading) {
      thread.recentRows.remove(entry);
    }
    if (!(entry instanceof RecentRows.Guarded)) {
      return invocation.proceed();
    }
    RecentRows.Guarded guarded = (RecentRows.Guarded) entry;
    Connection connection = guarded.connection.get();
    if (connection == null) {
      return invocation.proceed();
    }
    Statement statement = guarded.statement.get();
    return time(invocation, thread, guarded.guard, guarded.link, connection, statement);
  }

  @Nullable Object onStatement(Invocation invocation, JdbcThread thread) throws Throwable {
    Statement statement = (Statement) invocation.receiver();
    if (isPartOfAnotherCall(thread) || links.isWrapper(statement) || isClosed(statement)) {
      return invocation.proceed();
    }
    Connection connection = links.connectionOf(statement);
    Link link = connection == null ? null : links.of(connection, thread);
    Guard guard = link == null ? null : notes.guardOf(statement, link);
    return connection == null || link == null || guard == null
        ? invocation.proceed()
        : time(invocation, thread, guard, link, connection, statement);
  }

  private static boolean isPartOfAnotherCall(JdbcThread thread) {
    return thread.busyLink != null;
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
    if (statement != null) {
      Connection connection = links.connectionOf(statement);
      Link link = connection == null ? null : links.of(connection, thread);
      Guard guard = link == null ? null : notes.guardOf(statement, link);
      if (connection != null && link != null && guard != null) {
        return new RecentRows.Guarded(rows, guard, link, statement, connection);
      }
      links.inheritLayer(rows, statement);
    }
    return new RecentRows.Entry(rows);
  }

  private static @Nullable Statement statementOf(ResultSet rows) {
    try {
      return rows.isClosed() ? null : rows.getStatement();
    } catch (SQLException | RuntimeException | AbstractMethodError notFromAQuery) {
      return null;
    }
  }

  private static @Nullable Object time(
      Invocation invocation,
      JdbcThread thread,
      Guard guard,
      Link link,
      Connection connection,
      @Nullable Statement statement)
      throws Throwable {
    TimeoutSettings timeout = guard.policy.timeout;
    boolean idle = timeout.idleNanos != NONE && invocation.operation() == Operation.NEXT;
    long own = idle ? timeout.idleNanos : Allowance.oneTry(guard);
    long left = Allowance.untilDeadline(guard, (Operation) invocation.operation(), thread);
    if (left <= 0) {
      link.transaction.timedOut(guard);
      throw thread.disguise(SqlErrors.timeout(guard.timedOut(Limit.DEADLINE), false), false);
    }
    long nanos = Math.min(own, left);
    thread.busyLink = link;
    try {
      return Wait.proceed(invocation, thread, guard.watchdog, link, connection, statement, nanos);
    } catch (Wait.Stopped stopped) {
      Limit key = idle ? Limit.IDLE : own < timeout.attemptNanos ? Limit.TOTAL : Limit.ATTEMPT;
      Limit limit = left < own ? Limit.DEADLINE : key;
      tell(guard, left < own ? Allowance.ofCutByDeadline(guard, left) : Outcome.FAILURE);
      return new Call(invocation, thread, link, connection, statement)
          .afterTimeout(stopped, guard, guard.timedOut(limit), Overdue.READ);
    } catch (SQLException failure) {
      tell(guard, link.judge(failure, Role.UPKEEP));
      throw new Call(invocation, thread, link, connection, statement).passOn(failure, guard);
    } finally {
      thread.busyLink = null;
    }
  }

  private static void tell(Guard guard, Outcome outcome) {
    Attempt attempt = guard.begin(Role.UPKEEP);
    if (attempt.admit().getNow(null) == null) {
      attempt.end(outcome);
    }
  }
}
