package io.seawall.client.jdbc.driver;

import io.seawall.jvm.JdkInternals;
import java.lang.reflect.Proxy;
import java.sql.Connection;

/**
 * For a URL with several hosts, MySQL's driver makes a new proxy each time it is asked for the
 * connection. All of them lead to one facade, so that is the key of the connection's state.
 */
public final class MySqlMultiHost {
  private MySqlMultiHost() {}

  public static boolean isFacade(Class<?> type) {
    return type.getName().startsWith("com.mysql.") && type.getName().endsWith("MySQLConnection");
  }

  public static boolean hasFacade(Class<?> type) {
    for (Class<?> implemented : type.getInterfaces()) {
      if (implemented.getName().startsWith("com.mysql.")
          && Connection.class.isAssignableFrom(implemented)) {
        return Proxy.isProxyClass(type);
      }
    }
    return false;
  }

  public static Connection facadeOf(Connection proxy) {
    try {
      Object facade = proxy.getClass().getMethod("getMultiHostSafeProxy").invoke(proxy);
      // The proxy that a statement gives wraps even this answer.
      return Proxy.isProxyClass(facade.getClass())
          ? unwrapped((Connection) facade)
          : (Connection) facade;
    } catch (ReflectiveOperationException anotherVersion) {
      return proxy;
    }
  }

  private static Connection unwrapped(Connection proxy) throws ReflectiveOperationException {
    Object handler = Proxy.getInvocationHandler(proxy);
    for (Class<?> type = handler.getClass(); type != null; type = type.getSuperclass()) {
      if (type.getName().endsWith("$JdbcInterfaceProxy")) {
        return (Connection) JdkInternals.field(type, "invokeOn").get(handler);
      }
    }
    return proxy;
  }
}
