package io.seawall.it.reach.tcp;

import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.it.reach.Answer;
import io.seawall.it.reach.App;
import io.seawall.it.reach.app.redis.Redis;
import io.seawall.it.reach.app.tcp.Lines;
import io.seawall.it.reach.app.tcp.Neighbours;
import io.seawall.it.support.Contract;
import io.seawall.it.support.DatabaseServer;
import io.seawall.it.support.Eventually;
import io.seawall.it.support.FaultProxy;
import io.seawall.it.support.Jvm;
import io.seawall.it.support.Postgres;
import io.seawall.it.support.RedisServer;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A hasty {@code tcp} policy, first in the file, beside clients that have their own. */
@Contract
class NeighboursIT {
  private static final String HASTY =
      "timeout: 100ms, breaker: {consecutive-failures: 1, open: 1h}";
  private static final String SLEEP = "select pg_sleep(20)";

  @TempDir Path folder;

  @ParameterizedTest
  @MethodSource(App.JDKS)
  void theirCallsAreCutAndCountedOnlyByTheirOwnPolicy(int jdk) throws Exception {
    Path report = folder.resolve("report.yaml");
    Postgres postgres = Postgres.shared();
    try (RedisServer redis = new RedisServer();
        FaultProxy database = new FaultProxy(postgres.port());
        FaultProxy web = FaultProxy.silentServer();
        FaultProxy grpc = FaultProxy.silentServer();
        FaultProxy jedis = new FaultProxy(redis.port);
        FaultProxy lettuce = new FaultProxy(redis.port);
        FaultProxy plain = FaultProxy.silentServer();
        App app =
            new App(
                jvm(jdk),
                "report: %s\n".formatted(report)
                    + Tcp.file(
                        "{name: ports, match: {protocol: tcp, host: %s}, %s}"
                            .formatted(hosts(database, web, grpc, jedis, lettuce, plain), HASTY),
                        "{name: sockets, match: {protocol: tcp}, %s}".formatted(HASTY),
                        "{name: queries, match: {protocol: jdbc}, timeout: {attempt: 3s, connect: 30s}}",
                        "{name: warm, match: {protocol: redis, host: '127.0.0.1:%d'}, timeout: 50s}"
                            .formatted(redis.port),
                        "{name: own, match: {protocol: [http, grpc, redis]}, timeout: 1500ms}"))) {
      String url = postgres.url(database.port(), postgres.createDatabase());
      for (FaultProxy server : List.of(jedis, lettuce)) {
        String way = server == jedis ? "pool" : "sync";
        app.run(Redis.class, "run", way, redis.port, "get", "a").value();
        app.run(Redis.class, "run", way, server.port(), "get", "a").value();
        server.dropReplies();
      }
      List<CompletableFuture<Answer>> hung =
          List.of(
              app.start(Lines.class, "fetch", "http://127.0.0.1:" + web.port()),
              app.start(Neighbours.class, "grpc", grpc.port()),
              app.start(Redis.class, "run", "pool", jedis.port(), "get", "a"),
              app.start(Redis.class, "run", "sync", lettuce.port(), "get", "a"));
      for (CompletableFuture<Answer> call : hung) {
        call.join().failedWith(Exception.class, "policy 'own'");
      }
      CompletableFuture<Answer> byDriver = query(app, url, 1);
      query(app, url, 0).join().failedWith(SQLTimeoutException.class, "policy 'queries'");
      byDriver.join().failedWith(SQLException.class, "user request");
      assertThat(database.accepted()).as("two logins and two cancels").isEqualTo(4);
      app.run(Lines.class, "openAndRead", 1, "PLAIN", "127.0.0.1:" + plain.port())
          .failedWith(Exception.class, "policy 'ports'");
      app.assertHealthy();
      assertThat(app.start(Lines.class, "exit")).isNotNull();

      String ours = "tcp://127.0.0.1:" + plain.port();
      String text =
          Eventually.gets(
              "the last report",
              () -> Files.exists(report) ? Files.readString(report) : "",
              written -> written.contains("destination: " + ours));
      List<String> entries = List.of(text.split("- destination: ", -1));
      assertThat(entries).filteredOn(entry -> entry.startsWith("tcp://")).hasSize(1);
      assertThat(entries).filteredOn(entry -> entry.contains("timeouts: 1\n")).as(text).hasSize(6);
    }
  }

  private static CompletableFuture<Answer> query(App app, String url, int ownSeconds) {
    return app.start(
        Neighbours.class,
        "query",
        url,
        DatabaseServer.USER,
        DatabaseServer.PASSWORD,
        SLEEP,
        ownSeconds);
  }

  private static List<String> hosts(FaultProxy... servers) {
    return Stream.of(servers).map(server -> "'127.0.0.1:" + server.port() + "'").toList();
  }

  /** With all of this module's libraries. */
  private static Jvm jvm(int jdk) {
    return App.jvm(jdk)
        .withJars(
            Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
                .filter(entry -> entry.endsWith(".jar") && !entry.contains("seawall"))
                .map(Path::of)
                .toArray(Path[]::new));
  }
}
