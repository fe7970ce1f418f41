package io.seawall.it.reach.redis;

import static io.seawall.it.reach.redis.Bench.SECRET;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.it.reach.Answer;
import io.seawall.it.reach.App;
import io.seawall.it.reach.app.redis.Redis;
import io.seawall.it.support.Contract;
import io.seawall.it.support.Eventually;
import io.seawall.it.support.FaultProxy;
import io.seawall.it.support.RedisServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import shop.Basket;

/**
 * One seeded scenario with no agent, with no policy, in observe mode and under a generous policy.
 */
@Contract
class RedisTwinIT {
  private static final String FILE =
      """
      report: '%s'
      policies:
      - {name: observed, match: {protocol: redis, host: '127.0.0.1:%d'}, mode: observe,
         timeout: 20ms, breaker: {min-calls: 1}, bulkhead: 1, rate-limit: 1/m}
      - {name: generous, match: {protocol: redis, host: '127.0.0.1:%d'},
         timeout: 30s, breaker: on, bulkhead: 100}
      - {name: others, timeout: 20ms}
      """;

  private record Run(List<String> seen, List<String> received) {}

  @ParameterizedTest
  @MethodSource("io.seawall.it.reach.redis.Subject#all")
  void theApplicationAndTheServerSeeNoDifference(Subject subject, @TempDir Path directory)
      throws Exception {
    Path report = directory.resolve("report.yaml");
    try (RedisServer server = new RedisServer();
        FaultProxy unmatched = new FaultProxy(server.port);
        FaultProxy observed = new FaultProxy(server.port);
        FaultProxy generous = new FaultProxy(server.port);
        App bare = new App(subject.jvm(), null);
        App app =
            new App(subject.jvm(), FILE.formatted(report, observed.port(), generous.port()))) {
      app.run(Basket.class, "count", subject.ways().get(0), server.port, "get", SECRET).value();
      Run expected = run(subject, bare, server, unmatched);
      assertThat(expected.received()).hasSizeGreaterThan(60);
      assertThat(expected.seen()).anyMatch(line -> line.contains("WRONGTYPE"));
      for (FaultProxy proxy : List.of(unmatched, observed, generous)) {
        assertThat(run(subject, app, server, proxy)).isEqualTo(expected);
      }
      app.assertHealthy();

      Eventually.patiently(
          "the report has all three",
          () -> Files.exists(report) && Files.readString(report).contains("" + generous.port()));
      assertThat(Files.readString(report))
          .contains("redis://127.0.0.1:" + unmatched.port(), "class: shop.Basket")
          .doesNotContain(SECRET, "tcp://");
    }
  }

  private static Run run(Subject subject, App app, RedisServer server, FaultProxy proxy)
      throws Exception {
    server.run("FLUSHALL", "RPUSH " + SECRET + "list" + " job".repeat(60));
    Random random = new Random(Long.getLong("seed", 14));
    List<String> seen = new ArrayList<>();
    List<String> received =
        server.monitor(
            () -> {
              for (int i = 0; i < 60; i++) {
                Answer answer = step(subject, app, proxy, random, /* slow= */ i % 20 == 19);
                seen.add(answer.types() + answer.text() + answer.interrupted());
              }
              return null;
            });
    return new Run(seen, received);
  }

  private static Answer step(
      Subject subject, App app, FaultProxy proxy, Random random, boolean slow) throws Exception {
    String way = subject.ways().get(random.nextInt(subject.ways().size()));
    String single = subject.isJedis() || random.nextBoolean() ? way : "reactive";
    String key = SECRET + random.nextInt(3);
    int port = proxy.port();
    if (slow) {
      proxy.stall();
    }
    CompletableFuture<Answer> answer =
        switch (random.nextInt(6)) {
          case 0 -> app.start(Redis.class, "run", single, port, "get", key);
          case 1 -> app.start(Redis.class, "run", single, port, "incr", key);
          case 2 -> app.start(Redis.class, "run", single, port, "incr", SECRET + "list");
          case 3 -> app.start(Redis.class, "pop", single, port, SECRET + "list");
          case 4 -> app.start(Redis.class, "transaction", way, port, key, 1 + random.nextInt(5));
          default -> app.start(Redis.class, "pipeline", way, port, key, 1 + random.nextInt(5));
        };
    if (slow) {
      Thread.sleep(100);
      proxy.heal();
    }
    return answer.join();
  }
}
