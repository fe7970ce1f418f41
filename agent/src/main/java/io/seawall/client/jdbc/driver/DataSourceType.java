package io.seawall.client.jdbc.driver;

import java.lang.reflect.Method;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** Reads the URL of one class of data source, for which JDBC has no standard method. */
public final class DataSourceType {
  private static final ClassValue<DataSourceType> TYPES =
      new ClassValue<DataSourceType>() {
        @Override
        protected DataSourceType computeValue(Class<?> type) {
          return new DataSourceType(type);
        }
      };

  public final boolean isKnownPool;
  private final boolean mayBeAsked;
  private final boolean isAgroal;
  private final @Nullable Method url;
  private final @Nullable Method server;
  private final @Nullable Method port;
  private final @Nullable Method database;

  private DataSourceType(Class<?> type) {
    boolean pool = false;
    boolean drivers = false;
    for (Class<?> ancestor = type; ancestor != null; ancestor = ancestor.getSuperclass()) {
      pool |= Pools.owns(ancestor.getName());
      drivers |= DriverClasses.include(ancestor);
    }
    isKnownPool = pool;
    isAgroal = type.getName().equals("io.agroal.pool.DataSource");
    mayBeAsked = pool || drivers;
    url = getter(type, "getJdbcUrl", "getUrl", "getURL");
    server = getter(type, "getServerName");
    port = getter(type, "getPortNumber");
    database = getter(type, "getDatabaseName");
  }

  public static DataSourceType of(Object source) {
    return TYPES.get(source.getClass());
  }

  /** Null if it has none, like a data source that routes each call to one of several others. */
  public @Nullable String urlOf(Object source) {
    if (!mayBeAsked || DriverClasses.isMock(source)) {
      return null;
    }
    String written = isAgroal ? agroalsUrl(source) : read(url, source);
    // SQL Server's gives its bare prefix when it is configured by properties.
    if (written != null && !written.endsWith("//")) {
      return written;
    }
    String host = read(server, source);
    if (host == null) {
      return null;
    }
    String number = read(port, source);
    String name = read(database, source);
    return "jdbc:datasource://"
        + (host.contains(":") && !host.startsWith("[") ? "[" + host + "]" : host)
        + (number == null || number.equals("0") ? "" : ":" + number)
        + (name == null ? "" : "/" + name);
  }

  private static @Nullable String agroalsUrl(Object source) {
    try {
      Object pool =
          Reflection.call(
              Reflection.call(source, "getConfiguration"), "connectionPoolConfiguration");
      String url =
          (String)
              Reflection.call(Reflection.call(pool, "connectionFactoryConfiguration"), "jdbcUrl");
      return url == null || url.isEmpty() ? null : url;
    } catch (ReflectiveOperationException | SQLException anotherVersion) {
      return null;
    }
  }

  private static @Nullable Method getter(Class<?> type, String... names) {
    for (String name : names) {
      try {
        return type.getMethod(name);
      } catch (NoSuchMethodException | LinkageError absent) {
        // The next name may fit.
      }
    }
    return null;
  }

  private static @Nullable String read(@Nullable Method getter, Object source) {
    try {
      Object value = getter == null ? null : getter.invoke(source);
      return value == null || value.toString().isEmpty() ? null : value.toString();
    } catch (ReflectiveOperationException unreadable) {
      if (unreadable.getCause() instanceof Error) {
        throw (Error) unreadable.getCause();
      }
      return null;
    }
  }
}
