package io.seawall.it.jdbc;

import static io.seawall.it.jdbc.app.Step.BORROW;
import static io.seawall.it.jdbc.app.Step.EXECUTE;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.it.jdbc.Application.Session;
import io.seawall.it.jdbc.app.Pool;
import io.seawall.it.support.Eventually;
import io.seawall.it.support.http.DeadAddress;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLTimeoutException;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Logins to an address that is dead, alone or as the first of two. No policy has a retry. */
final class AddressesIT {
  private static final String POLICY =
      """
      policies:
        - {name: connect, match: {database: connects}, timeout: {connect: 500ms}}
        - {name: shared, match: {database: shares}, timeout: 10s}
        - {name: each, match: {database: walks}, timeout: {connect: 2s}}
      """;

  private static Application application;

  @BeforeAll
  static void start(@TempDir Path directory) throws IOException {
    String names = "127.0.0.1 localhost\n127.0.0.2 two.test\n127.0.0.1 two.test\n";
    Path hosts = Files.writeString(directory.resolve("hosts"), names);
    application = Application.under(POLICY, "-Djdk.net.hosts.file=" + hosts);
  }

  @AfterAll
  static void stop() {
    application.close();
  }

  @ParameterizedTest
  @CsvSource({
    "PGJDBC, ''",
    "PGJDBC, &loginTimeout=30",
    "MARIADB, ''",
    "MYSQL, ''",
    "H2, ''",
    "ORACLE, ''",
    // Otherwise its own first timeout is as short as the policy's, and stands.
    "SQL_SERVER, ;transparentNetworkIPResolution=false;connectRetryCount=0",
  })
  void connectAloneEndsALogin(Driver driver, String option) throws Exception {
    try (DeadAddress dead = new DeadAddress(0)) {
      String url = driver.url(dead.port(), "connects").replace("127.0.0.1", DeadAddress.HOST);
      Session session = application.open(driver + option, Pool.RAW, url + option);

      isConnectTimeout(session.attempt(BORROW), "connect");
      assertThat(dead.hasWaitingClient()).isFalse();
    }
  }

  @ParameterizedTest
  @CsvSource({
    "PGJDBC, shares, two.test",
    "PGJDBC, walks, two.test",
    "MYSQL, walks, two.test",
    "PGJDBC, shares, '127.0.0.2:PORT,127.0.0.1'",
    "MARIADB, shares, '127.0.0.2:PORT,127.0.0.1'",
    "MYSQL, shares, '127.0.0.2:PORT,127.0.0.1'",
  })
  void oneLoginReachesTheSecondAddressOrHost(Driver driver, String policy, String hosts)
      throws Exception {
    try (JdbcRig rig = JdbcRig.in(application, policy, driver);
        DeadAddress first = new DeadAddress(rig.proxy.port())) {
      String url = rig.url().replace("127.0.0.1", hosts.replace("PORT", "" + rig.proxy.port()));
      Session session = rig.open(Pool.RAW, url);

      session.run(BORROW);
      session.run(EXECUTE, "select 1");
      Eventually.holds("the first connect has stopped", () -> !first.hasWaitingClient());
    }
  }

  @Test
  void pgjdbcStillAsksForTlsAfterAConnectHasTimedOut() throws Exception {
    int sslRequest = 80877103;
    try (ServerSocket second = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        DeadAddress first = new DeadAddress(second.getLocalPort())) {
      FutureTask<Integer> firstMessage =
          new FutureTask<>(
              () -> {
                try (second;
                    Socket login = second.accept()) {
                  return (int) new DataInputStream(login.getInputStream()).readLong();
                }
              });
      new Thread(firstMessage).start();
      String url = "jdbc:postgresql://two.test:" + first.port() + "/connects";
      application.open("tls", Pool.RAW, url).attempt(BORROW);

      assertThat(firstMessage.get(30, SECONDS)).isEqualTo(sslRequest);
    }
  }

  /** The JVM blocks as it opens a hosts file that is a pipe. */
  @Test
  void aBlockedLookUpFreesItsCaller(@TempDir Path directory) throws Exception {
    Path pipe = directory.resolve("hosts");
    assertThat(new ProcessBuilder("mkfifo", pipe.toString()).start().waitFor()).isZero();
    try (Application blocked = Application.under(POLICY, "-Djdk.net.hosts.file=" + pipe)) {
      Session session = blocked.open("blocked", Pool.RAW, "jdbc:postgresql://db.test/connects");

      isConnectTimeout(session.attempt(BORROW), "look-up");
    }
  }

  private static void isConnectTimeout(JdbcOutcome outcome, String phase) {
    assertThat(outcome.threw(SQLTimeoutException.class)).as("%s", outcome).isTrue();
    assertThat(outcome.message())
        .startsWith("seawall: timeout")
        .contains("the connect limit of 500ms ran out (phase: " + phase);
  }
}
