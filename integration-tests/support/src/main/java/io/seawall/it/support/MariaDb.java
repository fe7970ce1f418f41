package io.seawall.it.support;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;

/** This JVM's MariaDB, which MySQL's driver can use too. */
public final class MariaDb extends DatabaseServer {
  private static MariaDb shared;

  private final int port;

  private MariaDb(Path installer, Path server) throws IOException, InterruptedException {
    ServerHome home = new ServerHome("mariadb");
    String data = "--datadir=" + home.resolve("data");
    String smallLog = "--innodb-log-file-size=32M";
    // A server that starts deletes all temporary tables in this directory, another server's too.
    String temporary = "--tmpdir=" + home.resolve(".");
    home.run(installer.toString(), "--no-defaults", data, temporary, smallLog, "--skip-test-db");
    Files.writeString(
        home.resolve("init.sql"),
        "grant all on *.* to '%s'@'127.0.0.1' identified by '%s' with grant option;\n"
            .formatted(USER, PASSWORD));
    port = Ports.free();
    home.serve(
        "KILL",
        server.toString(),
        "--no-defaults",
        data,
        temporary,
        smallLog,
        "--init-file=" + home.resolve("init.sql"),
        "--socket=" + home.resolve("socket"),
        "--bind-address=127.0.0.1",
        "--port=" + port,
        "--skip-name-resolve",
        "--max-connections=400",
        "--max-allowed-packet=128M",
        "--innodb-flush-log-at-trx-commit=0");
    awaitLogin(home);
  }

  /** Starts the server on first use, or skips the test where it is not installed. */
  public static synchronized MariaDb shared() throws IOException, InterruptedException {
    if (shared == null) {
      shared = start();
    }
    return shared;
  }

  /** A server that no other test uses. */
  public static MariaDb start() throws IOException, InterruptedException {
    Optional<Path> installer = ServerHome.find("mariadb-install-db", Stream.empty());
    Optional<Path> server = ServerHome.find("mariadbd", Stream.of(Path.of("/usr/sbin")));
    Prerequisites.require(
        installer.isPresent() && server.isPresent(), "MariaDB", "apt-get install mariadb-server");
    return new MariaDb(installer.get(), server.get());
  }

  @Override
  public int port() {
    return port;
  }

  @Override
  public String url(int port, String database) {
    return "jdbc:mariadb://127.0.0.1:" + port + "/" + database;
  }

  public String mysqlUrl(int port, String database) {
    return "jdbc:mysql://127.0.0.1:" + port + "/" + database + "?sslMode=DISABLED";
  }

  @Override
  protected String firstDatabase() {
    return "mysql";
  }

  @Override
  protected String activityQuery() {
    return "select info from information_schema.processlist where id <> connection_id()";
  }
}
