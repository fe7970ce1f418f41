package io.seawall.client.jdbc.cancel;

import io.seawall.client.jdbc.driver.Reflection;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;

/** pgjdbc's {@code Statement.cancel} does nothing during {@code next()}, or once it is closed. */
final class PostgresCancel extends Cancel {
  private static final String PLAIN_WARNING = "01000";

  private final @Nullable Object protocol;
  private final Statement statement;

  PostgresCancel(Connection connection, Statement statement)
      throws ReflectiveOperationException, SQLException {
    protocol = Reflection.call(connection, "getQueryExecutor");
    this.statement = statement;
  }

  @Override
  public void send(Sender sender) throws SQLException, ReflectiveOperationException {
    if (sender.mayCancel()) {
      Reflection.call(protocol, "sendQueryCancel");
    }
  }

  @Override
  public boolean outlivesConnection() {
    return true;
  }

  /** A cancel that ends the wait for a synchronous standby leaves only a warning. */
  @Override
  public boolean mayHaveArrived() {
    try {
      for (SQLWarning next = statement.getWarnings(); next != null; next = next.getNextWarning()) {
        if (PLAIN_WARNING.equals(next.getSQLState())) {
          return true;
        }
      }
      return false;
    } catch (SQLException closed) {
      return true;
    }
  }
}
