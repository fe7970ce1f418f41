package io.seawall.client.jdbc.cancel;

import io.seawall.client.jdbc.driver.Reflection;
import java.lang.reflect.Field;
import java.sql.SQLException;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;

/**
 * H2's cancel sets a flag on a command that it caches. A command that ends without a look at the
 * flag, as after a wait for a lock, leaves it to the next statement with the same SQL.
 */
final class H2Cancel extends Cancel {
  private static final String CANCELLED = "57014";

  private final Statement statement;
  private final Field running;
  private final boolean embedded;
  private volatile @Nullable Object command;

  H2Cancel(Statement statement, boolean embedded) throws ReflectiveOperationException {
    this.statement = statement;
    this.embedded = embedded;
    running = Reflection.field(statement, "executingCommand");
  }

  @Override
  public void send(Sender sender) throws SQLException, ReflectiveOperationException {
    if (sender.mayCancel()) {
      command = running.get(statement);
      statement.cancel();
    }
  }

  @Override
  public boolean spend(@Nullable Throwable failure) {
    Object flagged = command;
    if (flagged == null
        || (failure instanceof SQLException
            && CANCELLED.equals(((SQLException) failure).getSQLState()))) {
      return true;
    }
    try {
      if (embedded) {
        Reflection.field(flagged, "cancel").set(flagged, false);
      }
      return embedded;
    } catch (ReflectiveOperationException anotherVersion) {
      return false;
    }
  }
}
