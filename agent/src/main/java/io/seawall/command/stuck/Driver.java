package io.seawall.command.stuck;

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
  URL("HTTP", "sun.net.www.", 0),
  OKHTTP("HTTP", "okhttp3.", 0),
  APACHE_4("HTTP", "org.apache.http.", 0),
  APACHE_5("HTTP", "org.apache.hc.", 0);

  final String server;

  /** 0 where too many servers share it. */
  final int usualPort;

  private final String frames;

  Driver(String server, String frames, int usualPort) {
    this.server = server;
    this.frames = frames;
    this.usualPort = usualPort;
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
