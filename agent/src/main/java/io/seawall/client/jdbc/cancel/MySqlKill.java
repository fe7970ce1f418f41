package io.seawall.client.jdbc.cancel;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.seawall.client.jdbc.connection.ConnectionState;
import io.seawall.client.jdbc.driver.MySqlServer;
import io.seawall.client.jdbc.driver.MySqlSession;
import io.seawall.client.jdbc.sql.SqlErrors;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * MySQL and MariaDB stop a statement by a new login and {@code KILL} with the session's id. Their
 * drivers give up when the server is full, do nothing once the connection is closed, and behind a
 * balancer kill whoever has that id on another server. So we log in ourselves.
 */
final class MySqlKill extends Cancel {
  private static final int LONGEST_PAUSE_MILLIS = 200;

  private final MySqlSession session;

  /** Null if the servers cannot be told apart. */
  private final @Nullable MySqlServer server;

  private MySqlKill(MySqlSession session, @Nullable MySqlServer server) {
    this.session = session;
    this.server = server;
  }

  /** Null if the driver's own cancel is the safer one. */
  static @Nullable MySqlKill forSessionOf(
      ConnectionState state, Connection connection, Statement statement)
      throws ReflectiveOperationException, SQLException {
    MySqlSession session = MySqlSession.of(state.vendor, connection, statement);
    // The id differs after the driver has connected again, and behind a proxy with ids of its own.
    MySqlServer server =
        state.server != null && state.server.session == session.id ? state.server : null;
    return server == null && !session.logsInToItsOwnHost ? null : new MySqlKill(session, server);
  }

  @Override
  public boolean outlivesConnection() {
    return true;
  }

  @Override
  public void send(Sender sender) throws SQLException, ReflectiveOperationException {
    for (int longest = 10; sender.wantsCancel() && !reachesTheServer(sender); ) {
      LockSupport.parkNanos(MILLISECONDS.toNanos(ThreadLocalRandom.current().nextInt(longest)));
      longest = Math.min(2 * longest, LONGEST_PAUSE_MILLIS);
    }
  }

  /** Returns false to log in again. Other errors throw: a wrong password could lock the account. */
  private boolean reachesTheServer(Sender sender)
      throws SQLException, ReflectiveOperationException {
    try (Connection second = session.logInAgain();
        Statement statement = second.createStatement()) {
      if (server != null && !server.isSameAs(MySqlServer.ask(second))) {
        return false;
      }
      if (sender.mayCancel()) {
        // With the connection dropped, KILL also frees its locks and ends a batch.
        statement.execute((sender.hasDropped() ? "KILL " : "KILL QUERY ") + session.id);
      }
      return true;
    } catch (SQLException failure) {
      if (SqlErrors.isServerFull(failure)) {
        return false;
      }
      throw failure;
    }
  }
}
