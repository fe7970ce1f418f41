package io.seawall.client.jdbc.cancel;

import io.seawall.client.jdbc.connection.ConnectionState;
import io.seawall.client.jdbc.sql.Vendor;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;

/** One driver's way to stop a statement on the server. It is created while the statement runs. */
public abstract class Cancel {
  /** Whoever sends a cancel, and knows what has since become of the call. */
  public interface Sender {
    /** Whether the call is still in the driver. */
    boolean stillRuns();

    /** False once the cancel is of no more use, or has taken too long. */
    boolean wantsCancel();

    /** Asked just before the cancel goes out. After a yes it counts as sent. */
    boolean mayCancel();

    /** Whether the call's connection has been closed under it. */
    boolean hasDropped();
  }

  public static Cancel of(ConnectionState state, Connection connection, Statement statement) {
    boolean embedded = state.reach == ConnectionState.Reach.EMBEDDED;
    Cancel own = null;
    try {
      if (state.vendor == Vendor.POSTGRESQL) {
        own = new PostgresCancel(connection, statement);
      } else if (state.vendor == Vendor.MYSQL || state.vendor == Vendor.MARIADB) {
        own = MySqlKill.forSessionOf(state, connection, statement);
      } else if (state.cancelRequest != null) {
        own = new SqliteCancel(state.cancelRequest, connection, statement);
      } else if (state.vendor == Vendor.H2) {
        own = new H2Cancel(statement, embedded);
      }
    } catch (ReflectiveOperationException
        | SQLException
        | RuntimeException
        | LinkageError anotherVersion) {
      // Statement.cancel serves instead.
    }
    return own != null ? own : new Standard(statement, embedded);
  }

  /** Sends it if {@link Sender#mayCancel} agrees, and returns once the server has it. */
  public abstract void send(Sender sender) throws SQLException, ReflectiveOperationException;

  /** Whether it names the server's session itself, and so works after the connection is closed. */
  public boolean outlivesConnection() {
    return false;
  }

  /** Whether an unacknowledged cancel may have hit a statement that succeeded. */
  public boolean mayHaveArrived() {
    return true;
  }

  /** Whether the statement may have failed with this only after its write was committed. */
  public boolean mayFollowTheCommit(@Nullable Throwable failure) {
    return false;
  }

  /** Clears an acknowledged cancel. Returns false if it could still hit a later statement. */
  public boolean spend(@Nullable Throwable failure) {
    return true;
  }

  private static final class Standard extends Cancel {
    private final Statement statement;
    private final boolean embedded;

    Standard(Statement statement, boolean embedded) {
      this.statement = statement;
      this.embedded = embedded;
    }

    /** SQL Server's driver fails a statement that it has cancelled, whatever the server replied. */
    @Override
    public boolean mayFollowTheCommit(@Nullable Throwable failure) {
      return !embedded;
    }

    @Override
    public void send(Sender sender) throws SQLException {
      if (sender.mayCancel()) {
        statement.cancel();
      }
    }
  }
}
