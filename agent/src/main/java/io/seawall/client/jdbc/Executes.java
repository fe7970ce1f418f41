package io.seawall.client.jdbc;

import io.seawall.client.jdbc.Call.Overdue;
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
      Connection connection = links.connectionOf((Statement) invocation.receiver());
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
    Connection connection = links.connectionOf(statement);
    Link link = connection == null ? null : links.of(connection, thread);
    if (connection == null || link == null) {
      return invocation.proceed();
    }
    if (link == thread.busyLink) {
      if (thread.waiting != null) {
        thread.waiting.reached(statement);
      }
      return invocation.proceed();
    }
    boolean autoCommit = isInAutoCommit(connection, link);
    Transaction transaction = link.transaction;
    transaction.observe(autoCommit);
    Sql sql = sqlOf(invocation, link);
    Guard doomedBy = transaction.doomedBy();
    if (doomedBy != null && (sql.commits() || sql == Sql.WHOLE_TRANSACTION)) {
      throw thread.disguise(SqlErrors.doomed(doomedBy), false);
    }
    Guard match = sql.commits() || sql.rollsBack() ? transaction.firstMatch() : null;
    match = match != null ? match : link.match(invocation.site());
    notes.executed(statement, link, match);

    Guard guard = Link.unlessOff(match);
    Role role = guard == null ? Role.UPKEEP : roleOf(sql, invocation, thread, link, guard);
    Call call = new Call(invocation, thread, link, connection, sql.commits() ? null : statement);
    Overdue overdue = sql.commits() ? Overdue.COMMIT : Overdue.WRITE;
    Object result;
    if (guard == null || role != Role.CALL) {
      transaction.admitted(sql, autoCommit, match);
      result = call.run(match, role, overdue);
    } else {
      Attempt attempt = guard.begin(role);
      call.admit(attempt, overdue);
      transaction.admitted(sql, autoCommit, match);
      try {
        result = call.run(attempt, role, overdue);
      } catch (SQLException failure) {
        if (!mayRepeat(invocation, sql, link, guard)) {
          throw failure;
        }
        result = repeat(call, attempt, failure);
      }
    }
    transaction.succeeded(sql);
    return result;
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

  private static Role roleOf(
      Sql sql, Invocation invocation, JdbcThread thread, Link link, Guard guard) {
    boolean poolsOwn =
        thread.connect != null
            || thread.isReleasing()
            || (thread.isOutermost() && link.isCalledByPool(invocation.site()));
    // A driver built on other connections already holds this guard's permit.
    if (poolsOwn || sql.rollsBack() || guard == thread.busyGuard) {
      return Role.UPKEEP;
    }
    return link.transaction.isUnderWay() || sql.commits() ? Role.CONTINUATION : Role.CALL;
  }

  private boolean mayRepeat(Invocation invocation, Sql sql, Link link, Guard guard) {
    RetrySettings retry = guard.policy.retry;
    Statement statement = (Statement) invocation.receiver();
    return retry != null
        && retry.statements
        && sql == Sql.PLAIN
        && link.transaction.isCertainlyAbsent()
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
