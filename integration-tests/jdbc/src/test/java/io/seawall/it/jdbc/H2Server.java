package io.seawall.it.jdbc;

import io.seawall.it.support.DatabaseServer;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.h2.tools.Server;

/** H2 over TCP, served from the test's own JVM. */
final class H2Server extends DatabaseServer {
  static final String DATABASE = "h2";

  private static H2Server shared;

  private final Server server;
  private final List<String> databases = new CopyOnWriteArrayList<>();

  private H2Server() throws SQLException {
    System.setProperty("h2.bindAddress", "127.0.0.1");
    server = Server.createTcpServer("-tcpPort", "0", "-tcpDaemon", "-ifNotExists").start();
    addDatabase(DATABASE);
  }

  static synchronized H2Server shared() throws SQLException {
    if (shared == null) {
      shared = new H2Server();
    }
    return shared;
  }

  void addDatabase(String name) throws SQLException {
    execute(name, "create alias pause for 'java.lang.Thread.sleep(long)'");
    databases.add(name);
  }

  /** Each of H2's databases shows only its own sessions. */
  @Override
  public long running(String text) throws SQLException {
    long count = 0;
    for (String database : databases) {
      count += running(database, text);
    }
    return count;
  }

  @Override
  public int port() {
    return server.getPort();
  }

  /** H2's own lock timeout of 2 s is raised, as it would end the wait before any test could. */
  @Override
  public String url(int port, String database) {
    return "jdbc:h2:tcp://127.0.0.1:%d/mem:%s;DB_CLOSE_DELAY=-1;LOCK_TIMEOUT=50000"
        .formatted(port, database);
  }

  @Override
  public String createDatabase(String... statements) throws SQLException {
    execute(DATABASE, statements);
    return DATABASE;
  }

  @Override
  protected String firstDatabase() {
    return DATABASE;
  }

  @Override
  protected String activityQuery() {
    return "select executing_statement from information_schema.sessions";
  }
}
