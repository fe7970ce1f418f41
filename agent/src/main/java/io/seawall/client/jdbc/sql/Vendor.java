package io.seawall.client.jdbc.sql;

import java.sql.Connection;

/** The drivers that need handling of their own at a timeout. */
public enum Vendor {
  POSTGRESQL,
  MARIADB,
  MYSQL,
  H2,
  SQLITE,
  /** SQL Server and Sybase. */
  TRANSACT_SQL,
  OTHER;

  public static Vendor of(Connection connection) {
    String type = connection.getClass().getName();
    if (type.contains(".sqlserver.") || type.contains(".jtds.") || type.contains(".sybase.")) {
      return TRANSACT_SQL;
    }
    if (type.contains("org.postgresql.")) {
      return POSTGRESQL;
    }
    if (type.contains("org.mariadb.")) {
      return MARIADB;
    }
    if (type.contains("com.mysql.")) {
      return MYSQL;
    }
    return type.contains("org.h2.") ? H2 : type.contains("org.sqlite.") ? SQLITE : OTHER;
  }
}
