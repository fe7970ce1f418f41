package io.seawall.it.reach.redis;

import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.it.reach.Answer;
import io.seawall.it.reach.App;
import io.seawall.it.reach.app.redis.SpringData;
import io.seawall.it.support.Contract;
import io.seawall.it.support.FaultProxy;
import io.seawall.it.support.Jdk;
import io.seawall.it.support.Jvm;
import io.seawall.it.support.RedisServer;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Contract
class SpringDataRedisIT {
  private static final int TIMEOUT = 1500;

  @ParameterizedTest
  @CsvSource({
    "Jedis, jedis-3.10.0, org.springframework.data.redis.RedisConnectionFailureException",
    "Lettuce, lettuce-core-6.1.10.RELEASE, org.springframework.dao.QueryTimeoutException"
  })
  void aTemplateGetsSpringsExceptionAndItsPipelineIsOneCall(String client, String jar, String type)
      throws Exception {
    Jvm jvm =
        new Subject(jar, Jdk.current().version()).jvm().withJarsIn(Subject.JARS.resolve("spring"));
    try (RedisServer server = new RedisServer();
        FaultProxy proxy = new FaultProxy(server.port);
        FaultProxy late = new FaultProxy(server.port);
        App app =
            new App(
                jvm,
                """
                policies:
                - {name: cache, match: {protocol: redis, host: '127.0.0.1:%d'}, timeout: %dms,
                   bulkhead: 1}
                - {name: late, match: {protocol: redis, host: '127.0.0.1:%d'}, timeout: %dms}
                - {name: warm, match: {protocol: redis}, timeout: 50s}
                """
                    .formatted(proxy.port(), TIMEOUT, late.port(), TIMEOUT))) {
      int port = proxy.port();
      app.run(SpringData.class, "pipeline", client, server.port, "warm", 1).value();
      assertThat(app.run(SpringData.class, "pipeline", client, port, "a", 2000).value())
          .isEqualTo("2000");
      assertThat(app.run(SpringData.class, "increment", client, port, "a").value())
          .isEqualTo("2001");

      proxy.stall();
      Answer answer = app.run(SpringData.class, "increment", client, port, "a");
      answer.failedWith(RuntimeException.class, "seawall: timeout").assertDueAfter(TIMEOUT);
      assertThat(answer.types()).contains(type);
      proxy.heal();
      assertThat(app.run(SpringData.class, "increment", client, port, "b").value()).isEqualTo("1");

      // Spring connects on the first caller's thread, and the others may wait for its lock.
      late.acceptSilently();
      List<CompletableFuture<Answer>> firstCalls =
          Stream.generate(() -> app.start(SpringData.class, "increment", client, late.port(), "c"))
              .limit(6)
              .toList();
      for (CompletableFuture<Answer> call : firstCalls) {
        call.join().failedWith(RuntimeException.class, "seawall: timeout");
        // A new client has threads to start.
        call.join().assertEndedBetween(0, 2 * TIMEOUT);
      }
      late.heal();
      assertThat(app.run(SpringData.class, "increment", client, late.port(), "c").value())
          .isEqualTo("1");
      app.assertHealthy();
    }
  }
}
