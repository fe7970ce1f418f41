package io.seawall.client.jdbc;

import static java.util.Objects.requireNonNull;

import io.seawall.client.jdbc.connection.ConnectionState;
import io.seawall.client.jdbc.connection.ConnectionStates;
import io.seawall.client.jdbc.connection.StatementNotes;
import io.seawall.client.jdbc.connection.Transaction;
import io.seawall.client.jdbc.driver.DriverClasses;
import io.seawall.client.jdbc.driver.Pools;
import io.seawall.client.jdbc.driver.ServerStatus;
import io.seawall.client.jdbc.sql.Sql;
import io.seawall.client.jdbc.sql.Vendor;
import io.seawall.guard.Guard;
import io.seawall.guard.Role;
import io.seawall.instrument.hook.Invocation;
import io.seawall.jvm.log.Log;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;

/** Guards every {@code execute…}, and follows the transaction that it is part of. */
final class Executes {
  private final ConnectionStates states;
  private final StatementNotes notes;

  Executes(ConnectionStates states, StatementNotes notes) {
    this.states = states;
    this.notes = notes;
  }

  @Nullable Object changeBatch(Invocation invocation, JdbcThread thread) throws Throwable {
    Statement statement = (Statement) invocation.receiver();
    Object result = invocation.proceed();
    if (invocation.operation() == Operation.CLEAR_BATCH) {
      notes.takeBatch(statement);
      return result;
    }
    String text = (String) invocation.arguments()[0];
    Connection connection = text == null ? null : states.connectionOf(statement, thread);
    ConnectionState state = connection == null ? null : states.of(connection, thread);
    if (state != null) {
      notes.addedToBatch(statement, Sql.of(text, state.vendor));
    }
    return result;
  }

  @Nullable Object describe(Invocation invocation, JdbcThread thread) throws Throwable {
    Statement statement = (Statement) invocation.receiver();
    Connection connection = states.connectionOf(statement, thread);
    ConnectionState state = connection == null ? null : states.of(connection, thread);
    if (connection == null || state == null || thread.isBusyOn(state)) {
      return invocation.proceed();
    }
    Sql sql = notes.sqlOf(statement, state);
    return new JdbcInvocation(invocation, thread, state, connection, statement)
        .sparedIf(sql != null && sql.mustNotBeRejected())
        .run(state.match(invocation.site()), Role.UPKEEP, OnTimeout.READ);
  }

  @Nullable Object execute(Invocation invocation, JdbcThread thread) throws Throwable {
    Statement statement = (Statement) invocation.receiver();
    Connection connection = states.connectionOf(statement, thread);
    ConnectionState state = connection == null ? null : states.of(connection, thread);
    if (connection == null || state == null) {
      // A pool's or a wrapper's statement. The driver's will come here next.
      return passOn(invocation, thread);
    }
    thread.executesSeen++;
    if (thread.isBusyOn(state)) {
      requireNonNull(thread.driverCall).reached(statement);
      return invocation.proceed();
    }
    Transaction transaction = state.transaction;
    Sql sql = sqlOf(invocation, state);
    if (transaction.mayHaveEnded() && ServerStatus.showsNoTransaction(state.vendor, connection)) {
      transaction.end();
    }
    boolean poolsCheck =
        transaction.doomedBy() != null && Pools.checksAfterAFailure(invocation.site());
    transaction.observe(isInAutoCommit(connection, state), sql, poolsCheck);
    state.beforeExecute(sql);
    if (transaction.doomedBy() != null) {
      keepFromCommitting(invocation, sql, state, thread);
    }
    Guard match = sql.commits() || sql.rollsBack() ? transaction.firstMatch() : null;
    match = match != null ? match : state.match(invocation.site());
    notes.executed(statement, state, match);
    Object result;
    try {
      if (match == null && thread.connect == null && !WithinAMethod.applies(thread)) {
        // JdbcInvocation.run would do the same, but this way an unmatched call allocates nothing.
        transaction.admitted(sql, null);
        result = thread.proceed(invocation, state);
      } else {
        JdbcInvocation call =
            new JdbcInvocation(
                invocation, thread, state, connection, sql.onlyCommits() ? null : statement);
        result = run(call.withSql(sql).withNotes(notes), match);
        thread.executedOn(state);
      }
    } catch (SQLException failure) {
      failed(sql, state, thread);
      throw failure;
    }
    // The driver may have connected again, and no guard has seen an unmatched call succeed.
    state.lost = false;
    transaction.succeeded(sql, state.vendor);
    if (sql.control == Sql.Control.SETS_AUTO_COMMIT && state.vendor == Vendor.MYSQL) {
      state.autoCommitOffBySql = ServerStatus.mySqlShowsNoAutoCommit(connection);
    }
    return result;
  }

  private static void failed(Sql sql, ConnectionState state, JdbcThread thread) throws Throwable {
    state.transaction.doubt();
    boolean doomed = state.transaction.doomedBy() != null;
    // After our cancel PostgreSQL fails an unlock too, and the lock outlives the rollback.
    state.missedARelease |= doomed && sql.releases();
    if (doomed && sql.commits()) {
      AgentCalls.afterFailedCommit(state, thread);
    } else if (sql.control == Sql.Control.ROLLBACK) {
      state.rollbackWasTried();
    }
  }

  /** A wrapper's execute leads to a driver's. If none is seen, that driver is unknown to us. */
  private static @Nullable Object passOn(Invocation invocation, JdbcThread thread)
      throws Throwable {
    int before = thread.executesSeen;
    Object result = invocation.proceed();
    Object statement = invocation.receiver();
    if (thread.executesSeen++ == before
        && invocation.operation() != Operation.EXECUTE_BATCH
        && thread.connect == null
        && thread.driverCall == null
        && !DriverClasses.include(statement)
        && !DriverClasses.isMock(statement)) {
      String type = DriverClasses.codeOf(statement).getClass().getName();
      Log.unprotected(
          "calls through " + type + " reach no known JDBC driver, and are not protected");
    }
    return result;
  }

  private static void keepFromCommitting(
      Invocation invocation, Sql sql, ConnectionState state, JdbcThread thread) throws Throwable {
    AgentCalls.beginAgainIfNeeded(state, thread);
    if (state.vendor == Vendor.H2 && sql.onlyRestores() && !sql.mayCommit(state.vendor)) {
      // Many of H2's settings commit, such as SET MODE.
      AgentCalls.rollBackIfDoomed(state, thread);
      return;
    }
    boolean commitsItself = sql.writes() && state.transaction.fellBackToAutoCommit();
    if (!(commitsItself || sql.mayCommit(state.vendor)) || sql.rollsBack()) {
      return;
    }
    if (sql.releases()) {
      // As MySQL's UNLOCK TABLES, which commits whatever it finds.
      AgentCalls.rollBackIfDoomed(state, thread);
      return;
    }
    SQLException objection = requireNonNull(state.transaction.objection());
    if (sql.commits()) {
      AgentCalls.afterFailedCommit(state, thread);
    }
    throw JdbcInvocation.unsent(invocation, thread, objection);
  }

  private @Nullable Object run(JdbcInvocation call, @Nullable Guard match) throws Throwable {
    Sql sql = call.sql();
    Guard guard = Guard.unlessOff(match);
    Role role = guard == null ? Role.UPKEEP : roleOf(call, guard);
    OnTimeout onTimeout = sql.onlyCommits() ? OnTimeout.COMMIT : OnTimeout.WRITE;
    if (role != Role.CALL) {
      call.state.transaction.admitted(sql, match);
    }
    return call.run(match, role, onTimeout);
  }

  private static boolean isInAutoCommit(Connection connection, ConnectionState state) {
    if (state.autoCommitOffBySql && !ServerStatus.mySqlShowsNoAutoCommit(connection)) {
      state.autoCommitOffBySql = false;
    }
    try {
      return !state.autoCommitOffBySql && connection.getAutoCommit();
    } catch (SQLException closed) {
      return !state.transaction.isUnderWay();
    }
  }

  private Sql sqlOf(Invocation invocation, ConnectionState state) {
    Object[] arguments = invocation.arguments();
    if (arguments.length > 0) {
      return arguments[0] == null ? Sql.COMMAND : Sql.of((String) arguments[0], state.vendor);
    }
    Statement statement = (Statement) invocation.receiver();
    Sql prepared = notes.sqlOf(statement, state);
    if (invocation.operation() == Operation.EXECUTE_BATCH) {
      Sql texts = notes.takeBatch(statement);
      Sql parts = texts != null ? texts : prepared;
      return parts == null ? Sql.BATCH : Sql.BATCH.followedBy(parts);
    }
    if (prepared != null) {
      return prepared;
    }
    boolean mayWrite = invocation.operation() == Operation.EXECUTE_UPDATE || !state.seenOpening;
    return mayWrite ? Sql.WRITE : Sql.QUERY;
  }

  private static Role roleOf(JdbcInvocation call, Guard guard) {
    JdbcThread thread = call.thread;
    ConnectionState state = call.state;
    String site = call.invocation.site();
    boolean poolsOwn =
        thread.connect != null
            || thread.isReleasing()
            || (thread.isOutermost()
                ? state.isCalledByPool(site)
                : Pools.checksAfterAFailure(site));
    // A driver built on other connections already holds this guard's permit.
    if (poolsOwn || call.sql().mustNotBeRejected() || guard == thread.busyGuard) {
      return Role.UPKEEP;
    }
    return state.transaction.isUnderWay() || call.sql().onlyCommits()
        ? Role.CONTINUATION
        : Role.CALL;
  }
}
