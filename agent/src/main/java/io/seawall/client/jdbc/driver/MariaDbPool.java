package io.seawall.client.jdbc.driver;

import io.seawall.call.SocketScope;
import io.seawall.client.jdbc.sql.Vendor;
import io.seawall.client.socket.Transports;
import io.seawall.jvm.log.Log;
import java.net.Socket;
import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.PooledConnection;
import org.jspecify.annotations.Nullable;

/**
 * MariaDB's own pool lends the driver's connections with no wrapper. It opens many of them in one
 * login, and both {@code close} and {@code abort} hand one to the next borrower.
 */
public final class MariaDbPool {
  private MariaDbPool() {}

  /** Also true of a connection from the driver's XA data source, which is built the same way. */
  public static boolean lends(Connection connection) {
    return Vendor.of(connection) == Vendor.MARIADB
        && FieldReader.TOWARDS_CONNECTIONS.valuesIn(connection).stream()
            .anyMatch(PooledConnection.class::isInstance);
  }

  static boolean isOfVersion2(Connection connection) {
    return connection.getClass().getSimpleName().equals("MariaDbConnection");
  }

  public static SocketScope socketOf(Connection connection) {
    SocketScope scope = new SocketScope();
    try {
      Object socket = findSocket(connection);
      if (socket != null) {
        scope.adopt(Transports.under((Socket) socket));
      }
    } catch (ReflectiveOperationException | SQLException fault) {
      Log.fault("a call on MariaDB's pool may outlast its timeout", fault);
    }
    return scope;
  }

  private static @Nullable Object findSocket(Connection connection)
      throws ReflectiveOperationException, SQLException {
    if (isOfVersion2(connection)) {
      // Its protocol is a proxy when the URL has several hosts.
      return Reflection.call(Reflection.get(connection, "protocol"), "getSocket");
    }
    Object client = Reflection.call(connection, "getClient");
    boolean multiHost = client != null && client.getClass().getSimpleName().startsWith("Multi");
    return Reflection.get(multiHost ? Reflection.get(client, "currentClient") : client, "socket");
  }
}
