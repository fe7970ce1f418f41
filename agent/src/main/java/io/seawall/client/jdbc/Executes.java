package io.seawall.client.jdbc;

import static java.util.Objects.requireNonNull;

import io.seawall.guard.Attempt;
import io.seawall.guard.Guard;
import io.seawall.guard.Role;
import io.seawall.hook.Invocation;
import io.seawall.policy.RetrySettings;
import java.sql.CallableStatement;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;

/** Guards every {@code execute…}, and follows the transaction that it is part of. */
final class Executes {
  private final Links links;
  private final StatementNotes notes;

  Executes(Links links, StatementNotes notes) {
    this.links = links;
    this.notes = notes;
  }

  @Nullable Object addBatch(Invocation invocation, JdbcThread thread) throws Throwable {
    Object text = invocation.arguments()[0];
    if (text != null && Sql.of((String) text).isControl()) {
      Connection connection = links.connectionOf((Statement) invocation.receiver(), thread);
      Link link = connection == null ? null : links.of(connection, thread);
      if (link != null) {
        Sql sql = Sql.of((String) text);
        link.batchBegins = !sql.ends() && (link.batchBegins || sql.begins());
      }
    }
    return invocation.proceed();
  }

  @Nullable Object execute(Invocation invocation, JdbcThread thread) throws Throwable {
    Statement statement = (Statement) invocation.receiver();
    Connection connection = links.connectionOf(statement, thread);
    Link link = connection == null ? null : links.of(connection, thread);
    if (connection == null || link == null) {
      return invocation.proceed();
    }
    if (thread.isBusyOn(link)) {
      requireNonNull(thread.work).reached(statement);
      return invocation.proceed();
    }
    Transaction transaction = link.transaction;
    transaction.observe(isInAutoCommit(connection, link));
    Sql sql = sqlOf(invocation, link);
    Guard doomedBy = transaction.doomedBy();
    if (doomedBy != null && (sql.commits() || sql == Sql.WHOLE_TRANSACTION)) {
      throw thread.disguise(SqlErrors.doomed(doomedBy), false);
    }
    Guard match = sql.commits() || sql.rollsBack() ? transaction.firstMatch() : null;
    match = match != null ? match : link.match(invocation.site());
    notes.executed(statement, link, match);
    Object result;
    if (match == null && thread.connect == null) {
      // Call.run would do the same, but this way an unmatched call allocates nothing.
      transaction.admitted(sql, null);
      result = thread.proceed(invocation, link);
    } else {
      Call call = new Call(invocation, thread, link, connection, sql.commits() ? null : statement);
      result = run(call, sql, match);
    }
    transaction.succeeded(sql);
    return result;
  }

  private @Nullable Object run(Call call, Sql sql, @Nullable Guard match) throws Throwable {
    Guard guard = Guard.unlessOff(match);
    Role role = guard == null ? Role.UPKEEP : roleOf(call, sql, guard);
    Overdue overdue = sql.commits() ? Overdue.COMMIT : Overdue.WRITE;
    if (guard == null || role != Role.CALL) {
      call.link.transaction.admitted(sql, match);
      return call.run(match, role, overdue);
    }
    Attempt attempt = guard.begin(role);
    call.admit(attempt, overdue);
    call.link.transaction.admitted(sql, match);
    try {
      return call.run(attempt, role, overdue);
    } catch (SQLException failure) {
      if (!mayRepeat(call, sql, guard)) {
        throw failure;
      }
      return repeat(call, attempt, failure);
    }
  }

  private static boolean isInAutoCommit(Connection connection, Link link) {
    try {
      return connection.getAutoCommit();
    } catch (SQLException closed) {
      return !link.transaction.isUnderWay();
    }
  }

  private Sql sqlOf(Invocation invocation, Link link) {
    if (invocation.operation() == Operation.EXECUTE_BATCH) {
      boolean begins = link.batchBegins;
      link.batchBegins = false;
      return begins ? Sql.BEGIN : Sql.OTHER;
    }
    Object[] arguments = invocation.arguments();
    if (arguments.length > 0) {
      return arguments[0] == null ? Sql.OTHER : Sql.of((String) arguments[0]);
    }
    return link.preparedControl ? notes.sqlOf((Statement) invocation.receiver()) : Sql.PLAIN;
  }

  private static Role roleOf(Call call, Sql sql, Guard guard) {
    JdbcThread thread = call.thread;
    Link link = call.link;
    boolean poolsOwn =
        thread.connect != null
            || thread.isReleasing()
            || (thread.isOutermost() && link.isCalledByPool(call.invocation.site()));
    // A driver built on other connections already holds this guard's permit.
    if (poolsOwn || sql.rollsBack() || guard == thread.busyGuard) {
      return Role.UPKEEP;
    }
    return link.transaction.isUnderWay() || sql.commits() ? Role.CONTINUATION : Role.CALL;
  }

  private boolean mayRepeat(Call call, Sql sql, Guard guard) {
    RetrySettings retry = guard.policy.retry;
    Statement statement = (Statement) call.invocation.receiver();
    return retry != null
        && retry.statements
        && sql == Sql.PLAIN
        && call.link.transaction.isCertainlyAbsent()
        && notes.sqlOf(statement) == Sql.PLAIN
        && !notes.everHadAStream(statement)
        && !(statement instanceof CallableStatement)
        && !speaksTransactSql(statement);
  }

  /** There one text can hold several statements, each committed, with nothing between them. */
  private static boolean speaksTransactSql(Statement statement) {
    String type = statement.getClass().getName();
    return type.contains(".sqlserver.") || type.contains(".jtds.") || type.contains(".sybase.");
  }

  private static @Nullable Object repeat(Call call, Attempt first, SQLException firstFailure)
      throws Throwable {
    Attempt attempt = first;
    SQLException failure = firstFailure;
    while (SqlErrors.lostAConflict(failure)) {
      attempt = attempt.retry(0);
      if (attempt == null || Call.awaitAdmission(attempt) != null) {
        break;
      }
      call.failIfInjected(attempt);
      try {
        return call.run(attempt, Role.CALL, Overdue.WRITE);
      } catch (SQLException again) {
        failure = again;
      }
    }
    throw failure;
  }
}
