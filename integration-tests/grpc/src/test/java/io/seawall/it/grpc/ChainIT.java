package io.seawall.it.grpc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.it.grpc.app.Front;
import io.seawall.it.support.DatabaseServer;
import io.seawall.it.support.Eventually;
import io.seawall.it.support.Postgres;
import io.seawall.it.support.RunningJvm;
import io.seawall.it.support.rig.Outcome;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URLEncoder;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A servlet with a deadline of 3 s calls gRPC, whose server calls PostgreSQL. */
class ChainIT {
  private static final String POLICY =
      """
      policies:
        - {name: orders, match: {protocol: grpc}, timeout: 1m}
      inbound:
        - {name: warm-up, match: {path: /warm-up}, mode: off}
        - {name: front, deadline: 3s}
      """;

  private static RunningJvm front;
  private static String port;

  @BeforeAll
  static void startTheFront() throws Exception {
    front = Version.NEWEST_SHADED.jvmOf(Front.class).policy(POLICY).start();
    Version.chosen().parallel().forEach(App::of);
    port = front.readLine();
    try (Backend backend = new Backend()) {
      assertThat(get("warm-up", "blocking", 0, backend.port(), "ok")).isEqualTo("ok");
    }
  }

  @AfterAll
  static void stopTheFront() throws IOException {
    front.close();
    assertThat(front.stderr()).doesNotContain("internal fault");
  }

  @EachVersion
  void oneDeadlineShrinksAlongTheChainAndCancelsTheQuery(Version version) throws Exception {
    Postgres postgres = Postgres.shared();
    App back = App.of(version);
    String query =
        "here sql %s&user=%s&password=%s "
            .formatted(
                postgres.url(postgres.port(), "postgres"),
                DatabaseServer.USER,
                DatabaseServer.PASSWORD);
    assertThat(get("warm-up", "blocking", 0, back.port(), query + "0 warm-up")).isEqualTo("ok");

    // One version's name is the start of another's, and they run side by side.
    String mark = "stall-" + version + "-query";
    long start = System.nanoTime();
    CompletableFuture<Boolean> ran =
        CompletableFuture.supplyAsync(
            () -> Eventually.within(5000, () -> postgres.running(mark) == 1),
            task -> new Thread(task).start());
    // The server's own timeout may be first by a moment, and it answers with the exception.
    assertThat(get("orders", "blocking", 1000, back.port(), query + "30 " + mark))
        .contains("the deadline of the incoming request ran out");
    assertThat(NANOSECONDS.toMillis(System.nanoTime() - start))
        .isBetween(2900L, 3000L + Outcome.SLACK_MILLIS);
    assertThat(ran.join()).as("the query ran").isTrue();
    assertThat(Eventually.within(3000, () -> postgres.running(mark) == 0))
        .as("it is cancelled")
        .isTrue();
    Matcher left =
        Pattern.compile(mark + " has (\\d+) ms")
            .matcher(back.stderrWith(mark + " failed: java.sql.SQLTimeoutException"));
    assertThat(left.find()).isTrue();
    assertThat(Long.parseLong(left.group(1))).isBetween(500L, 2000L);
  }

  @Test
  void anAwaitedFutureIsCutAtTheDeadline() throws Exception {
    try (Backend backend = new Backend()) {
      assertThat(get("orders", "future", 0, backend.port(), "hang"))
          .contains("DEADLINE_EXCEEDED", "the deadline of the incoming request ran out");
      assertThat(backend.arrivals.get(0).end().get(5, SECONDS)).isFalse();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"forget", "forget-cancellable"})
  void aWriteThatNobodyWaitsForOutlivesTheDeadline(String style) throws Exception {
    try (Backend backend = new Backend()) {
      assertThat(get("orders", style, 0, backend.port(), "slow:3500")).isEqualTo("left running");
      Eventually.holds("it arrives", () -> !backend.arrivals.isEmpty());
      assertThat(backend.arrivals.get(0).end().get(20, SECONDS)).as("it was answered").isTrue();
    }
  }

  private static String get(String path, String style, int workMillis, int to, String message)
      throws IOException {
    String url =
        "http://127.0.0.1:%s/%s?style=%s&work=%d&port=%d&say=%s"
            .formatted(port, path, style, workMillis, to, URLEncoder.encode(message, UTF_8));
    try (InputStream body = URI.create(url).toURL().openStream()) {
      return new String(body.readAllBytes(), UTF_8);
    }
  }
}
