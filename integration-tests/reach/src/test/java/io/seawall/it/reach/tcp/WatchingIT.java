package io.seawall.it.reach.tcp;

import static io.seawall.it.reach.tcp.Tcp.TIMED;
import static io.seawall.it.reach.tcp.Tcp.TIMEOUT;
import static io.seawall.it.reach.tcp.Tcp.policy;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.it.reach.Answer;
import io.seawall.it.reach.App;
import io.seawall.it.reach.app.tcp.Line.Kind;
import io.seawall.it.reach.app.tcp.Lines;
import io.seawall.it.support.Contract;
import io.seawall.it.support.Eventually;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import shop.Feed;

/** When sockets are hooked, and what the report then shows. */
@Contract
class WatchingIT {
  private static final String ONLY_HTTP = Tcp.file("{name: http, timeout: 1s}");

  @TempDir Path folder;

  @ParameterizedTest
  @MethodSource(App.JDKS)
  void socketsAreHookedOnlyWhileTheFileNeedsIt(int jdk) throws Exception {
    Path file = Files.writeString(folder.resolve("policies.yaml"), ONLY_HTTP);
    try (LineServer server = new LineServer(false);
        App app = new App(Tcp.jvm(jdk).policy(file), null)) {
      assertThat(app.run(Lines.class, "hooks").value()).isEqualTo("false false");
      Tcp.open(app, "unseen", Kind.PLAIN, server);

      replace(file, Tcp.file(policy(server.address(), "mode: observe, " + TIMED)));
      awaitHooks(app, "true true");
      Tcp.open(app, "observed", Kind.PLAIN, server);

      replace(file, Tcp.file(policy(server.address(), TIMED), policy("other.test", TIMED)));
      app.stderrWith("2 policies");
      CompletableFuture<Answer> unseen =
          app.start(Lines.class, "ask", "unseen", "slow " + 2 * TIMEOUT);
      Tcp.assertTimedOut(app.run(Lines.class, "ask", "observed", "hang"));
      assertThat(unseen.join().value()).isEqualTo("late");

      replace(file, ONLY_HTTP);
      awaitHooks(app, "false false");
      app.assertHealthy();
    }
  }

  @ParameterizedTest
  @MethodSource(App.JDKS)
  void theReportListsEveryDestinationAndWhatWouldBeCut(int jdk) throws Exception {
    Path report = folder.resolve("report.yaml");
    try (LineServer unmatched = new LineServer(true);
        LineServer observed = new LineServer(false);
        LineServer notBlocking = new LineServer(false);
        LineServer web = new LineServer(false);
        App app =
            new App(
                Tcp.jvm(jdk),
                "report: %s\n".formatted(report)
                    + Tcp.file(
                        policy(
                            observed.address(),
                            "mode: observe, timeout: {attempt: 2s, idle: 3s},"
                                + " breaker: {consecutive-failures: 1, open: 1h}")))) {
      CompletableFuture<Answer> poll = app.start(Feed.class, "poll", unmatched.address());
      Eventually.patiently("the poll", () -> unmatched.received.contains("hang"));
      app.run(Feed.class, "connectWithoutBlocking", "127.0.0.1", notBlocking.proxy.port()).value();
      web.greeting = "HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nA";
      app.run(Lines.class, "fetch", "http://" + web.address()).value();
      app.run(Lines.class, "openAndAsk", 1, Kind.PLAIN, observed.address(), "slow 6500").value();
      app.run(Lines.class, "open", 2, Kind.PLAIN, observed.address()).value();
      assertThat(poll).isNotDone();
      app.stderrWith("observed, not enforced: timeout");
      assertThat(app.start(Lines.class, "exit")).isNotNull();

      String text =
          Eventually.gets(
              "the last report",
              () -> Files.exists(report) ? Files.readString(report) : "",
              written -> written.contains("breaker-refusals"));
      assertThat(entry(text, "tcp://" + unmatched.address()))
          .contains("connects: 1", "calls: 2", "successes: 1", "latency-us")
          .containsPattern("class: shop.Feed\\s+samples: \\d+\\s+long-reads: 1")
          .doesNotContain("timeouts");
      assertThat(entry(text, "tcp://" + observed.address()))
          .contains(
              "connects: 2", "calls: 1", "successes: 1", "timeouts: 1", "breaker-refusals: 1");
      assertThat(entry(text, "tcp://" + notBlocking.address()))
          .contains("connects: 1", "class: shop.Feed")
          .doesNotContain("calls:");
      assertThat(entry(text, web.address())).contains("http");
      assertThat(text).doesNotContain("tcp://" + web.address());
    }
  }

  private static String entry(String report, String destination) {
    return Stream.of(report.replace("\"", "").replace("'", "").split("destination: ", -1))
        .filter(entry -> entry.startsWith(destination + "\n"))
        .findFirst()
        .orElseThrow(() -> new AssertionError(destination + " is not in " + report));
  }

  private static void awaitHooks(App app, String expected) {
    Eventually.patiently(expected, () -> app.run(Lines.class, "hooks").value().equals(expected));
  }

  private void replace(Path file, String text) throws IOException {
    Files.move(Files.writeString(folder.resolve("next"), text), file, ATOMIC_MOVE);
  }
}
