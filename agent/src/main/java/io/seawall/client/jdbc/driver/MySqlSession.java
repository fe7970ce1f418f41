package io.seawall.client.jdbc.driver;

import static java.util.Objects.requireNonNull;

import io.seawall.client.jdbc.sql.Vendor;
import io.seawall.jvm.Privileged;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;

/**
 * A session's id, and the way to a second login, in each version of MySQL's and MariaDB's driver.
 */
public final class MySqlSession {
  private interface Login {
    @Nullable Object connect() throws ReflectiveOperationException, SQLException;
  }

  public final long id;

  /** False if a second login may go to another of the URL's hosts. */
  public final boolean logsInToItsOwnHost;

  private final Login login;

  private MySqlSession(@Nullable Object id, boolean logsInToItsOwnHost, Login login) {
    this.id = ((Number) requireNonNull(id)).longValue();
    this.logsInToItsOwnHost = logsInToItsOwnHost;
    this.login = login;
  }

  /** Takes no lock, since the driver holds its own while the statement runs. */
  public static MySqlSession of(Vendor vendor, Connection connection, Statement statement)
      throws ReflectiveOperationException, SQLException {
    if (vendor == Vendor.MARIADB) {
      return MariaDbPool.isOfVersion2(connection) ? ofMariaDb2(connection) : ofMariaDb(connection);
    }
    if (isOfVersion5(connection)) {
      Object id = Reflection.call(connection, "getId");
      return new MySqlSession(id, true, () -> Reflection.call(connection, "duplicate"));
    }
    Object session = Reflection.call(statement, "getSession");
    Object host = requireNonNull(Reflection.call(session, "getHostInfo"));
    Class<?> factory = Reflection.classBeside(host, "com.mysql.cj.jdbc.ConnectionImpl");
    Object id = Reflection.call(session, "getThreadId");
    return new MySqlSession(id, true, () -> Reflection.call(factory, "getInstance", host));
  }

  /**
   * A KILL is answered on both connections at once. The driver's classes for the two answers fill
   * one unlocked map of loggers as they initialize, and a clash breaks a class for good.
   */
  public static void prepareMariaDbForAKill(Connection connection) {
    ClassLoader loader = Privileged.loaderOf(connection.getClass());
    try {
      Class.forName("org.mariadb.jdbc.message.server.OkPacket", true, loader);
      Class.forName("org.mariadb.jdbc.message.server.ErrorPacket", true, loader);
    } catch (ClassNotFoundException | LinkageError absentOrBroken) {
      // Version 2 has neither, and the KILL must go out in any case.
    }
  }

  static boolean isOfVersion5(Connection connection) {
    return connection.getClass().getName().startsWith("com.mysql.jdbc.");
  }

  public Connection logInAgain() throws ReflectiveOperationException, SQLException {
    try {
      return (Connection) requireNonNull(login.connect());
    } catch (InvocationTargetException wrapped) {
      throw Reflection.unwrap(wrapped);
    }
  }

  private static MySqlSession ofMariaDb(Connection connection)
      throws ReflectiveOperationException, SQLException {
    Object context = Reflection.call(connection, "getContext");
    Object settings = requireNonNull(Reflection.call(context, "getConf"));
    Object host = hostOf(Reflection.call(connection, "getClient"), settings);
    Class<?> lockType = Reflection.field(connection, "lock").getType();
    Constructor<?> login =
        Reflection.classBeside(connection, "org.mariadb.jdbc.client.impl.StandardClient")
            .getConstructor(settings.getClass(), host.getClass(), lockType, boolean.class);
    Class<?> clientType = Reflection.classBeside(connection, "org.mariadb.jdbc.client.Client");
    Constructor<?> wrap =
        connection.getClass().getConstructor(settings.getClass(), lockType, clientType);
    return new MySqlSession(
        Reflection.call(context, "getThreadId"),
        true,
        () -> {
          // The session may have logged in before any policy was enforced.
          prepareMariaDbForAKill(connection);
          Object lock = lockType.getConstructor().newInstance();
          boolean skipsSetUp = true;
          return wrap.newInstance(
              settings, lock, login.newInstance(settings, host, lock, skipsSetUp));
        });
  }

  private static MySqlSession ofMariaDb2(Connection connection)
      throws ReflectiveOperationException, SQLException {
    Object protocol = Reflection.get(connection, "protocol");
    Object url = requireNonNull(Reflection.call(protocol, "getUrlParser"));
    Class<?> logins = Reflection.classBeside(connection, "org.mariadb.jdbc.internal.util.Utils");
    Class<?> state =
        Reflection.classBeside(connection, "org.mariadb.jdbc.internal.util.pool.GlobalStateInfo");
    Method login = logins.getMethod("retrieveProxy", url.getClass(), state);
    Constructor<?> wrap = connection.getClass().getConstructor(login.getReturnType());
    return new MySqlSession(
        Reflection.call(protocol, "getServerThreadId"),
        false,
        () -> wrap.newInstance(login.invoke(null, url, null)));
  }

  /** Prefers the IP address, since DNS may have changed, unless TLS must verify the name. */
  private static Object hostOf(@Nullable Object client, Object settings)
      throws ReflectiveOperationException, SQLException {
    Object named = requireNonNull(Reflection.call(client, "getHostAddress"));
    Object address;
    try {
      address = Reflection.call(client, "getSocketIp");
    } catch (NoSuchMethodException olderVersion) {
      return named;
    }
    if (address == null
        || String.valueOf(Reflection.call(settings, "sslMode")).equals("VERIFY_FULL")) {
      return named;
    }
    Method from = named.getClass().getMethod("from", String.class, int.class);
    return from.invoke(null, address, Reflection.get(named, "port"));
  }
}
