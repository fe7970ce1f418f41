package io.seawall.command.stuck;

import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The clients whose frames say what kind of server is at the other end of a socket. */
enum Driver {
  POSTGRESQL("PostgreSQL", "org.postgresql.", 5432),
  MYSQL("MySQL", "com.mysql.", 3306),
  MARIADB("MariaDB", "org.mariadb.", 3306),
  ORACLE("Oracle", "oracle.net.", 1521),
  SQL_SERVER("SQL Server", "com.microsoft.sqlserver.", 1433),
  MONGODB("MongoDB", "com.mongodb.", 27017),
  JEDIS("Redis", "redis.clients.", 6379),
  URL("HTTP", "sun.net.www.", 443),
  OKHTTP("HTTP", "okhttp3.", 443),
  APACHE_4("HTTP", "org.apache.http.", 443),
  APACHE_5("HTTP", "org.apache.hc.", 443);

  final String server;

  private final int usualPort;
  private final String frames;

  Driver(String server, String frames, int usualPort) {
    this.server = server;
    this.frames = frames;
    this.usualPort = usualPort;
  }

  /**
   * Whether the port is known as another kind of server's. Having the usual one proves nothing,
   * since a replica or a pooler beside it may be the one that hangs.
   */
  boolean isUnlikelyAt(int port) {
    int usual = IntStream.of(80, 8080, 8443).anyMatch(http -> http == port) ? URL.usualPort : port;
    return usual != usualPort && Stream.of(values()).anyMatch(other -> other.usualPort == usual);
  }

  /** The innermost. */
  static @Nullable Driver in(Stack stack) {
    for (String frame : stack.frames) {
      for (Driver driver : values()) {
        if (frame.startsWith(driver.frames)) {
          return driver;
        }
      }
    }
    return null;
  }
}
