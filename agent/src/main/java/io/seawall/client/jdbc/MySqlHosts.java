package io.seawall.client.jdbc;

import java.lang.reflect.Proxy;
import java.sql.Connection;

/**
 * For a URL with several hosts, MySQL's driver hands out a proxy, and its statements name yet
 * another object, a facade, as their connection. Both stand for the one login.
 */
final class MySqlHosts {
  private MySqlHosts() {}

  static boolean isFacade(Class<?> type) {
    return type.getName().startsWith("com.mysql.") && type.getName().endsWith("MySQLConnection");
  }

  /** Any other connection is its own facade. */
  static Connection facadeOf(Connection connection) {
    if (!Proxy.isProxyClass(connection.getClass())) {
      return connection;
    }
    try {
      return (Connection)
          connection.getClass().getMethod("getMultiHostSafeProxy").invoke(connection);
    } catch (ReflectiveOperationException anotherProxy) {
      return connection;
    }
  }
}
