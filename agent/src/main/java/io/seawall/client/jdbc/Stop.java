package io.seawall.client.jdbc;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.seawall.client.socket.SocketScope;
import io.seawall.guard.Alarm;
import io.seawall.guard.Watchdog;
import io.seawall.jvm.HelperThreads;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.Statement;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * Ends one overdue call: cancels it on the server, and after a grace closes the sockets of the
 * connection and of the cancel. It is itself the alarm for that grace.
 */
final class Stop extends Alarm {
  static final long GRACE_NANOS = MILLISECONDS.toNanos(500);

  // Apart, so that cancels that are stuck hold up no abort.
  private static final Executor CANCELS = HelperThreads.pool("jdbc-cancel", 16);
  private static final Executor ABORTS = HelperThreads.pool("jdbc-abort", 8);

  private final Watchdog watchdog;
  private final Link link;
  private final long graceEnd;
  private final SocketScope cancelSockets = new SocketScope();
  private final CountDownLatch cancelEnded = new CountDownLatch(1);

  /** Null once the caller has gone, so that a task in a stuck queue keeps neither. */
  private @Nullable Connection connection;

  private @Nullable Statement statement;
  private boolean cancelBegun;
  private volatile boolean cancelIsHarmless;
  private boolean dropped;

  Stop(Watchdog watchdog, Work work) {
    super(watchdog);
    this.watchdog = watchdog;
    link = work.link();
    connection = work.connection();
    statement = work.statement();
    graceEnd = watchdog.now() + GRACE_NANOS;
  }

  synchronized void begin() {
    if (statement == null) {
      drop();
    } else {
      armAt(graceEnd);
      CANCELS.execute(this::cancel);
    }
  }

  @Override
  public void run() {
    drop();
  }

  /** For a caller whose call has ended. Returns whether nothing was done to it, nor will be. */
  synchronized boolean callOffUnlessBegun() {
    if (cancelBegun || dropped) {
      return false;
    }
    forget();
    return true;
  }

  /**
   * For a caller whose call has ended. A cancel in flight could hit its next statement, so it
   * either arrives within the grace or costs the connection.
   *
   * @param returned whether the driver returned, and so has not noticed that its socket is closed
   * @return whether the connection was dropped
   */
  boolean conclude(boolean returned) {
    if (cancelIsInFlight() && !cancelEndsHarmlessly()) {
      drop();
    }
    Connection lost;
    synchronized (this) {
      lost = dropped ? connection : null;
      forget();
    }
    if (lost != null && returned && link.reach == Link.Reach.SOCKET) {
      closeQuietly(lost);
    }
    link.sockets.resume();
    return lost != null;
  }

  private synchronized boolean cancelIsInFlight() {
    return cancelBegun && !dropped;
  }

  private boolean cancelEndsHarmlessly() {
    try {
      return cancelEnded.await(graceEnd - watchdog.now(), NANOSECONDS) && cancelIsHarmless;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }

  private void forget() {
    disarm();
    connection = null;
    statement = null;
  }

  private synchronized void drop() {
    Connection target = connection;
    if (target == null || dropped || link.reach == Link.Reach.EMBEDDED) {
      return;
    }
    dropped = true;
    boolean closed = link.sockets.abort();
    cancelSockets.abort();
    link.foreignCancels.abort();
    if (!closed || link.reach == Link.Reach.API) {
      ABORTS.execute(() -> abort(target));
    }
  }

  private void cancel() {
    Connection on;
    Statement running;
    synchronized (this) {
      on = connection;
      running = statement;
      if (on == null || running == null || dropped) {
        return;
      }
      cancelBegun = true;
    }
    JdbcThread.current().isHelper = true;
    SocketScope outer = cancelSockets.enter();
    try {
      sendCancel(on, running);
      cancelIsHarmless = true;
    } catch (SQLFeatureNotSupportedException | UnsupportedOperationException nothingSent) {
      cancelIsHarmless = true;
    } catch (SQLException
        | ReflectiveOperationException
        | RuntimeException
        | LinkageError mayHaveBeenSent) {
      cancelIsHarmless = false;
    } finally {
      cancelSockets.leave(outer);
      cancelEnded.countDown();
    }
  }

  private static void sendCancel(Connection connection, Statement statement)
      throws SQLException, ReflectiveOperationException {
    // pgjdbc's Statement.cancel does nothing during next().
    if (connection.getClass().getName().equals("org.postgresql.jdbc.PgConnection")) {
      Method cancelQuery = connection.getClass().getMethod("cancelQuery");
      cancelQuery.invoke(connection);
    } else {
      statement.cancel();
    }
  }

  private static void abort(Connection connection) {
    JdbcThread.current().isHelper = true;
    try {
      connection.abort(Runnable::run);
    } catch (SQLException | RuntimeException | AbstractMethodError unsupported) {
      closeQuietly(connection);
    }
  }

  private static void closeQuietly(Connection connection) {
    try {
      connection.close();
    } catch (SQLException | RuntimeException expected) {
      // It is broken, and closing only makes the driver say so to its pool.
    }
  }
}
