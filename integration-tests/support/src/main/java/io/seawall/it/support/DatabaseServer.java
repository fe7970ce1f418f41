package io.seawall.it.support;

import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;

/**
 * A throwaway database server on a loopback port. The test module brings the JDBC driver. Tests
 * share the server, so each makes a database of its own or marks its statements.
 */
public abstract class DatabaseServer {
  /** May do everything, and logs in with a password. */
  public static final String USER = "app";

  /** Unlike any other text, so that tests can look for it in output. */
  public static final String PASSWORD = "hunter2-Zq7x";

  private final AtomicInteger databases = new AtomicInteger();

  public abstract int port();

  /** A URL without credentials. The port is this server's, or that of a proxy before it. */
  public abstract String url(int port, String database);

  /** A database that always exists. */
  protected abstract String firstDatabase();

  /** Selects the text of each statement that a session is running now. */
  protected abstract String activityQuery();

  public Connection connect(String database) throws SQLException {
    return DriverManager.getConnection(url(port(), database), USER, PASSWORD);
  }

  /** Creates an empty database, runs the statements in it and returns its name. */
  public String createDatabase(String... statements) throws SQLException {
    String name = "db" + databases.incrementAndGet();
    execute(firstDatabase(), "create database " + name);
    execute(name, statements);
    return name;
  }

  public void execute(String database, String... statements) throws SQLException {
    try (Connection connection = connect(database);
        Statement statement = connection.createStatement()) {
      for (String sql : statements) {
        statement.execute(sql);
      }
    }
  }

  /** Returns the first column of each row. */
  public List<String> query(String database, String sql) throws SQLException {
    try (Connection connection = connect(database);
        Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(sql)) {
      List<String> values = new ArrayList<>();
      while (rows.next()) {
        values.add(rows.getString(1));
      }
      return values;
    }
  }

  /** Counts the statements that the server is running now and that contain this text. */
  public long running(String text) throws SQLException {
    return running(firstDatabase(), text);
  }

  protected final long running(String database, String text) throws SQLException {
    return query(database, activityQuery()).stream()
        .filter(sql -> sql != null && sql.contains(text))
        .count();
  }

  final void awaitLogin(ServerHome home) throws IOException {
    AtomicReference<SQLException> lastFailure = new AtomicReference<>();
    Callable<Boolean> logsIn =
        () -> {
          try {
            connect(firstDatabase()).close();
            return true;
          } catch (SQLException e) {
            lastFailure.set(e);
            return false;
          }
        };
    if (!Eventually.within(60_000, logsIn)) {
      throw new IOException("The server did not start. Its log:\n" + home.log(), lastFailure.get());
    }
  }
}
