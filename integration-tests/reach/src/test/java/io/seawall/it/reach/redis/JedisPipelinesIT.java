package io.seawall.it.reach.redis;

import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.it.reach.App;
import io.seawall.it.reach.app.redis.JedisPipelines;
import io.seawall.it.support.Eventually;
import io.seawall.it.support.FaultProxy;
import io.seawall.it.support.Jdk;
import io.seawall.it.support.RedisServer;
import java.io.IOException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Pipelines that take their connections themselves. */
class JedisPipelinesIT {
  /** Less than Jedis's own. */
  private static final String TIMEOUT = "timeout: 1s";

  @ParameterizedTest
  @ValueSource(strings = {"jedis-4.4.8", "jedis-8.0.2"})
  void aClustersPipelineDoesNotHideItsTimeout(String jar) throws Exception {
    try (RedisServer server = new RedisServer();
        FaultProxy proxy = new FaultProxy(server.port);
        SeedNode seed = new SeedNode(proxy.port());
        App app = start(jar, TIMEOUT)) {
      connect(app, "JedisCluster", seed.port());
      app.run(JedisPipelines.class, "increment").value();
      proxy.blackHoleOpenConnections();
      app.run(JedisPipelines.class, "increment")
          .failedWith(RuntimeException.class, "seawall: timeout");
      app.run(JedisPipelines.class, "increment").value();
      assertThat(server.count("counter")).isEqualTo(2);
      app.assertHealthy();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"jedis-4.4.8", "jedis-5.2.0"})
  void aPipelineThatTimesOutGivesItsConnectionBack(String jar) throws Exception {
    try (RedisServer server = new RedisServer();
        FaultProxy proxy = new FaultProxy(server.port);
        App app = start(jar, TIMEOUT)) {
      connect(app, "JedisPooled", proxy.port());
      proxy.blackHoleOpenConnections();
      app.run(JedisPipelines.class, "increment")
          .failedWith(RuntimeException.class, "seawall: timeout");
      assertThat(app.run(JedisPipelines.class, "lent").value()).isEqualTo("0");
      app.assertHealthy();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"jedis-2.9.0", "jedis-3.10.0"})
  void noShardOfAPipelineIsRejected(String jar) throws Exception {
    try (RedisServer server = new RedisServer();
        FaultProxy other = new FaultProxy(server.port);
        App app = start(jar, "rate-limit: 1/m")) {
      for (int i = 0; i < 3; i++) {
        assertThat(app.run(JedisPipelines.class, "readShards", server.port, other.port()).value())
            .isEqualTo("100");
      }
      app.assertHealthy();
    }
  }

  private static void connect(App app, String client, int port) {
    Eventually.patiently(
        "it is warm", () -> app.run(JedisPipelines.class, "connect", client, port).succeeded());
  }

  private static App start(String jar, String settings) throws IOException {
    return new App(
        new Subject(jar, Jdk.current().version()).jvm(),
        "policies: [{name: cache, match: {protocol: redis}, " + settings + "}]");
  }
}
