package io.seawall.it.inbound.app;

import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Properties;
import java.util.concurrent.Executor;
import org.h2.jdbc.JdbcConnection;

/** Stands for a remote database over no socket that the agent can see, as in native code. */
final class SocketlessDriver extends org.h2.Driver {
  private int networkTimeout;

  private SocketlessDriver() {}

  /** In milliseconds. */
  static String networkTimeoutOfAQuery() {
    SocketlessDriver database = new SocketlessDriver();
    Driver driver = database;
    try (Connection connection = driver.connect("jdbc:h2:tcp://127.0.0.1/far", new Properties());
        Statement statement = connection.createStatement()) {
      statement.execute("SELECT 1");
      return String.valueOf(database.networkTimeout);
    } catch (SQLException e) {
      return e.toString();
    }
  }

  @Override
  public Connection connect(String url, Properties properties) throws SQLException {
    return new JdbcConnection("jdbc:h2:mem:", properties, "", "", false) {
      @Override
      public void setNetworkTimeout(Executor executor, int millis) {
        networkTimeout = millis == 0 ? networkTimeout : millis;
      }
    };
  }
}
