package io.seawall.it.reach.app.call;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import javax.sql.DataSource;

/** Methods on Tomcat's pool, which by default validates nothing. It has one connection. */
public final class Pooled {
  private static DataSource pool;

  private Pooled() {}

  public static void open(String[] words) throws Exception {
    Class<?> type = Class.forName("org.apache.tomcat.jdbc.pool.DataSource");
    pool = (DataSource) type.getConstructor().newInstance();
    type.getMethod("setDriverClassName", String.class).invoke(pool, "org.postgresql.Driver");
    type.getMethod("setUrl", String.class).invoke(pool, words[0]);
    type.getMethod("setUsername", String.class).invoke(pool, words[1]);
    type.getMethod("setPassword", String.class).invoke(pool, words[2]);
    for (String size : new String[] {"InitialSize", "MinIdle", "MaxIdle", "MaxActive"}) {
      type.getMethod("set" + size, int.class).invoke(pool, 1);
    }
    unnamed(new String[] {"select 1"});
  }

  public static void unnamed(String[] sql) throws SQLException {
    try (Connection connection = pool.getConnection();
        Statement statement = connection.createStatement()) {
      statement.execute(sql[0]);
    }
  }

  /** Tries its second statement after the first has failed. */
  public static void named(String[] sql) throws SQLException {
    try {
      unnamed(sql);
    } catch (SQLException e) {
      unnamed(new String[] {sql[1]});
    }
  }

  public static void namedFetch(String[] sql) throws SQLException {
    try (Connection connection = pool.getConnection();
        Statement statement = connection.createStatement()) {
      connection.setAutoCommit(false);
      statement.setFetchSize(1);
      try (ResultSet rows = statement.executeQuery(sql[0])) {
        while (rows.next()) {
          // To the end.
        }
      } finally {
        connection.rollback();
        connection.setAutoCommit(true);
      }
    }
  }

  /** Ignores what fails, and commits the rest. */
  public static void namedTransaction(String[] sql) throws SQLException {
    try (Connection connection = pool.getConnection();
        Statement statement = connection.createStatement()) {
      connection.setAutoCommit(false);
      try {
        for (String each : sql) {
          try {
            statement.execute(each);
          } catch (SQLException ignored) {
            // As careless code does.
          }
        }
        connection.commit();
      } finally {
        connection.setAutoCommit(true);
      }
    }
  }
}
