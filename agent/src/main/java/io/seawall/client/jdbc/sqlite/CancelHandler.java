package io.seawall.client.jdbc.sqlite;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.sqlite.ProgressHandler;

/** Lets SQLite ask, as it works, whether to stop. It must not refer to its connection. */
public final class CancelHandler extends ProgressHandler {
  /** Of SQLite's virtual machine, which takes well under a millisecond for so many. */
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
