package io.seawall.it.reach.redis;

import static io.seawall.it.reach.redis.Bench.TIMEOUT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.seawall.it.reach.Answer;
import io.seawall.it.reach.app.redis.Redis;
import io.seawall.it.reach.redis.Bench.Policy;
import io.seawall.it.reach.redis.Bench.User;
import io.seawall.it.support.Contract;
import io.seawall.it.support.Eventually;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

@Contract
class LettuceIT extends RedisContract {
  LettuceIT() {
    super(/* isJedis= */ false);
  }

  Stream<Arguments> async() {
    return ways("async");
  }

  @ParameterizedTest
  @MethodSource("oneWay")
  void theFirstConnectionToASilentServerFreesItsCaller(Bench bench, String way) {
    User user = bench.stranger(Policy.TIMED, way);
    user.proxy.acceptSilently();
    user.assertTimedOut(user.run("connectAndSelect"));
  }

  @ParameterizedTest
  @MethodSource("async")
  void aHealthCheckIsTimedAndKeepsNoSilentConnection(Bench bench, String way) {
    User user = bench.user(Policy.TIMED, way);
    user.proxy.blackHoleOpenConnections();
    user.assertTimedOut(user.run("run", "info"));
    Eventually.patiently("it works again", () -> user.run("run", "info").succeeded());
  }

  @ParameterizedTest
  @MethodSource("oneWay")
  void aSelectThatTimesOutLeavesTheConnectionOnItsDatabase(Bench bench, String way)
      throws Exception {
    User user = bench.user(Policy.TIMED, way);
    user.run("select", 3).value();
    user.proxy.stall();
    user.assertTimedOut(user.run("select", 4));
    user.proxy.heal();
    Eventually.patiently("it works again", () -> user.run("run", "ping").succeeded());
    user.increment().value();
    assertThat(server.run("SELECT 3", "GET " + user.key)).isEqualTo("1");
  }

  @ParameterizedTest
  @MethodSource("async")
  void commandsBehindABlockingOneNeitherCloseItsConnectionNorOpenTheBreaker(Bench bench, String way)
      throws Exception {
    User user = bench.user(Policy.BREAKER, way);
    user.proxy.stall();
    CompletableFuture<Answer> job = user.start("pop", user.key + "list");
    Eventually.patiently("it is out", user.proxy::holdsARequest);
    user.proxy.heal();
    for (int i = 0; i < 4; i++) {
      user.assertTimedOut(user.run("run", "get", user.key));
    }
    server.run("RPUSH " + user.key + "list job");
    assertThat(job.join().value()).contains("job");
    assertThat(user.increment().value()).isEqualTo("1");
    assertThat(user.proxy.accepted()).isEqualTo(1);
  }

  @ParameterizedTest
  @MethodSource("oneWay")
  void oneRequestsDeadlineFailsNoOtherCallersCommand(Bench bench, String way) throws Exception {
    User user = bench.user(Policy.PATIENT, way);
    user.proxy.stall();
    CompletableFuture<Answer> patient = user.start("run", "incr", user.key);
    user.assertFailed(user.run("serve", "get", user.key), "deadline");
    // Twice as long as a connection may stay silent after the policy's own timeout.
    Thread.sleep(2000);
    user.proxy.heal();
    assertThat(patient.join().value()).isEqualTo("1");
  }

  @ParameterizedTest
  @MethodSource("async")
  void commandsThatWaitForPermitsKeepTheirOrder(Bench bench, String way) {
    User user = bench.user(Policy.QUEUED, way);
    assertThat(user.run("burst", user.key, 500).value()).isEqualTo(upTo(500));
  }

  @ParameterizedTest
  @MethodSource("async")
  void noClockRunsBeforeAFlush(Bench bench, String way) {
    User user = bench.user(Policy.TIMED, way);
    assertThat(user.run("linger", user.key, 2 * TIMEOUT).value()).isEqualTo("1");
  }

  @ParameterizedTest
  @MethodSource("async")
  void aSlowSubscriberGetsAllOfALongReply(Bench bench, String way) throws Exception {
    assumeFalse(bench.subject.jar().contains("5.0"), "it never resumes, also with no agent");
    User user = bench.user(Policy.TIMED, way);
    server.run(
        "EVAL \"for i=1,2000 do redis.call('RPUSH',KEYS[1],string.rep('x',1000)) end return 1\" 1 "
            + user.key);
    bench.app.run(Redis.class, "dawdle", way, server.port, user.key, 200).value();
    assertThat(user.run("dawdle", user.key, 3 * TIMEOUT).value()).isEqualTo("2000");
    assertThat(user.proxy.accepted()).isEqualTo(1);
  }

  @ParameterizedTest
  @MethodSource("async")
  void aStreamReadThatBlocksIsNotTimed(Bench bench, String way) {
    assumeFalse(bench.subject.jar().contains("5.0"), "it has no streams");
    User user = bench.user(Policy.TIMED, way);
    assertThat(user.run("awaitEntry", user.key, 2 * TIMEOUT).value()).isEqualTo("[]");
  }
}
