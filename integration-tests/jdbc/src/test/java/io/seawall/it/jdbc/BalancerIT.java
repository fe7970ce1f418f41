package io.seawall.it.jdbc;

import static io.seawall.it.jdbc.app.Step.AS_BILLING;
import static io.seawall.it.jdbc.app.Step.BORROW;
import static io.seawall.it.jdbc.app.Step.EXECUTE;
import static io.seawall.it.jdbc.app.Step.EXPECT;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.it.jdbc.Application.Session;
import io.seawall.it.jdbc.app.Pool;
import io.seawall.it.support.Eventually;
import io.seawall.it.support.FaultProxy;
import io.seawall.it.support.MariaDb;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** MySQL's cancel is a new login, which may reach another server, where its id is a stranger's. */
@Order(1) // Its tests run one by one. Each test needs the servers' next ids for itself.
final class BalancerIT {
  /** It matches no login, as happens to a pool's. */
  private static final String POLICY =
      "policies: [{name: billing, match: {class: io.seawall.it.jdbc.app.Billing}, timeout: 2s}]";

  private static MariaDb own;
  private static MariaDb other;

  @BeforeAll
  static void startServers() throws Exception {
    own = MariaDb.start();
    other = MariaDb.start();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "lib/mariadb-java-client.jar",
        "drivers/mariadb-java-client-3.3.3.jar",
        "drivers/mariadb-java-client-3.0.11.jar",
        "drivers/mariadb-java-client-2.7.12.jar",
        "lib/mysql-connector-j.jar",
        "drivers/mysql-connector-java-8.0.28.jar",
        "drivers/mysql-connector-java-5.1.49.jar"
      })
  @Execution(ExecutionMode.SAME_THREAD)
  void theCancelSparesTheSameIdOnAnotherServer(String driver) throws Exception {
    try (Application application = Application.with(Path.of("target", driver), POLICY);
        FaultProxy balancer = new FaultProxy(own.port());
        Connection stranger = takeTheNextIdOf(own, other)) {
      int port = balancer.port();
      String url =
          driver.contains("mysql")
              ? own.mysqlUrl(port, "mysql") + "&useSSL=false"
              : own.url(port, "mysql");
      Session session = application.open(driver, Pool.RAW, url);
      session.run(BORROW);
      session.run(EXPECT, "select connection_id()", value(stranger, "connection_id()"));
      FutureTask<String> strangers = new FutureTask<>(() -> value(stranger, "sleep(3)"));
      new Thread(strangers).start();
      balancer.divertNext(other.port());

      Expect.timeout(session.attempt(AS_BILLING, EXECUTE, "select sleep(30)"));

      assertThat(strangers.get()).as("a sleep that ran to its end").isEqualTo("0");
      assertThat(Eventually.within(10_000, () -> own.running("sleep(30)") == 0)).isTrue();
    }
  }

  @Test
  @Execution(ExecutionMode.SAME_THREAD)
  void mariaDbsCancelGoesToTheAddressThatTheNameHadAtTheLogin(@TempDir Path folder)
      throws Exception {
    Path hosts = Files.writeString(folder.resolve("hosts"), "127.0.0.1 db.test\n");
    try (Application application =
        Application.with(
            Path.of("target/lib/mariadb-java-client.jar"),
            POLICY,
            "-Djdk.net.hosts.file=" + hosts,
            "-Dsun.net.inetaddr.ttl=0")) {
      String url = own.url(own.port(), "mysql").replace("127.0.0.1", "db.test");
      Session session = application.open("by name", Pool.RAW, url);
      session.run(BORROW);
      Files.writeString(hosts, "");

      Expect.timeout(session.attempt(AS_BILLING, EXECUTE, "select sleep(30)"));

      assertThat(Eventually.within(3000, () -> own.running("sleep(30)") == 0)).isTrue();
    }
  }

  /** A connection to the other server, with the id that the first will give out next. */
  private static Connection takeTheNextIdOf(MariaDb first, MariaDb other) throws SQLException {
    long next = 0;
    while (true) {
      Connection candidate = other.connect("mysql");
      long id = Long.parseLong(value(candidate, "connection_id()"));
      while (next < id) {
        next = 1 + Long.parseLong(first.query("mysql", "select connection_id()").get(0));
      }
      if (next == id) {
        return candidate;
      }
      candidate.close();
    }
  }

  private static String value(Connection connection, String expression) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery("select " + expression)) {
      row.next();
      return row.getString(1);
    }
  }
}
