package io.seawall.it.jdbc;

import static io.seawall.it.jdbc.app.Step.BEGIN;
import static io.seawall.it.jdbc.app.Step.BORROW;
import static io.seawall.it.jdbc.app.Step.EXECUTE;
import static io.seawall.it.jdbc.app.Step.OPEN;

import io.seawall.it.jdbc.Application.Session;
import io.seawall.it.jdbc.app.Pool;
import io.seawall.it.support.DatabaseServer;
import io.seawall.it.support.Eventually;
import io.seawall.it.support.FaultProxy;
import io.seawall.it.support.Postgres;
import io.seawall.it.support.rig.Rig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * What one test has to itself: a proxy, and so a destination with its own breaker and bulkhead, and
 * a table whose row 1 holds a count. The policy is chosen by the name of the database.
 */
final class JdbcRig implements AutoCloseable {
  static final long TIMEOUT_MILLIS = 2000;

  private static final AtomicInteger NUMBERS = new AtomicInteger();
  private static final Set<List<Object>> DATABASES = new HashSet<>();

  /** These two JVMs serve all tests, and end when this one closes their input by ending. */
  private static final Rig<Agent, Application> APPLICATIONS =
      new Rig<>(JdbcRig::launch, JdbcRig::warmUp);

  private enum Agent {
    PRESENT,
    ABSENT
  }

  final Driver driver;
  final DatabaseServer server;
  final FaultProxy proxy;
  final String table = "t" + NUMBERS.incrementAndGet();
  private final String database;
  private final Application application;
  private final Deque<AutoCloseable> toClose = new ArrayDeque<>();

  private JdbcRig(Application application, Driver driver, String database) throws Exception {
    this.application = application;
    this.driver = driver;
    this.database = database;
    server = driver.server();
    create(server, database);
    admin(
        "create table " + table + " (id int primary key, n int)",
        "insert into " + table + " values (1, 0)");
    proxy = new FaultProxy(server.port());
  }

  static JdbcRig under(String policy, Driver driver) throws Exception {
    return new JdbcRig(guarded(), driver, policy);
  }

  static JdbcRig withoutTheAgent(Driver driver) throws Exception {
    return new JdbcRig(APPLICATIONS.application(Agent.ABSENT), driver, "unmatched");
  }

  static JdbcRig in(Application application, String policy, Driver driver) throws Exception {
    return new JdbcRig(application, driver, policy);
  }

  static String policies() throws IOException {
    return Files.readString(Path.of("src/test/resources/policies.yaml"));
  }

  static Application guarded() {
    return APPLICATIONS.application(Agent.PRESENT);
  }

  private static Application launch(Agent agent) throws IOException {
    return agent == Agent.PRESENT ? Application.under(policies()) : Application.alone();
  }

  private static void warmUp(Agent agent, Application application) throws Exception {
    if (agent == Agent.ABSENT) {
      return;
    }
    for (Driver driver : List.of(Driver.PGJDBC_TLS, Driver.MARIADB, Driver.MYSQL, Driver.H2)) {
      try (JdbcRig rig = new JdbcRig(application, driver, "unmatched")) {
        for (Pool pool : Pool.values()) {
          rig.connected(pool).run(EXECUTE, rig.increment());
        }
      }
    }
  }

  private static void create(DatabaseServer server, String database) throws SQLException {
    synchronized (DATABASES) {
      if (!DATABASES.add(List.of(server, database))) {
        return;
      }
      if (server instanceof H2Server h2) {
        h2.addDatabase(database);
      } else {
        server.execute(
            server instanceof Postgres ? "postgres" : "mysql", "create database " + database);
      }
    }
  }

  String url() throws Exception {
    return driver.url(proxy.port(), database);
  }

  Session session() {
    Session session = application.session(table + "-" + NUMBERS.incrementAndGet());
    toClose.push(session);
    return session;
  }

  Session open(Pool pool, String url, String user, String password) throws Exception {
    Session session = session();
    session.run(OPEN, pool, url, user, password);
    return session;
  }

  Session open(Pool pool, String url) throws Exception {
    return open(pool, url, DatabaseServer.USER, DatabaseServer.PASSWORD);
  }

  Session open(Pool pool) throws Exception {
    return open(pool, url());
  }

  /** The arguments of a step that makes the driver's XA data source. */
  Object[] xaSource() throws Exception {
    return new Object[] {
      driver.xaDataSource(), url(), DatabaseServer.USER, DatabaseServer.PASSWORD
    };
  }

  Session connected(Pool pool) throws Exception {
    Session session = open(pool);
    session.run(BORROW);
    return session;
  }

  Session inTransaction(Pool pool) throws Exception {
    Session session = connected(pool);
    session.run(BEGIN);
    return session;
  }

  Session doomedAfterAWrite(Pool pool) throws Exception {
    Session session = inTransaction(pool);
    session.run(EXECUTE, insert(2));
    Expect.timeout(session.attempt(EXECUTE, slowQuery()));
    return session;
  }

  String increment() {
    return "update " + table + " set n = n + 1 where id = 1";
  }

  String insert(int id) {
    return "insert into " + table + " values (" + id + ", 0)";
  }

  String slowQuery() {
    return driver.slowQuery() + " /* " + table + " */";
  }

  int count() throws SQLException {
    return Integer.parseInt(query("select n from " + table + " where id = 1").get(0));
  }

  /** The ids of the rows that the test inserted and the server stored. */
  List<String> inserted() throws SQLException {
    return query("select id from " + table + " where id > 1 order by id");
  }

  List<String> query(String sql) throws SQLException {
    return server.query(database, sql);
  }

  void admin(String... statements) throws SQLException {
    server.execute(database, statements);
  }

  /** Holds row 1 until the result is closed. */
  Connection lockRow() throws SQLException {
    Connection holder = server.connect(database);
    toClose.push(holder);
    holder.setAutoCommit(false);
    try (Statement statement = holder.createStatement()) {
      statement.execute("update " + table + " set n = n where id = 1");
    }
    return holder;
  }

  /** Whether a transaction holds row 1, as one that is open or in doubt would. */
  boolean isLocked() throws SQLException {
    return query("select id from " + table + " where id = 1 for update skip locked").isEmpty();
  }

  /** Waits until the server runs just so many statements that name this test's table. */
  void awaitRunning(int statements) {
    Eventually.holds(
        "the server runs " + statements + " statements",
        () -> server.running(" " + table + " ") == statements);
  }

  /** Waits until the proxy has accepted just so many connections. */
  void awaitAccepted(int connections) {
    Eventually.holds(connections + " connections", () -> proxy.accepted() == connections);
  }

  @Override
  public void close() throws IOException, SQLException {
    proxy.close();
    for (AutoCloseable resource : toClose) {
      if (resource instanceof Session session) {
        session.close();
      } else {
        ((Connection) resource).close();
      }
    }
    application.assertHealthy();
  }
}
