package io.seawall.client.jdbc.cancel;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.seawall.client.jdbc.driver.Reflection;
import io.seawall.instrument.hook.LibraryLoader;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * SQLite's own cancel fails every statement until all result sets of the connection are closed. A
 * progress handler stops only the one that runs.
 */
public final class SqliteCancel extends Cancel {
  public static final int INTERRUPTED = 9;

  private static final int PATIENCE_MILLIS = 200;

  private static final ClassValue<Class<?>> HANDLERS =
      new ClassValue<Class<?>>() {
        @Override
        protected Class<?> computeValue(Class<?> connection) {
          return LibraryLoader.loadBeside(
              connection, "io.seawall.client.jdbc.sqlite.CancelHandler");
        }
      };

  private final AtomicBoolean request;
  private final Connection connection;
  private final Statement statement;

  SqliteCancel(AtomicBoolean request, Connection connection, Statement statement) {
    this.request = request;
    this.connection = connection;
    this.statement = statement;
  }

  /** Returns the flag that stops a statement, or null if connections have no handler each. */
  public static @Nullable AtomicBoolean installHandler(Connection connection) {
    AtomicBoolean request = new AtomicBoolean();
    try {
      // Without this field, as in 3.36, all connections share one, which may be the application's.
      Reflection.field(Reflection.call(connection, "getDatabase"), "progressHandler");
      Reflection.call(HANDLERS.get(connection.getClass()), "install", connection, request);
      return request;
    } catch (ReflectiveOperationException | SQLException | LinkageError anotherVersion) {
      return null;
    }
  }

  @Override
  public void send(Sender sender) throws SQLException {
    if (!sender.mayCancel()) {
      return;
    }
    request.set(true);
    for (int waited = 0;
        waited < PATIENCE_MILLIS && request.get() && sender.stillRuns();
        waited++) {
      LockSupport.parkNanos(MILLISECONDS.toNanos(1));
    }
    // The application may have put a handler of its own in the place of ours.
    if (request.getAndSet(false) && sender.stillRuns()) {
      statement.cancel();
    }
  }

  /** SQLite polls the handler after a commit too. A statement that was undone changed no row. */
  @Override
  public boolean mayFollowTheCommit(@Nullable Throwable failure) {
    if (!(failure instanceof SQLException)
        || ((SQLException) failure).getErrorCode() != INTERRUPTED) {
      return false;
    }
    try {
      Object rows = Reflection.call(Reflection.call(connection, "getDatabase"), "changes");
      return !(rows instanceof Number) || ((Number) rows).longValue() != 0;
    } catch (ReflectiveOperationException | SQLException cannotTell) {
      return true;
    }
  }
}
