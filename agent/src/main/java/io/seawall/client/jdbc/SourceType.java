package io.seawall.client.jdbc;

import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;

/** Asks one class of data source where it leads, for which JDBC has no standard method. */
final class SourceType {
  private static final ClassValue<SourceType> TYPES =
      new ClassValue<SourceType>() {
        @Override
        protected SourceType computeValue(Class<?> type) {
          return new SourceType(type);
        }
      };

  final @Nullable TomcatPool tomcat;
  final boolean isKnownPool;
  private final @Nullable Method url;
  private final @Nullable Method server;
  private final @Nullable Method port;
  private final @Nullable Method database;

  private SourceType(Class<?> type) {
    tomcat = TomcatPool.of(type);
    boolean pool = false;
    for (Class<?> ancestor = type; ancestor != null; ancestor = ancestor.getSuperclass()) {
      pool |= Pools.owns(ancestor.getName());
    }
    isKnownPool = pool;
    url = getter(type, "getJdbcUrl", "getUrl", "getURL");
    server = getter(type, "getServerName");
    port = getter(type, "getPortNumber");
    database = getter(type, "getDatabaseName");
  }

  static SourceType of(Object source) {
    return TYPES.get(source.getClass());
  }

  /** Null if it does not say, as a data source that routes to others cannot. */
  @Nullable String urlOf(Object source) {
    String written = read(url, source);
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
      return null;
    }
  }
}
