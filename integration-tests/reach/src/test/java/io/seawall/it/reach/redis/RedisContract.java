package io.seawall.it.reach.redis;

import static io.seawall.it.reach.redis.Bench.SECRET;
import static io.seawall.it.reach.redis.Bench.TIMEOUT;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.seawall.it.reach.Answer;
import io.seawall.it.reach.redis.Bench.Policy;
import io.seawall.it.reach.redis.Bench.User;
import io.seawall.it.support.Eventually;
import io.seawall.it.support.RedisServer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** What holds for both clients. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Execution(ExecutionMode.CONCURRENT)
abstract class RedisContract {
  RedisServer server;
  private final List<Bench> benches = new ArrayList<>();
  private final boolean isJedis;

  RedisContract(boolean isJedis) {
    this.isJedis = isJedis;
  }

  @BeforeAll
  void start() throws IOException {
    List<Subject> subjects = Subject.all().filter(subject -> subject.isJedis() == isJedis).toList();
    assumeFalse(subjects.isEmpty());
    server = new RedisServer();
    for (Subject subject : subjects) {
      benches.add(new Bench(subject, server));
    }
  }

  @AfterAll
  void stop() {
    try {
      Assertions.assertAll(benches.stream().map(bench -> bench::close));
    } finally {
      if (server != null) {
        server.close();
      }
    }
  }

  Stream<Arguments> everyWay() {
    return isJedis ? ways("pool", "kept") : ways("sync", "async", "reactive");
  }

  Stream<Arguments> mainWays() {
    return isJedis ? ways("pool") : ways("sync", "async");
  }

  Stream<Arguments> oneWay() {
    return ways(isJedis ? "pool" : "sync");
  }

  Stream<Arguments> oneConnection() {
    return ways(isJedis ? "kept" : "sync");
  }

  @ParameterizedTest
  @MethodSource("oneWay")
  void aBlockingCommandAndASubscriptionOutliveTenTimeouts(Bench bench, String way)
      throws Exception {
    User user = bench.user(Policy.BREAKER, way);
    CompletableFuture<Answer> message = user.start("listen", user.key);
    Eventually.patiently("it has subscribed", () -> server.hasSubscriber(user.key));
    CompletableFuture<Answer> job = user.start("pop", user.key);
    Thread.sleep(10 * TIMEOUT);
    server.run("PUBLISH " + user.key + " news", "RPUSH " + user.key + " job");
    assertThat(message.join().value()).isEqualTo("news");
    assertThat(job.join().value()).contains("job");
    assertThat(user.proxy.accepted()).isEqualTo(2);

    // Both connections are timed again.
    user.proxy.stall();
    List<CompletableFuture<Answer>> calls =
        List.of(user.start("run", "get", SECRET), user.start("run", "get", SECRET));
    calls.forEach(call -> user.assertTimedOut(call.join()));
    assertThat(calls.get(0).join().text()).contains("(phase: answer, caller: com.example.Task)");
  }

  @ParameterizedTest
  @MethodSource("mainWays")
  void aCounterUnderSeededFaultsNeverExceedsTheIncrementsSent(Bench bench, String way)
      throws Exception {
    User user = bench.user(Policy.TIMED, way);
    Random random = new Random(Long.getLong("seed", 14));
    List<Runnable> faults =
        List.of(user.proxy::dropReplies, user.proxy::stall, user.proxy::blackHoleOpenConnections);
    List<Answer> answers = new ArrayList<>();
    int first = random.nextInt(faults.size());
    for (int round = 0; round < faults.size(); round++) {
      List<CompletableFuture<Answer>> calls = new ArrayList<>();
      int faultAt = random.nextInt(4);
      // For long enough that the connection is replaced with commands in flight.
      for (int i = 0; i < 24; i++) {
        if (i == faultAt) {
          faults.get((first + round) % faults.size()).run();
        }
        calls.add(user.start("run", "incr", user.key + "-" + round + "-" + i));
        Thread.sleep(50 + random.nextInt(100));
      }
      calls.forEach(call -> answers.add(call.join()));
      user.proxy.heal();
      Eventually.patiently("it works again", () -> user.run("run", "ping").succeeded());
    }
    assertThat(answers).anyMatch(Answer::failed).anyMatch(Answer::succeeded);
    for (int i = 0; i < answers.size(); i++) {
      Answer answer = answers.get(i);
      assertThat(server.count(user.key + "-" + i / 24 + "-" + i % 24))
          .as("after %s", answer)
          .isBetween(answer.succeeded() ? 1L : 0L, 1L);
    }
  }

  @ParameterizedTest
  @MethodSource("everyWay")
  void aHangFreesTheCallerAndTheNextCallGetsItsOwnAnswer(Bench bench, String way) throws Exception {
    User user = bench.user(Policy.TIMED, way);
    server.run("SET " + user.key + "a late", "SET " + user.key + "b own");
    user.proxy.stall();
    user.assertTimedOut(user.run("run", "get", user.key + "a"));
    user.proxy.heal();
    assertThat(user.run("run", "get", user.key + "b").value()).isEqualTo("own");
  }

  @ParameterizedTest
  @MethodSource("oneWay")
  void aBlackHoleFreesEachOfManyCallers(Bench bench, String way) {
    User user = bench.user(Policy.TIMED, way);
    user.proxy.blackHole();
    Stream.generate(() -> user.start("run", "get", user.key)).limit(5).toList().stream()
        .map(CompletableFuture::join)
        .toList()
        .forEach(
            answer -> {
              user.assertFailed(answer, "seawall: timeout");
              answer.assertDueAfter(TIMEOUT);
            });
    user.proxy.heal();
    Eventually.patiently("it works again", () -> user.increment().succeeded());
  }

  @ParameterizedTest
  @MethodSource("oneConnection")
  void aSilentConnectionIsReplacedByOneToTheSameDatabase(Bench bench, String way) throws Exception {
    User user = bench.user(Policy.TIMED, way);
    user.run("select", 3).value();
    user.proxy.dropReplies();
    user.assertTimedOut(user.increment());
    Eventually.patiently("the silent one is closed", () -> user.proxy.openAmongFirst(1) == 0);
    Eventually.patiently("it works again", () -> user.run("run", "ping").succeeded());
    assertThat(user.increment().value()).isEqualTo("2");
    assertThat(server.run("SELECT 3", "GET " + user.key)).isEqualTo("2");
  }

  @ParameterizedTest
  @MethodSource("oneConnection")
  void aTransactionWhoseWatchWentWithTheConnectionIsNotCommitted(Bench bench, String way)
      throws Exception {
    User user = bench.user(Policy.TIMED, way);
    user.run("watch", user.key).value();
    user.proxy.blackHoleOpenConnections();
    user.assertTimedOut(user.run("run", "get", user.key));
    server.run("SET " + user.key + " 10");
    Eventually.patiently("it works again", () -> user.run("run", "ping").succeeded());
    user.assertFailed(user.run("transaction", user.key, 2), "WATCH was lost");
    assertThat(server.count(user.key)).isEqualTo(10);
  }

  @ParameterizedTest
  @MethodSource("mainWays")
  void aTransactionOrAPipelineThatHangsFreesItsCallerAndLeavesNothingBehind(Bench bench, String way)
      throws Exception {
    for (String job : List.of("transaction", "pipeline")) {
      User user = bench.user(Policy.TIMED, way);
      user.proxy.stall();
      user.assertTimedOut(user.run(job, user.key, 3));
      user.proxy.heal();
      Eventually.patiently("it works again", () -> user.run("run", "ping").succeeded());
      assertThat(user.run("run", "incr", user.key + "b").value()).isEqualTo("1");
      assertThat(user.run(job, user.key + "b", 2).value()).isEqualTo("[2, 3]");
      assertThat(server.count(user.key)).isIn(0L, 3L);
    }
  }

  @ParameterizedTest
  @MethodSource("mainWays")
  void nothingIsRejectedInsideATransactionOrAPipeline(Bench bench, String way) {
    for (String job : List.of("transaction", "pipeline")) {
      User user = bench.user(Policy.ONE_A_MINUTE, way);
      assertThat(user.run(job, user.key, 200).value()).isEqualTo(upTo(200));
      user.increment();
      user.assertFailed(user.increment(), "seawall: rate limit");
    }
  }

  @ParameterizedTest
  @MethodSource("oneWay")
  void timeoutsOpenTheBreakerAndErrorRepliesDoNot(Bench bench, String way) throws Exception {
    User user = bench.user(Policy.BREAKER, way);
    server.run("RPUSH " + user.key + "list a");
    for (int i = 0; i < 3; i++) {
      user.run("run", "incr", user.key + "list").failedWith(RuntimeException.class, "WRONGTYPE");
    }
    assertThat(user.increment().value()).isEqualTo("1");
    user.proxy.stall();
    Eventually.patiently(
        "the breaker opens", () -> user.run("run", "get", user.key).text().contains("breaker"));
    user.proxy.heal();
    user.assertFailed(user.increment(), "seawall: breaker");
    assertThat(server.count(user.key)).isEqualTo(1);
  }

  @ParameterizedTest
  @MethodSource("oneWay")
  void aFullBulkheadRejectsACommandUnsent(Bench bench, String way) {
    User user = bench.user(Policy.ONE_AT_A_TIME, way);
    // So that the pool has a second connection ready.
    CompletableFuture<Answer> other = user.start("listen", user.key);
    Eventually.patiently("it has subscribed", () -> server.hasSubscriber(user.key));
    user.run("run", "publish", user.key, "over").value();
    other.join().value();

    user.proxy.stall();
    CompletableFuture<Answer> first = user.start("run", "incr", user.key);
    Eventually.patiently("the first is out", user.proxy::holdsARequest);
    user.assertFailed(user.increment(), "seawall: bulkhead");
    user.proxy.heal();
    assertThat(first.join().value()).isEqualTo("1");
    assertThat(user.increment().value()).isEqualTo("2");
  }

  @ParameterizedTest
  @MethodSource("oneConnection")
  void aNewConnectionThatIsSilentFreesItsCaller(Bench bench, String way) {
    User user = bench.user(Policy.TIMED, way);
    user.proxy.acceptSilently();
    user.assertTimedOut(user.run("connect"));
  }

  @ParameterizedTest
  @MethodSource("oneWay")
  void anIncomingRequestsDeadlineCapsACommand(Bench bench, String way) {
    User user = bench.user(Policy.PATIENT, way);
    user.proxy.stall();
    user.assertFailed(user.run("serve", "get", user.key), "deadline");
  }

  Stream<Arguments> ways(String... ways) {
    return benches.stream().flatMap(bench -> Stream.of(ways).map(way -> Arguments.of(bench, way)));
  }

  static String upTo(int last) {
    return IntStream.rangeClosed(1, last).mapToObj(n -> "" + n).collect(joining(", ", "[", "]"));
  }
}
