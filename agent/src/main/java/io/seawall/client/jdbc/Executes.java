package io.seawall.client.jdbc;

import static java.util.Objects.requireNonNull;

import io.seawall.guard.Attempt;
import io.seawall.guard.Guard;
import io.seawall.guard.Role;
import io.seawall.instrument.hook.Invocation;
import io.seawall.jvm.log.Log;
import io.seawall.policy.settings.RetrySettings;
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

  @Nullable Object changeBatch(Invocation invocation, JdbcThread thread) throws Throwable {
    Statement statement = (Statement) invocation.receiver();
    Object result = invocation.proceed();
    if (invocation.operation() == Operation.CLEAR_BATCH) {
      notes.takeBatch(statement);
      return result;
    }
    String text = (String) invocation.arguments()[0];
    Connection connection = text == null ? null : links.connectionOf(statement, thread);
    Link link = connection == null ? null : links.of(connection, thread);
    if (link != null) {
      notes.addedToBatch(statement, Sql.of(text, link.vendor));
    }
    return result;
  }

  @Nullable Object describe(Invocation invocation, JdbcThread thread) throws Throwable {
    Statement statement = (Statement) invocation.receiver();
    Connection connection = links.connectionOf(statement, thread);
    Link link = connection == null ? null : links.of(connection, thread);
    if (connection == null || link == null || thread.isBusyOn(link)) {
      return invocation.proceed();
    }
    Sql sql = notes.sqlOf(statement, link);
    return new Call(invocation, thread, link, connection, statement)
        .sparedIf(sql != null && sql.mustNotBeRefused())
        .run(link.match(invocation.site()), Role.UPKEEP, Overdue.READ);
  }

  @Nullable Object execute(Invocation invocation, JdbcThread thread) throws Throwable {
    Statement statement = (Statement) invocation.receiver();
    Connection connection = links.connectionOf(statement, thread);
    Link link = connection == null ? null : links.of(connection, thread);
    if (connection == null || link == null) {
      return passOn(invocation, thread);
    }
    thread.executesSeen++;
    if (thread.isBusyOn(link)) {
      requireNonNull(thread.work).reached(statement);
      return invocation.proceed();
    }
    Transaction transaction = link.transaction;
    Sql sql = sqlOf(invocation, link);
    if (transaction.mayHaveEnded() && ServerStatus.showsNoTransaction(link.vendor, connection)) {
      transaction.end();
    }
    boolean poolsCheck =
        transaction.doomedBy() != null && Pools.checksAfterAFailure(invocation.site());
    transaction.observe(isInAutoCommit(connection, link), sql, poolsCheck);
    link.beforeExecute(sql);
    if (transaction.doomedBy() != null) {
      keepFromCommitting(invocation, sql, link, thread);
    }
    Guard match = sql.commits() || sql.rollsBack() ? transaction.firstMatch() : null;
    match = match != null ? match : link.match(invocation.site());
    notes.executed(statement, link, match);
    Object result;
    try {
      if (match == null && thread.connect == null) {
        // Call.run would do the same, but this way an unmatched call allocates nothing.
        transaction.admitted(sql, null);
        result = thread.proceed(invocation, link);
      } else {
        Call call =
            new Call(invocation, thread, link, connection, sql.commits() ? null : statement);
        result = run(call.withSql(sql), match);
        thread.workedOn(link);
      }
    } catch (SQLException failure) {
      failed(sql, link, thread);
      throw failure;
    }
    // The driver may have connected again, and no guard has seen an unmatched call succeed.
    link.lost = false;
    transaction.succeeded(sql, link.vendor);
    return result;
  }

  private static void failed(Sql sql, Link link, JdbcThread thread) throws Throwable {
    link.transaction.doubt();
    boolean doomed = link.transaction.doomedBy() != null;
    // After our cancel PostgreSQL fails an unlock too, and the lock outlives the rollback.
    link.missedARelease |= doomed && sql.releases();
    if (doomed && sql.commits()) {
      OwnCalls.afterFailedCommit(link, thread);
    } else if (sql.control == Sql.Control.ROLLBACK) {
      link.rollbackWasTried();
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
        && thread.work == null
        && !DriverClasses.include(statement)
        && !DriverClasses.isMock(statement)) {
      String type = DriverClasses.codeOf(statement).getClass().getName();
      Log.unprotected(
          "calls through " + type + " reach no known JDBC driver, and are not protected");
    }
    return result;
  }

  private static void keepFromCommitting(
      Invocation invocation, Sql sql, Link link, JdbcThread thread) throws Throwable {
    OwnCalls.beginAgainIfNeeded(link, thread);
    boolean commitsItself = sql.writes() && link.transaction.fellBackToAutoCommit();
    if (!(commitsItself || sql.mayCommit(link.vendor)) || sql.rollsBack()) {
      return;
    }
    if (sql.releases()) {
      // As MySQL's UNLOCK TABLES, which commits whatever it finds.
      OwnCalls.rollBackIfDoomed(link, thread);
      return;
    }
    SQLException objection = requireNonNull(link.transaction.objection());
    if (sql.commits()) {
      OwnCalls.afterFailedCommit(link, thread);
    }
    throw Call.unsent(invocation, thread, objection);
  }

  private @Nullable Object run(Call call, @Nullable Guard match) throws Throwable {
    Sql sql = call.sql();
    Guard guard = Guard.unlessOff(match);
    Role role = guard == null ? Role.UPKEEP : roleOf(call, guard);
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
      if (!mayRepeat(call, guard)) {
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
    Object[] arguments = invocation.arguments();
    if (arguments.length > 0) {
      return arguments[0] == null ? Sql.COMMAND : Sql.of((String) arguments[0], link.vendor);
    }
    Statement statement = (Statement) invocation.receiver();
    Sql prepared = notes.sqlOf(statement, link);
    if (invocation.operation() == Operation.EXECUTE_BATCH) {
      Sql texts = notes.takeBatch(statement);
      Sql parts = texts != null ? texts : prepared;
      return parts == null ? Sql.BATCH : Sql.BATCH.followedBy(parts);
    }
    if (prepared != null) {
      return prepared;
    }
    boolean mayWrite = invocation.operation() == Operation.EXECUTE_UPDATE || !link.seenOpening;
    return mayWrite ? Sql.WRITE : Sql.QUERY;
  }

  private static Role roleOf(Call call, Guard guard) {
    JdbcThread thread = call.thread;
    Link link = call.link;
    String site = call.invocation.site();
    boolean poolsOwn =
        thread.connect != null
            || thread.isReleasing()
            || (thread.isOutermost() ? link.isCalledByPool(site) : Pools.checksAfterAFailure(site));
    // A driver built on other connections already holds this guard's permit.
    if (poolsOwn || call.sql().mustNotBeRefused() || guard == thread.busyGuard) {
      return Role.UPKEEP;
    }
    return link.transaction.isUnderWay() || call.sql().commits() ? Role.CONTINUATION : Role.CALL;
  }

  private boolean mayRepeat(Call call, Guard guard) {
    RetrySettings retry = guard.policy.retry;
    Statement statement = (Statement) call.invocation.receiver();
    return retry != null
        && retry.statements
        && call.sql().isRepeatable()
        && call.link.transaction.isCertainlyAbsent()
        && !notes.everHadAStream(statement)
        && !(statement instanceof CallableStatement)
        // There one text can hold several statements, each committed, with nothing between them.
        && call.link.vendor != Vendor.TRANSACT_SQL;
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
