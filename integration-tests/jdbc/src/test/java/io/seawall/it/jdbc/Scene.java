package io.seawall.it.jdbc;

import io.seawall.it.jdbc.app.Step;
import io.seawall.it.support.DatabaseServer;
import io.seawall.it.support.Eventually;
import io.seawall.it.support.FaultProxy;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

/** What one run of a cell has to itself: a session, a proxy and a row. */
final class Scene implements AutoCloseable {
  private static final Map<DatabaseServer, String> DATABASES = new HashMap<>();
  private static final AtomicInteger ROWS = new AtomicInteger();

  final Driver driver;
  final FaultProxy proxy;
  final Application.Session session;
  private final int row = ROWS.incrementAndGet();
  private final String marker = "/* row " + row + " */";
  private final DatabaseServer server;
  private final String database;
  private Connection lockHolder;
  private boolean poolEmptied;
  private boolean inTransaction;

  Scene(JdbcCell cell, Application application) throws Exception {
    driver = cell.driver();
    if (driver.hasServer()) {
      server = driver.server();
      database = databaseOn(server);
      server.execute(database, "insert into counters values (" + row + ", 0)");
      proxy = new FaultProxy(server.port());
    } else {
      server = null;
      database = "orders";
      proxy = FaultProxy.silentServer();
    }
    session = application.open(cell + "#" + row, cell.pool(), driver.url(proxy.port(), database));
  }

  private static synchronized String databaseOn(DatabaseServer server) throws SQLException {
    if (!DATABASES.containsKey(server)) {
      DATABASES.put(
          server, server.createDatabase("create table counters (id int primary key, n int)"));
    }
    return DATABASES.get(server);
  }

  String increment() {
    return "update counters set n = n + 1 where id = " + row;
  }

  String upload() {
    return "update counters set n = length(?) where id = " + row;
  }

  int storedCount() throws SQLException {
    return Integer.parseInt(
        server.query(database, "select n from counters where id = " + row).get(0));
  }

  void begin() throws IOException, InterruptedException {
    session.run(Step.BORROW);
    session.run(Step.BEGIN);
    inTransaction = true;
  }

  boolean inTransaction() {
    return inTransaction;
  }

  /** Starts a statement and waits until the server shows it, so that its going means something. */
  void startOnServer(String sql) throws Exception {
    session.start(Step.EXECUTE, sql + " " + marker);
    if (!Eventually.within(10_000, this::runsOnServer)) {
      throw new AssertionError("The server never showed the statement");
    }
  }

  boolean runsOnServer() throws SQLException {
    return server.running(marker) > 0;
  }

  void lockRow() throws SQLException {
    lockHolder = server.connect(database);
    lockHolder.setAutoCommit(false);
    try (Statement statement = lockHolder.createStatement()) {
      statement.execute(increment());
    }
  }

  void emptyPool() throws IOException, InterruptedException {
    session.run(Step.HOLD);
    poolEmptied = true;
  }

  void heal() throws Exception {
    proxy.heal();
    unlockRow();
    if (poolEmptied) {
      session.run(Step.RELEASE_HELD);
    }
  }

  private void unlockRow() throws SQLException {
    if (lockHolder != null && !lockHolder.isClosed()) {
      lockHolder.rollback();
      lockHolder.close();
    }
  }

  @Override
  public void close() throws IOException, SQLException {
    proxy.close();
    unlockRow();
    session.close();
  }
}
