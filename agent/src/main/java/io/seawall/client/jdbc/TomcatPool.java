package io.seawall.client.jdbc;

import io.seawall.log.Log;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** Keeps Tomcat JDBC from handing out a broken connection for ever, as it does by default. */
final class TomcatPool {
  static final String PACKAGE = "org.apache.tomcat.jdbc.pool.";
  private static final String RISK = "Tomcat JDBC may hand out closed connections";

  private final Class<?> entryType;
  private final Method getConnection;
  private final Method setDiscarded;

  private TomcatPool(Class<?> entryType) throws NoSuchMethodException {
    this.entryType = entryType;
    getConnection = entryType.getMethod("getConnection");
    setDiscarded = entryType.getMethod("setDiscarded", boolean.class);
  }

  /** Null unless this class is or extends the pool's data source. */
  static @Nullable TomcatPool of(Class<?> source) {
    for (Class<?> type = source; type != null; type = type.getSuperclass()) {
      if (type.getName().equals(PACKAGE + "DataSourceProxy")) {
        try {
          return new TomcatPool(
              Class.forName(PACKAGE + "PooledConnection", false, type.getClassLoader()));
        } catch (ReflectiveOperationException | LinkageError fault) {
          Log.fault(RISK, fault);
        }
      }
    }
    return null;
  }

  /** Returns whether the connection was closed or lost, and is now out of the pool. */
  boolean discardIfBroken(Connection borrowed, Links links) {
    try {
      Object entry = borrowed.unwrap(entryType);
      Connection physical = (Connection) getConnection.invoke(entry);
      // A driver that was reading rows may not have noticed that we closed its socket.
      Link link = physical == null ? null : links.known(physical);
      if (physical == null || !(physical.isClosed() || (link != null && link.lost))) {
        return false;
      }
      setDiscarded.invoke(entry, true);
    } catch (SQLException | ReflectiveOperationException fault) {
      Log.fault(RISK, fault);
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
