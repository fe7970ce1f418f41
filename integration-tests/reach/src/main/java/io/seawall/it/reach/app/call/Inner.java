package io.seawall.it.reach.app.call;

import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.net.HttpURLConnection;
import java.net.URL;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Methods around calls that an adapter knows. */
public final class Inner {
  private static final Map<String, Connection> CONNECTIONS = new ConcurrentHashMap<>();

  private Inner() {}

  public static int post(String[] url) throws IOException {
    HttpURLConnection connection = (HttpURLConnection) new URL(url[0]).openConnection();
    connection.setDoOutput(true);
    connection.getOutputStream().write(1);
    return connection.getResponseCode();
  }

  public static void open(String[] words) throws SQLException {
    CONNECTIONS.put(words[0], DriverManager.getConnection(words[0], words[1], words[2]));
    unnamed(new String[] {words[0], "select 1"});
  }

  public static String query(String[] words) throws SQLException {
    return unnamed(words);
  }

  public static String unnamed(String[] words) throws SQLException {
    try (Statement statement = CONNECTIONS.get(words[0]).createStatement();
        ResultSet rows = statement.executeQuery(words[1])) {
      return rows.next() ? rows.getString(1) : "";
    }
  }

  public static void outer(String[] none) throws IOException {
    nested();
  }

  public static void outerThatUnwraps(String[] none) throws IOException {
    try {
      nestedThatWraps();
    } catch (InvocationTargetException e) {
      throw new IOException(e.getCause());
    }
  }

  private static void nestedThatWraps() throws InvocationTargetException {
    try {
      Waits.sleep(new String[0]);
    } catch (InterruptedException e) {
      throw new InvocationTargetException(e);
    }
  }

  private static void nested() {
    Waits.giveUp(new String[0]);
  }
}
