package io.seawall.it.twin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertAll;

import io.seawall.it.support.Contract;
import io.seawall.it.twin.app.Scenario;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Asks what the agent changes. -Dsubjects=PATTERN and -Dcases=PATTERN narrow a run, and
 * target/transcripts has all that was compared.
 */
@Contract
final class TwinIT {
  /** If it were enforced, hardly a call would get through. */
  private static final String OBSERVING =
      """
      mode: observe
      timeout: {attempt: 1ms, idle: 1ms}
      retry: {backoff: 1ms, methods: [GET, POST, PUT], statements: true}
      breaker: {statuses: 5xx, consecutive-failures: 1, open: 1h}
      bulkhead: 1
      rate-limit: 1/h
      fallback: {status: 200, body: spare}
      deadline-header: X-Timeout-Ms
      """;

  /** Every section is at work, and none has cause to act but for a retried GET. */
  private static final String GENEROUS =
      """
      timeout: {attempt: 30s, total: 60s, idle: 25s}
      retry: {attempts: 3, backoff: 1ms, statements: true}
      breaker: {statuses: 5xx, consecutive-failures: %d, open: 1h}
      bulkhead: {max-concurrent: %d, max-wait: 10s}
      rate-limit: 100000/s
      """
          .formatted(Scenario.FAILURES_THAT_OPEN, Scenario.BULKHEAD);

  static Stream<Subject> subjects() {
    return Stream.<Subject>concat(Stream.of(Database.values()), Client.inTier())
        .filter(subject -> subject.toString().matches(System.getProperty("subjects", ".*")));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("subjects")
  void theAgentChangesNothing(Subject subject) throws Throwable {
    String cases = System.getProperty("cases", ".*");
    Future<Transcript> observing = start(subject, OBSERVING, cases);
    Future<Transcript> generous = start(subject, GENEROUS, cases);
    Transcript alone = Transcript.of(subject, null, cases);
    alone.save(subject + "-alone.txt");
    assertThat(alone.cases()).isNotEmpty();
    assertThat(alone.unfinished()).as("cases that threw with no agent").isEmpty();
    assertAll(
        () -> compare(subject, "observing", observing, alone),
        () -> compare(subject, "generous", generous, alone));
  }

  private static void compare(
      Subject subject, String policyName, Future<Transcript> run, Transcript alone)
      throws Exception {
    String name = subject + "-" + policyName;
    Transcript transcript = run.get();
    transcript.save(name + ".txt");
    List<String> differences = transcript.differencesFrom(alone, policyName);
    assertThat(differences)
        .withFailMessage("%s, seed %d:%n%s", name, Run.SEED, String.join("\n", differences))
        .isEmpty();
    assertThat(transcript.unseen()).as("cases that went round the agent").isEmpty();
  }

  @Test
  void aChangeOnEitherSideIsFound() throws Exception {
    Future<Transcript> header =
        start(Client.APACHE_4, "timeout: 30s\ndeadline-header: X-Timeout-Ms", "downloads");
    Future<Transcript> fallback =
        start(Client.APACHE_4, "fallback: {status: 200, methods: [POST]}", "statuses");
    assertThat(
            header
                .get()
                .differencesFrom(Transcript.of(Client.APACHE_4, null, "downloads"), "header"))
        .singleElement()
        .asString()
        .contains("host received", "x-timeout-ms");
    assertThat(
            fallback
                .get()
                .differencesFrom(Transcript.of(Client.APACHE_4, null, "statuses"), "fallback"))
        .singleElement()
        .asString()
        .contains("alone: response: 500", "agent: response: 200");
  }

  @Test
  void aRunThatGoesRoundTheAgentIsFound() throws Exception {
    assertThat(Transcript.of(Client.APACHE_4, "mode: off", "downloads").unseen()).hasSize(1);
  }

  private static Future<Transcript> start(Subject subject, String policy, String cases) {
    FutureTask<Transcript> run = new FutureTask<>(() -> Transcript.of(subject, policy, cases));
    new Thread(run).start();
    return run;
  }
}
