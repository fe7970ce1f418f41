package io.seawall.it.support;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;

/** This JVM's PostgreSQL. It offers TLS with a self-signed certificate, and does not demand it. */
public final class Postgres extends DatabaseServer {
  private static Postgres shared;

  private final ServerHome home = new ServerHome("postgres");
  private final int port;

  private Postgres(Path initdb) throws IOException, InterruptedException {
    Files.writeString(home.resolve("password"), PASSWORD);
    home.run(
        initdb.toString(),
        "--pgdata=data",
        "--username=" + USER,
        "--pwfile=password",
        "--auth=password",
        "--encoding=UTF8",
        "--no-locale",
        "--no-sync");
    home.run(
        ("openssl req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=localhost"
                + " -keyout data/server.key -out data/server.crt")
            .split(" ", -1));
    port = Ports.free();
    home.serve(
        "QUIT",
        initdb.resolveSibling("postgres").toString(),
        "-Ddata",
        "--port=" + port,
        "--listen_addresses=127.0.0.1",
        "--unix_socket_directories=",
        "--ssl=on",
        "--max_connections=400",
        "--max_prepared_transactions=100",
        // A session that sets synchronous_commit waits for a standby that never comes.
        "--synchronous_standby_names=absent",
        "--synchronous_commit=local",
        "--fsync=off");
    awaitLogin(home);
  }

  /** Starts the server on first use, or skips the test where it is not installed. */
  public static synchronized Postgres shared() throws IOException, InterruptedException {
    if (shared == null) {
      Optional<Path> initdb = ServerHome.find("initdb", debianDirectories());
      Prerequisites.require(initdb.isPresent(), "PostgreSQL", "apt-get install postgresql");
      shared = new Postgres(initdb.get().toRealPath());
    }
    return shared;
  }

  private static Stream<Path> debianDirectories() {
    return Stream.ofNullable(new File("/usr/lib/postgresql").listFiles())
        .flatMap(Stream::of)
        .sorted(Comparator.reverseOrder())
        .map(version -> version.toPath().resolve("bin"));
  }

  @Override
  public int port() {
    return port;
  }

  @Override
  public String url(int port, String database) {
    return "jdbc:postgresql://127.0.0.1:" + port + "/" + database + "?sslmode=disable";
  }

  public String tlsUrl(int port, String database) {
    return "jdbc:postgresql://127.0.0.1:" + port + "/" + database + "?sslmode=require";
  }

  @Override
  protected String firstDatabase() {
    return "postgres";
  }

  @Override
  protected String activityQuery() {
    return "select query from pg_stat_activity where state = 'active' and pid <> pg_backend_pid()";
  }
}
