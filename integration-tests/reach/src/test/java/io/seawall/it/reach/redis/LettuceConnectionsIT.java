package io.seawall.it.reach.redis;

import static io.seawall.it.reach.redis.Bench.TIMEOUT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.seawall.it.reach.Answer;
import io.seawall.it.reach.App;
import io.seawall.it.reach.app.redis.LettuceClients;
import io.seawall.it.reach.app.redis.Redis;
import io.seawall.it.support.Eventually;
import io.seawall.it.support.FaultProxy;
import io.seawall.it.support.RedisServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Clusters, connects and reconnects. */
class LettuceConnectionsIT {
  static Stream<Subject> subjects() {
    return Subject.all().filter(subject -> !subject.isJedis());
  }

  @ParameterizedTest(allowZeroInvocations = true)
  @MethodSource("subjects")
  void aClusterNeitherLosesPartOfACommandNorRunsOneTwice(Subject subject) throws Exception {
    assumeFalse(subject.jar().contains("5.0"), "it cannot join a cluster of Redis 7");
    try (RedisServer node = RedisServer.clusterOfOne();
        FaultProxy proxy = new FaultProxy(node.port);
        App app = start(subject, "timeout: 2s, bulkhead: 2")) {
      node.run("CONFIG SET cluster-announce-port " + proxy.port());
      Eventually.patiently("it is up", () -> node.run("GET counter").equals("null"));
      app.run(LettuceClients.class, "connectToCluster", proxy.port()).value();
      app.run(LettuceClients.class, "get", "counter").value();

      assertThat(app.run(LettuceClients.class, "setMany", 200).value()).isEqualTo("OK");
      assertThat(node.run("DBSIZE")).isEqualTo(":200");

      proxy.dropReplies();
      assertThat(app.run(LettuceClients.class, "incrementAndCancel", "counter").value())
          .isEqualTo("true");
      Eventually.patiently(
          "the connection is replaced",
          () -> app.run(LettuceClients.class, "get", "counter").succeeded());
      assertThat(node.count("counter")).isEqualTo(1);
      app.assertHealthy();
    }
  }

  @ParameterizedTest(allowZeroInvocations = true)
  @MethodSource("subjects")
  void aClusterLeavesANodeWhoseReconnectsTimeOut(Subject subject) throws Exception {
    assumeFalse(subject.jar().contains("core-5"), "with no handshake, its reconnects succeed");
    try (RedisServer node = RedisServer.clusterOfOne();
        FaultProxy proxy = new FaultProxy(node.port);
        App app = start(subject, "timeout: 1s")) {
      node.run("CONFIG SET cluster-announce-port " + proxy.port());
      Eventually.patiently("it is up", () -> node.run("GET counter").equals("null"));
      Eventually.patiently(
          "it is warm",
          () ->
              app.run(LettuceClients.class, "connectToClusterAdaptively", node.port).succeeded()
                  && app.run(LettuceClients.class, "get", "counter").succeeded());
      proxy.blackHole();
      node.run("CONFIG SET cluster-announce-port 0");
      assertThat(app.run(LettuceClients.class, "get", "counter").failed()).isTrue();
      Eventually.patiently(
          "it has found the new address",
          () -> app.run(LettuceClients.class, "get", "counter").succeeded());
      app.assertHealthy();
    }
  }

  @ParameterizedTest(allowZeroInvocations = true)
  @MethodSource("subjects")
  void connectsTimeOutAndDoNotLengthenLettucesPauses(Subject subject) throws Exception {
    try (RedisServer server = new RedisServer();
        FaultProxy proxy = new FaultProxy(server.port);
        ServerSocket full = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        Socket first = new Socket(full.getInetAddress(), full.getLocalPort());
        Socket second = new Socket(full.getInetAddress(), full.getLocalPort());
        App app = start(subject, "timeout: " + TIMEOUT + "ms")) {
      Eventually.patiently(
          "it is warm", () -> app.run(Redis.class, "connect", "sync", server.port).succeeded());

      // With its backlog full, Linux ignores a connect.
      assertThat(first.isConnected() && second.isConnected()).isTrue();
      Answer answer = app.run(Redis.class, "connect", "sync", full.getLocalPort());
      answer.failedWith(RuntimeException.class, "seawall: timeout").assertDueAfter(TIMEOUT);

      app.run(LettuceClients.class, "connectWithSteepBackoff", proxy.port()).value();
      proxy.blackHole();
      // Lettuce 5 has no handshake, so only its commands find a connection silent.
      int attempts = subject.jar().contains("core-5") ? 2 : 5;
      Eventually.patiently(
          "it keeps trying",
          () -> app.run(LettuceClients.class, "ping").failed() && proxy.accepted() >= attempts);
      proxy.heal();
      Eventually.patiently(
          "it works again", () -> app.run(LettuceClients.class, "ping").succeeded());
      app.assertHealthy();
    }
  }

  private static App start(Subject subject, String settings) throws IOException {
    return new App(
        subject.jvm(), "policies: [{name: cache, match: {protocol: redis}, " + settings + "}]");
  }
}
