package io.seawall.it.reach.redis;

import static io.seawall.it.reach.redis.Bench.SECRET;
import static io.seawall.it.reach.redis.Bench.TIMEOUT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.seawall.it.reach.Answer;
import io.seawall.it.reach.app.redis.Redis;
import io.seawall.it.reach.redis.Bench.Policy;
import io.seawall.it.reach.redis.Bench.User;
import io.seawall.it.support.Contract;
import io.seawall.it.support.Eventually;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

@Contract
class JedisIT extends RedisContract {
  JedisIT() {
    super(/* isJedis= */ true);
  }

  @ParameterizedTest
  @MethodSource("oneWay")
  void inAnOutageThePoolAndTheCommandShareOneTimeout(Bench bench, String way) throws Exception {
    User user = bench.user(Policy.SLOW, way);
    user.proxy.stall();
    List<CompletableFuture<Answer>> calls = new ArrayList<>();
    for (int i = 0; i < 4; i++) {
      // The last two get the places of the first two, when most of their time is gone.
      Thread.sleep(i == 2 ? TIMEOUT : 0);
      calls.add(user.start("run", "get", user.key));
    }
    for (CompletableFuture<Answer> call : calls) {
      user.assertFailed(call.join(), "seawall: timeout");
      call.join().assertDueAfter(4 * TIMEOUT);
    }
  }

  @ParameterizedTest
  @MethodSource("oneWay")
  void aPoolGetsAConnectionWhoseRoundTripsEachFitInTheTimeout(Bench bench, String way)
      throws Exception {
    assumeFalse(
        bench.subject.jar().matches("jedis-2\\.[57].*"), "it takes no address with a timeout");
    User user = bench.stranger(Policy.SLOW, way);
    try (SeedNode slow = new SeedNode(0)) {
      slow.delayEachReply(2 * TIMEOUT + 100);
      user.proxy.divertNext(slow.port());
      Answer answer =
          user.run(bench.subject.jdk() < 21 ? "borrowWithLogin" : "borrowOnAVirtualThread");
      assertThat(answer.value()).isEqualTo("true");
      assertThat(answer.millis()).isGreaterThan(4 * TIMEOUT);
    }
  }

  @ParameterizedTest
  @MethodSource("oneWay")
  void theFirstCallOverTlsIsEndedAfterItsGrace(Bench bench, String way) {
    assumeFalse(bench.subject.jar().matches("jedis-2\\.[57].*"), "it has no TLS");
    User user = bench.stranger(Policy.TIMED, way);
    user.proxy.acceptSilently();
    user.assertFailed(user.run("pingJedisOverTls"), "seawall: timeout");
  }

  Stream<Arguments> pools() {
    return ways("pool", "connection-pool");
  }

  @ParameterizedTest
  @MethodSource("pools")
  void theWaitForAFullPoolEndsAndOpensNoBreaker(Bench bench, String way) throws Exception {
    assumeFalse(way.equals("connection-pool") && bench.subject.jar().matches("jedis-[23].*"));
    User user = bench.user(Policy.BREAKER, way);
    List<CompletableFuture<Answer>> holders = new ArrayList<>();
    for (String channel : List.of(user.key + "a", user.key + "b")) {
      holders.add(user.start("listen", channel));
      Eventually.patiently("it has subscribed", () -> server.hasSubscriber(channel));
    }
    for (int i = 0; i < 3; i++) {
      Answer answer = user.increment();
      user.assertTimedOut(answer);
      assertThat(answer.text()).contains("(phase: pool, caller: com.example.Task)");
    }
    server.run("PUBLISH " + user.key + "a over", "PUBLISH " + user.key + "b over");
    holders.forEach(holder -> holder.join().value());
    assertThat(user.increment().value()).isEqualTo("1");
  }

  @ParameterizedTest
  @MethodSource("oneWay")
  void aWriteThatIsNotReadIsEnded(Bench bench, String way) {
    User user = bench.user(Policy.TIMED, way);
    user.proxy.stopReading();
    user.assertFailed(user.run("fill", user.key, 8 << 20), "seawall: timeout");
  }

  @ParameterizedTest
  @MethodSource("oneWay")
  void aClusterDoesNotResendWhatTimedOutAndStillSeesADeadNode(Bench bench, String way)
      throws Exception {
    assumeFalse(bench.subject.jar().matches("jedis-2\\.[57].*"), "it does not ask for slots");
    User user = bench.user(Policy.TIMED, way);
    try (SeedNode seed = new SeedNode(user.proxy.port())) {
      Object[] increment = {"cluster", seed.port(), "incr", user.key};
      assertThat(bench.app.run(Redis.class, "run", increment).value()).isEqualTo("1");
      user.proxy.dropReplies();
      user.proxy.acceptSilently();
      Answer answer = bench.app.run(Redis.class, "run", increment);
      answer.failedWith(RuntimeException.class, "seawall: timeout").assertDueAfter(TIMEOUT);
      assertThat(server.count(user.key)).isEqualTo(2);

      // Only a failure that it retries makes it ask for the slots again.
      Answer retried = bench.app.run(Redis.class, "run", increment);
      assertThat(retried.failed()).isTrue();
      assertThat(retried.millis())
          .as("two attempts for %s", retried)
          .isGreaterThan(3 * TIMEOUT / 2);
      user.proxy.heal();
      assertThat(bench.app.run(Redis.class, "run", increment).value()).isEqualTo("3");
    }
  }

  @ParameterizedTest
  @MethodSource("oneConnection")
  void aKeptConnectionLogsInAgainAfterATimeout(Bench bench, String way) throws Exception {
    assumeFalse(bench.subject.jar().startsWith("jedis-2"), "it knows no user names");
    User user = bench.user(Policy.TIMED, way);
    server.run("ACL SETUSER " + user.key + " on >" + SECRET + " +@all");
    user.run("run", "auth", user.key, SECRET).value();
    user.proxy.blackHoleOpenConnections();
    user.assertTimedOut(user.run("run", "aclWhoAmI"));
    assertThat(user.run("run", "aclWhoAmI").value()).isEqualTo(user.key);
  }

  @ParameterizedTest
  @MethodSource("oneConnection")
  void aTcpPolicysTimeoutLeavesAKeptConnectionOnItsDatabase(Bench bench, String way)
      throws Exception {
    User user = bench.user(Policy.SOCKET, way);
    user.run("select", 3).value();
    user.proxy.dropReplies();
    user.assertTimedOut(user.increment());
    assertThat(user.increment().value()).isEqualTo("2");
    assertThat(server.run("SELECT 3", "GET " + user.key)).isEqualTo("2");
  }
}
