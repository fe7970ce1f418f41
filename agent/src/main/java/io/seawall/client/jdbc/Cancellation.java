package io.seawall.client.jdbc;

import static io.seawall.jvm.HelperPools.ABORTS;
import static io.seawall.jvm.HelperPools.CANCELS;
import static io.seawall.jvm.HelperPools.SOCKETLESS_CANCELS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.seawall.call.SocketScope;
import io.seawall.call.ThreadContext;
import io.seawall.client.jdbc.cancel.Cancel;
import io.seawall.client.jdbc.connection.ConnectionState;
import io.seawall.client.jdbc.connection.ConnectionStates;
import io.seawall.client.jdbc.connection.DriverCall;
import io.seawall.client.jdbc.driver.MariaDbReplay;
import io.seawall.client.jdbc.sql.Sql;
import io.seawall.client.jdbc.sql.SqlErrors;
import io.seawall.client.jdbc.sql.Vendor;
import io.seawall.client.socket.Overruled;
import io.seawall.guard.Alarm;
import io.seawall.guard.Watchdog;
import io.seawall.jvm.log.Log;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.Statement;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Ends one overdue call: cancels it on the server, and after a grace drops the connection, which
 * frees the caller while the cancel goes on. It is itself the alarm for that grace.
 */
final class Cancellation extends Alarm implements Cancel.Sender {
  static final long GRACE_NANOS = MILLISECONDS.toNanos(500);
  private static final long CANCEL_LIMIT_NANOS = SECONDS.toNanos(5);
  private static final int MOST_TRIES_WITHOUT_MEMORY = 10;

  private final Watchdog watchdog;
  private final ConnectionState state;
  private final Sql sql;
  private final long graceEnd;
  private final SocketScope cancelSockets = new SocketScope();
  private final CountDownLatch cancelEnded = new CountDownLatch(1);

  /** Null once they are of no more use, so that a task in a stuck queue keeps neither. */
  private @Nullable Connection connection;

  private @Nullable Cancel cancel;

  private boolean cancelSent;
  private volatile boolean cancelAcknowledged;
  private volatile boolean cancelExpired;
  private boolean dropped;

  /** False while a drop that ran out of memory has still to be finished. */
  private boolean dropDone;

  private boolean callEnded;

  Cancellation(Watchdog watchdog, DriverCall driverCall) {
    super(watchdog);
    this.watchdog = watchdog;
    state = driverCall.state();
    sql = driverCall.sql();
    connection = driverCall.connection();
    Statement statement = driverCall.statement();
    cancel =
        connection == null || statement == null ? null : Cancel.of(state, connection, statement);
    graceEnd = watchdog.now() + GRACE_NANOS;
  }

  /** It may be called again if it ran out of memory, since then no cancel was queued. */
  synchronized void begin() {
    if (cancel == null) {
      drop();
    } else {
      armAt(graceEnd);
      (state.reach == ConnectionState.Reach.API ? SOCKETLESS_CANCELS : CANCELS)
          .execute(this::sendCancel);
    }
  }

  @Override
  public synchronized void run() {
    if (state.reach == ConnectionState.Reach.EMBEDDED && stillRuns()) {
      Log.unprotected(
          "a call on "
              + state.route.destination
              + " outlasts its timeout, since this embedded database does not heed a cancel");
    }
    boolean wentOn = !dropped && stillRuns() && cancelSent && sql.hasParts();
    drop();
    if (wentOn && dropped && wantsCancel()) {
      // The first cancel ended one statement of a batch, and the next is running.
      CANCELS.execute(this::sendCancel);
    }
  }

  @Override
  public synchronized boolean stillRuns() {
    return connection != null && !callEnded;
  }

  @Override
  public synchronized boolean wantsCancel() {
    return cancel != null && !cancelExpired && (!dropped || cancel.outlivesConnection());
  }

  @Override
  public synchronized boolean mayCancel() {
    boolean wanted = wantsCancel();
    cancelSent |= wanted;
    return wanted;
  }

  @Override
  public synchronized boolean hasDropped() {
    return dropped;
  }

  /** For a caller whose call has ended. Returns whether nothing was done to it, nor will be. */
  synchronized boolean callOffUnlessBegun() {
    if (cancelSent || dropped) {
      return false;
    }
    forget();
    return true;
  }

  /**
   * For a caller whose call has ended. A cancel in flight could hit its next statement, so it
   * either arrives within the grace or costs the connection.
   *
   * @param failure null if the driver returned
   */
  DriverTimeout.TimedOut conclude(@Nullable Object result, @Nullable Throwable failure) {
    Connection target;
    Cancel sent;
    boolean endedByDrop;
    synchronized (this) {
      callEnded = true;
      target = connection;
      sent = cancelSent ? cancel : null;
      endedByDrop = dropped;
    }
    boolean failedOnServer =
        !endedByDrop
            && isServersAnswer(failure, target)
            && (sent == null || !sent.mayFollowTheCommit(failure));
    boolean spent = endedByDrop || sent == null || (awaitAcknowledgement() && sent.spend(failure));
    // A lock or a procedure's open transaction would go into the pool with the connection.
    if (!spent || sql.leavesTraces(failure != null, state.transaction.isUnderWay())) {
      drop();
    }
    boolean lost = forget();
    boolean arrived = sent != null && (cancelAcknowledged || sent.mayHaveArrived());
    if (lost) {
      state.markBroken();
      state.lateCancel = sent != null && !sent.outlivesConnection() ? cancelSockets : null;
    }
    if (lost && target != null && state.vendor == Vendor.MARIADB) {
      MariaDbReplay.forget(target);
    }
    if (lost && target != null && (failure == null || state.lentByDriver)) {
      letDriverNotice(target);
    }
    state.sockets.resume();
    state.foreignCancels.resume();
    return new DriverTimeout.TimedOut(result, failure, lost, failedOnServer, arrived);
  }

  /** MySQL's driver reports a broken connection as a cancel, once a cancel of its own was sent. */
  private static boolean isServersAnswer(@Nullable Throwable failure, @Nullable Connection on) {
    return failure instanceof SQLException
        && !SqlErrors.blamesDestination(failure)
        && on != null
        && !ConnectionStates.isClosed(on);
  }

  private boolean awaitAcknowledgement() {
    try {
      return cancelEnded.await(graceEnd - watchdog.now(), NANOSECONDS) && cancelAcknowledged;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }

  /** Returns whether the connection was dropped. */
  private synchronized boolean forget() {
    disarm();
    connection = null;
    if (!dropped || !wantsCancel()) {
      cancel = null;
    }
    return dropped;
  }

  private synchronized void drop() {
    Connection target = connection;
    if (target == null || dropDone || state.reach == ConnectionState.Reach.EMBEDDED) {
      return;
    }
    dropped = true;
    boolean closed = state.sockets.abort();
    state.foreignCancels.abort();
    if ((!closed || state.reach == ConnectionState.Reach.API) && !state.lentByDriver) {
      ABORTS.execute(() -> abort(target));
    }
    dropDone = true;
  }

  /** A second try is as safe as the first: a call that ends with no acknowledgement is dropped. */
  private void sendCancel() {
    for (int tries = 0; tries < MOST_TRIES_WITHOUT_MEMORY; tries++) {
      try {
        trySendingCancel();
        return;
      } catch (OutOfMemoryError exhausted) {
        LockSupport.parkNanos(GRACE_NANOS);
      }
    }
  }

  private void trySendingCancel() {
    Cancel wanted;
    synchronized (this) {
      wanted = cancel;
    }
    if (wanted == null) {
      return;
    }
    ThreadContext.current().workForAgent();
    Alarm limit = new CancelLimit();
    limit.armAfter(CANCEL_LIMIT_NANOS);
    SocketScope outer = cancelSockets.enter();
    try {
      wanted.send(this);
      cancelAcknowledged = true;
    } catch (SQLFeatureNotSupportedException | UnsupportedOperationException nothingSent) {
      synchronized (this) {
        cancelSent = false;
      }
    } catch (SQLException | ReflectiveOperationException | RuntimeException | LinkageError e) {
      // It may have been sent all the same, and is not acknowledged.
    } finally {
      cancelSockets.leave(outer);
      limit.disarm();
      cancelEnded.countDown();
    }
  }

  private static void abort(Connection connection) {
    ThreadContext.current().workForAgent();
    try {
      connection.abort(Runnable::run);
    } catch (SQLException | RuntimeException | AbstractMethodError unsupported) {
      closeQuietly(connection);
    }
  }

  /**
   * A driver that has not used its socket since we closed it calls the connection open. A failed
   * check takes its own way of giving it up, and so also tells the driver's own pool.
   */
  private void letDriverNotice(Connection target) {
    try {
      if (state.reach == ConnectionState.Reach.SOCKET && !target.isClosed()) {
        target.isValid(1);
      }
    } catch (SQLException | RuntimeException | AbstractMethodError | Overruled cannotCheck) {
      if (!state.lentByDriver) {
        closeQuietly(target);
      }
    }
  }

  private static void closeQuietly(Connection connection) {
    try {
      connection.close();
    } catch (SQLException | RuntimeException expected) {
      // It is broken, and closing only makes the driver say so to its pool.
    }
  }

  private final class CancelLimit extends Alarm {
    CancelLimit() {
      super(watchdog);
    }

    @Override
    public void run() {
      cancelExpired = true;
      cancelSockets.abort();
    }
  }
}
