package io.seawall.it.jdbc.app;

import java.io.StringReader;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.InvocationTargetException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.Callable;
import org.postgresql.PGConnection;
import org.postgresql.core.BaseConnection;
import org.postgresql.jdbc.PgConnection;
import org.postgresql.jdbc.PgStatement;

/** Given a mode, a URL, a user and a password, uses pgjdbc in ways that agents tend to break. */
public final class Untouched {
  private static final String SLOW = "select pg_sleep(30)";

  private interface Slow {
    void run() throws Throwable;
  }

  private Untouched() {}

  public static void main(String[] args) throws Exception {
    try (Connection connection = DriverManager.getConnection(args[1], args[2], args[3])) {
      if (args[0].equals("identity")) {
        printIdentities(connection);
      } else {
        callIndirectly(connection);
      }
    }
  }

  private static void printIdentities(Connection connection) throws Exception {
    PreparedStatement statement = connection.prepareStatement("select 1");
    ResultSet rows = statement.executeQuery();
    for (Object object : new Object[] {connection, statement, rows}) {
      System.out.println(object.getClass() + " " + object.getClass().getDeclaredFields().length);
    }
    System.out.println(statement.getConnection() == connection);
    System.out.println(rows.getStatement() == statement);
    System.out.println(connection.unwrap(PgConnection.class) == (BaseConnection) connection);
    System.out.println(statement.getQueryTimeout() + " " + connection.getNetworkTimeout());
    connection.createStatement().execute("create temporary table copied (n int)");
    StringReader lines = new StringReader("1\n2\n");
    System.out.println(
        ((PGConnection) connection).getCopyAPI().copyIn("copy copied from stdin", lines));
  }

  private static void callIndirectly(Connection connection) throws SQLException {
    Statement statement = connection.createStatement();
    Callable<Boolean> reference = connection.prepareStatement(SLOW)::execute;
    MethodType type = MethodType.methodType(boolean.class, String.class);
    print(reference::call);
    print(() -> ((PgStatement) statement).execute(SLOW));
    print(() -> Statement.class.getMethod("execute", String.class).invoke(statement, SLOW));
    print(() -> MethodHandles.lookup().bind(statement, "execute", type).invoke(SLOW));
  }

  private static void print(Slow call) {
    try {
      call.run();
      System.out.println("returned");
    } catch (Throwable e) {
      System.out.println(e instanceof InvocationTargetException ? e.getCause() : e);
    }
  }
}
