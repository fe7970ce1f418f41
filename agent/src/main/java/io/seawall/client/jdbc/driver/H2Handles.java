package io.seawall.client.jdbc.driver;

import java.sql.Connection;

/**
 * H2's pooled and XA connections lend handles that are no wrappers: each is a second connection
 * object on the same session and socket. It shares the state of the connection that logged in.
 */
public final class H2Handles {
  private H2Handles() {}

  public static boolean isHandle(Class<?> type) {
    return type.getName().endsWith("org.h2.jdbcx.JdbcXAConnection$PooledJdbcConnection");
  }

  public static Connection physicalOf(Connection handle) {
    try {
      Object physical = Reflection.get(Reflection.get(handle, "this$0"), "physicalConn");
      return physical != null ? (Connection) physical : handle;
    } catch (ReflectiveOperationException anotherVersion) {
      return handle;
    }
  }
}
