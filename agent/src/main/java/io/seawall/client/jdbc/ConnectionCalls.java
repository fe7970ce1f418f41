package io.seawall.client.jdbc;

import io.seawall.guard.Guard;
import io.seawall.guard.Role;
import io.seawall.hook.Invocation;
import java.sql.Connection;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** Times the calls on a connection, and keeps a transaction that timed out from committing. */
final class ConnectionCalls {
  private final Links links;
  private final StatementNotes notes;

  ConnectionCalls(Links links, StatementNotes notes) {
    this.links = links;
    this.notes = notes;
  }

  @Nullable Object call(Invocation invocation, JdbcThread thread) throws Throwable {
    Connection connection = (Connection) invocation.receiver();
    Link link = links.of(connection, thread);
    if (link == null || thread.isBusyOn(link)) {
      return invocation.proceed();
    }
    Call call = new Call(invocation, thread, link, connection, null);
    Transaction transaction = link.transaction;
    Operation operation = (Operation) invocation.operation();
    Guard match = mayEndTransaction(operation) ? transaction.firstMatch() : null;
    match = match != null ? match : link.match(invocation.site());
    switch (operation) {
      case PREPARE:
        return prepare(call, match, (String) invocation.arguments()[0]);
      case COMMIT:
        return commit(call, match);
      case ROLLBACK:
        return rollBack(call, match);
      case SET_AUTO_COMMIT:
        boolean commits =
            (Boolean) invocation.arguments()[0]
                && transaction.isUnderWay()
                && !transaction.isOpenedBySql();
        return commits
            ? commitByAutoCommit(call, match)
            : call.run(match, Role.UPKEEP, Overdue.WRITE);
      case IS_VALID:
        return call.run(match, Role.UPKEEP, Overdue.CHECK);
      case CLOSE:
        return close(call, match);
      default:
        Object result = call.run(match, Role.UPKEEP, Overdue.WRITE);
        if (operation == Operation.SET_SAVEPOINT) {
          transaction.savepointSet();
        } else if (operation == Operation.ROLLBACK_TO_SAVEPOINT) {
          transaction.rolledBackToSavepoint();
        }
        return result;
    }
  }

  private static boolean mayEndTransaction(Operation operation) {
    return operation == Operation.COMMIT
        || operation == Operation.ROLLBACK
        || operation == Operation.SET_AUTO_COMMIT
        || operation == Operation.CLOSE;
  }

  private @Nullable Object prepare(Call call, @Nullable Guard match, @Nullable String text)
      throws Throwable {
    Object statement = call.run(match, Role.UPKEEP, Overdue.WRITE);
    if (statement != null && text != null) {
      notes.prepared(statement, Sql.of(text), call.link);
    }
    return statement;
  }

  private static @Nullable Object commit(Call call, @Nullable Guard match) throws Throwable {
    Transaction transaction = call.link.transaction;
    Guard doomedBy = transaction.doomedBy();
    if (doomedBy != null) {
      throw call.thread.disguise(SqlErrors.doomed(doomedBy), false);
    }
    boolean openedBySql = transaction.isOpenedBySql();
    try {
      // A commit of nothing may never reach the server, so it is no sign of health.
      call.run(match, transaction.isUnderWay() ? Role.CONTINUATION : Role.UPKEEP, Overdue.COMMIT);
    } catch (SQLException failure) {
      transaction.commitFailed();
      throw failure;
    }
    // A driver that believes itself in auto-commit may have sent nothing.
    if (!openedBySql) {
      transaction.end();
    }
    return null;
  }

  private static @Nullable Object rollBack(Call call, @Nullable Guard match) throws Throwable {
    Link link = call.link;
    try {
      call.run(match, Role.UPKEEP, Overdue.WRITE);
      link.transaction.end();
      return null;
    } finally {
      // The server rolls back what a lost connection leaves.
      if (link.lost) {
        link.transaction.end();
      }
    }
  }

  /** A doomed transaction is rolled back instead, and the call throws as a commit would. */
  private static @Nullable Object commitByAutoCommit(Call call, @Nullable Guard match)
      throws Throwable {
    Guard doomedBy = call.link.transaction.doomedBy();
    if (doomedBy == null) {
      return commit(call, match);
    }
    rollBackDoomed(call);
    call.run(match, Role.UPKEEP, Overdue.WRITE);
    throw call.thread.disguise(SqlErrors.doomed(doomedBy), false);
  }

  private static @Nullable Object close(Call call, @Nullable Guard match) throws Throwable {
    Link link = call.link;
    // Oracle's driver commits on close.
    if (link.transaction.doomedBy() != null && !link.lost) {
      try {
        rollBackDoomed(call);
      } catch (SQLException closingAnyway) {
        link.lost = true;
      }
    }
    try {
      return call.run(match, Role.UPKEEP, Overdue.CLOSE);
    } finally {
      link.transaction.end();
    }
  }

  /** The driver's prologue brings this back to {@link #call}, where it is timed as any rollback. */
  private static void rollBackDoomed(Call call) throws SQLException {
    call.connection().rollback();
  }
}
