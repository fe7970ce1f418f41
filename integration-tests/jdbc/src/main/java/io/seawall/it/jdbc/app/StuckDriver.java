package io.seawall.it.jdbc.app;

import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Properties;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import okhttp3.OkHttpClient;
import okhttp3.Request;

/**
 * Leaves 50 calls stuck in an unknown driver whose cancel and abort block too. Then it calls a
 * silent database and a silent HTTP server, whose URLs it is given, and counts the agent's threads.
 */
public final class StuckDriver {
  private static final int CALLS = 50;
  private static final Semaphore ABORTS = new Semaphore(0);

  private StuckDriver() {}

  public static void main(String[] args) throws Exception {
    Driver driver = fake(Driver.class, (self, method, arguments) -> onDriver(method.getName()));
    for (int i = 0; i < CALLS; i++) {
      Statement statement =
          driver.connect("jdbc:stuck://127.0.0.1:1/timed", new Properties()).createStatement();
      new Thread(() -> execute(statement)).start();
    }
    ABORTS.acquire();
    try {
      DriverManager.getConnection(args[0]).close();
    } catch (SQLException e) {
      System.out.println(e);
    }
    try {
      new OkHttpClient().newCall(new Request.Builder().url(args[1]).build()).execute().close();
    } catch (IOException e) {
      System.out.println(e);
    }
    System.out.println(
        Thread.getAllStackTraces().keySet().stream()
            .filter(thread -> thread.getName().startsWith("seawall-jdbc"))
            .count());
    System.exit(0);
  }

  private static void execute(Statement statement) {
    try {
      statement.execute("select 1");
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  private static Object onDriver(String method) {
    if (method.equals("acceptsURL")) {
      return true;
    }
    return fake(
        Connection.class,
        (self, called, arguments) -> onOther((Connection) self, called.getName()));
  }

  private static Object onOther(Connection connection, String method) throws Exception {
    switch (method) {
      case "createStatement":
        return fake(
            Statement.class, (self, called, arguments) -> onOther(connection, called.getName()));
      case "getConnection":
        return connection;
      case "getAutoCommit":
        return true;
      case "abort":
        ABORTS.release();
        return block();
      case "execute":
      case "cancel":
        return block();
      default:
        throw new UnsupportedOperationException(method);
    }
  }

  private static Object block() throws InterruptedException {
    new CountDownLatch(1).await();
    throw new AssertionError();
  }

  private static <T> T fake(Class<T> type, InvocationHandler handler) {
    return type.cast(
        Proxy.newProxyInstance(StuckDriver.class.getClassLoader(), new Class<?>[] {type}, handler));
  }
}
