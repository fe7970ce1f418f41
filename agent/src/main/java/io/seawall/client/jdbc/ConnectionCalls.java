package io.seawall.client.jdbc;

import io.seawall.client.jdbc.connection.ConnectionState;
import io.seawall.client.jdbc.connection.ConnectionStates;
import io.seawall.client.jdbc.connection.StatementNotes;
import io.seawall.client.jdbc.connection.Transaction;
import io.seawall.client.jdbc.sql.Sql;
import io.seawall.guard.Guard;
import io.seawall.guard.Role;
import io.seawall.instrument.hook.Invocation;
import java.sql.Connection;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** Times the calls on a connection, and keeps a transaction that timed out from committing. */
final class ConnectionCalls {
  private final ConnectionStates states;
  private final StatementNotes notes;

  ConnectionCalls(ConnectionStates states, StatementNotes notes) {
    this.states = states;
    this.notes = notes;
  }

  @Nullable Object call(Invocation invocation, JdbcThread thread) throws Throwable {
    Connection connection = (Connection) invocation.receiver();
    ConnectionState state = states.of(connection, thread);
    Operation operation = (Operation) invocation.operation();
    if (state == null
        || thread.isBusyOn(state)
        || (operation == Operation.CREATE_STATEMENT && !state.lost)) {
      return invocation.proceed();
    }
    JdbcInvocation call = new JdbcInvocation(invocation, thread, state, connection, null);
    AgentCalls.beginAgainIfNeeded(state, thread);
    Transaction transaction = state.transaction;
    Guard match = mayEndTransaction(operation) ? transaction.firstMatch() : null;
    match = match != null ? match : state.match(invocation.site());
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
                && !transaction.isOpenedBySql()
                && transaction.branch() == null;
        return commits
            ? commitByAutoCommit(call, match)
            : call.run(match, Role.UPKEEP, OnTimeout.WRITE);
      case SET_ISOLATION:
        // H2's driver commits first.
        AgentCalls.rollBackIfDoomed(state, thread);
        return call.run(match, Role.UPKEEP, OnTimeout.WRITE);
      case IS_VALID:
        return call.run(match, Role.UPKEEP, OnTimeout.CHECK);
      case CLOSE:
        return close(call, match);
      default:
        Object result = call.run(match, Role.UPKEEP, OnTimeout.WRITE);
        if (operation == Operation.SET_SAVEPOINT) {
          transaction.savepointSet();
        } else if (operation == Operation.ROLLBACK_TO_SAVEPOINT) {
          transaction.rolledBackToSavepoint();
        } else if (operation == Operation.SET_READ_ONLY) {
          transaction.setReadOnly((Boolean) invocation.arguments()[0]);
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

  private @Nullable Object prepare(
      JdbcInvocation call, @Nullable Guard match, @Nullable String text) throws Throwable {
    Sql sql = text == null ? Sql.COMMAND : Sql.of(text, call.state.vendor);
    Object statement =
        call.sparedIf(sql.mustNotBeRejected()).run(match, Role.UPKEEP, OnTimeout.WRITE);
    if (statement != null) {
      notes.prepared(statement, sql, call.state);
      call.state.latestPreparedText = text == null ? "" : text;
    }
    return statement;
  }

  private static @Nullable Object commit(JdbcInvocation call, @Nullable Guard match)
      throws Throwable {
    Transaction transaction = call.state.transaction;
    boolean openedBySql = transaction.isOpenedBySql();
    try {
      SQLException objection = transaction.objection();
      if (objection != null) {
        throw call.thread.disguise(objection, call.state.broken);
      }
      // A commit of nothing may never reach the server, so it is no sign of health.
      call.run(match, transaction.isUnderWay() ? Role.CONTINUATION : Role.UPKEEP, OnTimeout.COMMIT);
    } catch (SQLException failure) {
      AgentCalls.afterFailedCommit(call.state, call.thread);
      throw failure;
    }
    // A driver that believes itself in auto-commit may have sent nothing.
    if (openedBySql) {
      transaction.doubt();
    } else {
      transaction.end();
    }
    return null;
  }

  private static @Nullable Object rollBack(JdbcInvocation call, @Nullable Guard match)
      throws Throwable {
    ConnectionState state = call.state;
    try {
      call.run(match, Role.UPKEEP, OnTimeout.WRITE);
      state.transaction.end();
      return null;
    } finally {
      state.rollbackWasTried();
    }
  }

  /**
   * A doomed transaction is rolled back instead. The call then throws as a commit would, unless a
   * commit already has, or it is a pool's.
   */
  private static @Nullable Object commitByAutoCommit(JdbcInvocation call, @Nullable Guard match)
      throws Throwable {
    Transaction transaction = call.state.transaction;
    JdbcThread thread = call.thread;
    SQLException objection = transaction.objection();
    if (objection == null) {
      return commit(call, match);
    }
    boolean isNews = !transaction.doomIsKnown() && !thread.isReleasing() && thread.connect == null;
    AgentCalls.rollBackIfDoomed(call.state, thread);
    transaction.end();
    call.run(match, Role.UPKEEP, OnTimeout.WRITE);
    if (isNews && thread.outermostOperation() != Operation.SET_AUTO_COMMIT) {
      throw thread.disguise(objection, false);
    }
    if (isNews) {
      // A pool that saw it throw would go on believing that auto-commit is off.
      thread.throwAtTheEnd(objection);
    }
    return null;
  }

  private static @Nullable Object close(JdbcInvocation call, @Nullable Guard match)
      throws Throwable {
    // Oracle's driver commits on close.
    AgentCalls.rollBackQuietly(call.state, call.thread);
    try {
      return call.run(match, Role.UPKEEP, OnTimeout.CLOSE);
    } finally {
      // MariaDB's XA data source lends the connection itself, and its branch outlives a close.
      if (call.state.transaction.branch() == null) {
        call.state.transaction.end();
      }
    }
  }
}
