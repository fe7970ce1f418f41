package io.seawall.it.wildfly;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.it.support.Drills;
import io.seawall.it.support.FaultProxy;
import io.seawall.it.support.Postgres;
import io.seawall.it.wildfly.WildFly.Answer;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** With no agent this stall fails no request, so all that stays broken after it is our doing. */
final class StallIT {
  private static final Duration STALL = Duration.ofSeconds(3);
  private static final Duration RECOVERY = Duration.ofSeconds(5);
  private static final List<String> SOURCES = List.of("plain", "xa");

  private final SoftAssertions softly = new SoftAssertions();
  @AutoClose private FaultProxy proxy;
  @AutoClose private WildFly server;
  @AutoClose private Load load;

  /** An open breaker hides how soon the pools themselves recover, so one run has none. */
  @ParameterizedTest(name = "breaker: {0}")
  @ValueSource(strings = {"on", "off"})
  void bothDatasourcesServeAgainAfterAStall(String breaker) throws Exception {
    Postgres postgres = Postgres.shared();
    String database = postgres.createDatabase("create table entries (entry text)");
    proxy = new FaultProxy(postgres.port());
    server =
        new WildFly(
            postgres.url(proxy.port(), database),
            """
            policies:
              - {name: all, match: {protocol: jdbc}, timeout: 1s, bulkhead: 10, breaker: %s}
            """
                .formatted(breaker));
    SOURCES.forEach(this::fillPool);
    load = new Load(server);
    load.awaitAnswers(20, System.nanoTime());

    long healedAt = stallDuringAnXaCommit();
    load.awaitAnswers(30, healedAt + RECOVERY.toNanos());
    List<Answer> answers = load.finish();

    for (String source : SOURCES) {
      checkRecovery(source, answers, healedAt, breaker);
      Answer wholePool = readOnTheWholePool(source);
      softly.assertThat(wholePool.ok()).as("every connection works: %s", wholePool).isTrue();
    }
    checkWrites(answers, postgres.query(database, "select entry from entries"));
    softly.assertAll();
    if (breaker.equals("on")) {
      aDrillAgrees();
    }
  }

  private void aDrillAgrees() throws Exception {
    try (Load more = new Load(server)) {
      more.awaitAnswers(1, System.nanoTime());
      Drills.Verdict verdict = Drills.run(server.pid(), proxy.port(), "4s");

      verdict.is(0, "PASS");
      assertThat(verdict.text()).containsPattern("Incoming requests +[\\d.]+/s, [1-9]");
    }
  }

  /** A cold JVM's first login may take longer than the timeout. */
  private void fillPool(String source) {
    Answer answer = readOnTheWholePool(source);
    for (int tries = 0; tries < 5 && !answer.ok(); tries++) {
      answer = readOnTheWholePool(source);
    }
    assertThat(answer.ok()).as("the pool fills: %s", answer).isTrue();
  }

  private Answer readOnTheWholePool(String source) {
    return server.call(source + "/read-on-many/" + WildFly.POOL_SIZE);
  }

  /** Returns the moment at which the stall ended. */
  private long stallDuringAnXaCommit() throws InterruptedException {
    CompletableFuture<Answer> held = server.start("xa/hold/held");
    server.call("xa/meet/written");
    proxy.stall();
    CompletableFuture<Answer> release = server.start("xa/meet/commit");
    Thread.sleep(STALL.toMillis());
    long healedAt = System.nanoTime();
    proxy.heal();

    Answer commit = held.join();
    long waited = NANOSECONDS.toMillis(commit.answeredAt() - release.join().sentAt());
    System.out.printf("The XA commit ended after %d ms: %s%n", waited, commit.body());
    softly.assertThat(commit.ok()).as("the XA commit in the stall succeeds").isFalse();
    softly.assertThat(waited).as("the XA commit's wait, in ms").isBetween(1000L, 2500L);
    return healedAt;
  }

  private void checkRecovery(String source, List<Answer> answers, long healedAt, String breaker) {
    List<Answer> failures =
        answers.stream().filter(a -> a.path().startsWith(source) && !a.ok()).toList();
    Optional<Answer> last = failures.stream().max(Comparator.comparingLong(Answer::sentAt));
    assertThat(last).as("the stall fails a request to %s", source).isPresent();
    long millis = Math.max(0, NANOSECONDS.toMillis(last.get().sentAt() - healedAt));
    System.out.printf(
        "Breaker %s, %s datasource: %d failures, none sent later than %d ms after the stall%n",
        breaker, source, failures.size(), millis);
    softly
        .assertThat(millis)
        .as("ms from the stall's end to the last failure, %s", last.get())
        .isLessThanOrEqualTo(RECOVERY.toMillis());
  }

  private void checkWrites(List<Answer> answers, List<String> stored) {
    List<String> acknowledged =
        answers.stream()
            .filter(answer -> answer.ok() && !answer.path().contains("/read/"))
            .map(answer -> answer.path().substring(answer.path().lastIndexOf('/') + 1))
            .toList();
    softly.assertThat(acknowledged).isNotEmpty();
    softly.assertThat(stored).doesNotHaveDuplicates().containsAll(acknowledged);
  }
}
