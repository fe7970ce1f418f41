package io.seawall.client.jdbc;

import io.seawall.jvm.Callers;
import io.seawall.log.Log;
import java.sql.Connection;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** What is known of connection pools by name. Any other's own calls count as the application's. */
final class Pools {
  private static final String TOMCAT = "org.apache.tomcat.jdbc.pool.";

  private static final String[] PACKAGES = {
    "com.zaxxer.hikari.",
    "org.apache.commons.dbcp",
    "org.apache.tomcat.dbcp.",
    TOMCAT,
    "com.mchange.v2.",
    "io.agroal.pool.",
    "com.alibaba.druid.pool.",
    "oracle.ucp.",
    "org.vibur.dbcp.",
    "org.jboss.jca.core.connectionmanager.pool."
  };

  private Pools() {}

  static boolean owns(@Nullable String className) {
    if (className != null) {
      for (String prefix : PACKAGES) {
        if (className.startsWith(prefix)) {
          return true;
        }
      }
    }
    return false;
  }

  static boolean isOnThisStack() {
    for (Class<?> caller : Callers.onThisThread()) {
      if (owns(caller.getName())) {
        return true;
      }
    }
    return false;
  }

  /** The type of Tomcat JDBC's entries, if this class is or extends its data source. */
  static @Nullable Class<?> tomcatEntryType(Class<?> source) {
    for (Class<?> type = source; type != null; type = type.getSuperclass()) {
      if (type.getName().equals(TOMCAT + "DataSourceProxy")) {
        try {
          return Class.forName(TOMCAT + "PooledConnection", false, type.getClassLoader());
        } catch (ClassNotFoundException fault) {
          Log.fault("Tomcat JDBC may hand out closed connections", fault);
        }
      }
    }
    return null;
  }

  /** By default Tomcat JDBC hands out a closed connection for ever. Returns whether it was one. */
  static boolean discardIfClosed(Connection borrowed, Class<?> entryType, Links links) {
    try {
      Object entry = borrowed.unwrap(entryType);
      Connection physical = (Connection) entryType.getMethod("getConnection").invoke(entry);
      // A driver that was reading rows may not have noticed that we closed its socket.
      Link link = physical == null ? null : links.known(physical);
      if (physical == null || !(physical.isClosed() || (link != null && link.lost))) {
        return false;
      }
      entryType.getMethod("setDiscarded", boolean.class).invoke(entry, true);
    } catch (SQLException | ReflectiveOperationException fault) {
      Log.fault("Tomcat JDBC may hand out closed connections", fault);
      return false;
    }
    try {
      borrowed.close();
    } catch (SQLException expected) {
      // An interceptor used the closed connection; the pool has its slot back all the same.
    }
    return true;
  }
}
