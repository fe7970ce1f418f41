package io.seawall.client.jdbc.sqlite;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.sqlite.ProgressHandler;

/** SQLite polls this as a statement runs. A reference to the connection here would leak it. */
public final class CancelHandler extends ProgressHandler {
  /** Steps of SQLite's virtual machine, which together take well under a millisecond. */
  private static final int STEPS_BETWEEN_QUESTIONS = 10_000;

  private final AtomicBoolean request;

  private CancelHandler(AtomicBoolean request) {
    this.request = request;
  }

  public static void install(Connection connection, AtomicBoolean request) throws SQLException {
    setHandler(connection, STEPS_BETWEEN_QUESTIONS, new CancelHandler(request));
  }

  @Override
  protected int progress() {
    return request.getAndSet(false) ? 1 : 0;
  }
}
