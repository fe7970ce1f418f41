package io.seawall.client.jdbc;

import static java.util.Objects.requireNonNull;

import io.seawall.guard.Attempt;
import io.seawall.guard.Guard;
import io.seawall.guard.Outcome;
import io.seawall.guard.Problem;
import io.seawall.guard.Role;
import io.seawall.hook.Invocation;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;

/** One call on a driver's connection or statement, run as an attempt under a guard. */
final class Call {
  private final Invocation invocation;
  private final JdbcThread thread;
  private final Link link;
  private final Connection connection;
  private final @Nullable Statement statement;

  /** What the application gets when the time runs out. */
  enum Overdue {
    /** A timeout, even if the driver returned: a cancelled query can yield wrong rows. */
    READ,

    /** A timeout, unless the driver reports that the work is done and it was not lost since. */
    WRITE,

    COMMIT,

    /** {@code false}. */
    CHECK,

    /** Nothing, since the connection is closed either way. */
    CLOSE
  }

  /**
   * @param statement what to cancel at the timeout, if anything
   */
  Call(
      Invocation invocation,
      JdbcThread thread,
      Link link,
      Connection connection,
      @Nullable Statement statement) {
    this.invocation = invocation;
    this.thread = thread;
    this.link = link;
    this.connection = connection;
    this.statement = statement;
  }

  /** Runs a call in a role that is never refused, under the match if there is one. */
  @Nullable Object run(@Nullable Guard match, Role role, Overdue overdue) throws Throwable {
    Connect connect = thread.connect;
    if (connect != null && connect.isGuarded()) {
      return runWithin(connect, overdue);
    }
    Guard guard = Link.unlessOff(match);
    if (guard == null) {
      return runUnguarded();
    }
    Attempt attempt = guard.begin(role);
    Problem refusal = admit(attempt);
    if (refusal != null) {
      throw thread.disguise(SqlErrors.refusedStatement(refusal), false);
    }
    return run(attempt, role, overdue);
  }

  @Nullable Problem admit(Attempt attempt) throws SQLException {
    try {
      return attempt.awaitAdmission();
    } catch (InterruptedException interrupt) {
      throw SqlErrors.interrupted(attempt.guard, interrupt);
    }
  }

  /** Runs an admitted attempt, and ends it. */
  @Nullable Object run(Attempt attempt, Role role, Overdue overdue) throws Throwable {
    Guard guard = attempt.guard;
    Outcome outcome = Outcome.IGNORED;
    try {
      Object result = proceed(guard, attempt.allowanceNanos());
      if (role != Role.UPKEEP) {
        outcome = Outcome.SUCCESS;
        link.lost = false;
      }
      return result;
    } catch (Wait.Stopped stopped) {
      outcome = Outcome.FAILURE;
      return afterTimeout(stopped, guard, guard.timedOut(attempt.limit()), overdue);
    } catch (SQLException failure) {
      outcome = link.judge(failure, role);
      throw passOn(failure);
    } finally {
      attempt.end(outcome);
    }
  }

  private @Nullable Object runUnguarded() throws Throwable {
    Link outer = thread.busyLink;
    thread.busyLink = link;
    try {
      return invocation.proceed();
    } finally {
      thread.busyLink = outer;
    }
  }

  /** Pools know a lost connection by SQLState class 08, which H2 does not use. */
  SQLException passOn(SQLException failure) {
    return SqlErrors.isH2ConnectionLoss(failure) ? thread.disguise(failure, true) : failure;
  }

  /** A pool's check of a connection is part of the borrow, and has what is left of its time. */
  private @Nullable Object runWithin(Connect connect, Overdue overdue) throws Throwable {
    Guard guard = requireNonNull(connect.guard());
    connect.checkBegins();
    try {
      return proceed(guard, connect.nanosLeft(statement == null ? Stop.GRACE_NANOS : 0));
    } catch (Wait.Stopped stopped) {
      connect.blameDestination();
      return afterTimeout(stopped, guard, connect.timeout(), overdue);
    } finally {
      connect.checkEnds();
    }
  }

  private @Nullable Object proceed(Guard guard, long nanos) throws Throwable {
    Link outerLink = thread.busyLink;
    Guard outerGuard = thread.busyGuard;
    thread.busyLink = link;
    thread.busyGuard = guard;
    try {
      return Wait.proceed(invocation, thread, guard.watchdog, link, connection, statement, nanos);
    } finally {
      thread.busyLink = outerLink;
      thread.busyGuard = outerGuard;
    }
  }

  @Nullable Object afterTimeout(Wait.Stopped stopped, Guard guard, Problem timeout, Overdue overdue)
      throws SQLException {
    link.lost |= stopped.dropped;
    if (overdue == Overdue.COMMIT && stopped.returned) {
      return stopped.result;
    }
    boolean workIsLost = stopped.dropped && link.transaction.isUnderWay();
    // True is how execute announces rows.
    if (overdue == Overdue.WRITE
        && stopped.returned
        && !workIsLost
        && !Boolean.TRUE.equals(stopped.result)
        && !(stopped.result instanceof AutoCloseable)) {
      return stopped.result;
    }
    link.transaction.timedOut(guard);
    if (overdue == Overdue.CHECK) {
      return false;
    }
    if (overdue == Overdue.CLOSE) {
      return null;
    }
    throw thread.disguise(
        overdue == Overdue.COMMIT
            ? SqlErrors.unknownCommit(timeout)
            : SqlErrors.timeout(timeout, stopped.dropped),
        stopped.dropped);
  }
}
