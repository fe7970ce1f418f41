package io.seawall.it.reactive;

import static io.seawall.it.support.http.Reply.OK;
import static io.seawall.it.support.http.Reply.SILENCE;
import static io.seawall.it.support.http.Reply.drip;
import static io.seawall.it.support.http.Reply.status;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import com.example.reactive.Calls;
import io.seawall.it.support.http.Exchange;
import io.seawall.it.support.http.FaultServer;
import io.seawall.it.support.http.Reply;
import io.seawall.it.support.rig.ForkedApplication;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What Spring's WebClient and RestClient make of the agent's work in Reactor Netty. */
final class WebClientIT {
  private static final String POLICY =
      """
      policies:
        - {name: billing, match: {class: com.example.reactive.billing.**}, breaker: {force: open}}
        - {name: open, match: {path: /open}, breaker: {force: open}}
        - {name: timed, match: {path: /timed}, timeout: 1s}
        - {name: retried, match: {path: /retried}, retry: {backoff: 1ms, methods: [PUT]}}
        - {name: others, timeout: 1m}
      """;

  private static Application application;

  @BeforeAll
  static void start() throws Exception {
    application = new Application();
    assertThat(call("retrieve", "/", OK)).isEqualTo("ok");
    assertThat(call("rest", "/", OK)).isEqualTo("ok");
  }

  @AfterAll
  static void stop() {
    application.close();
    application.assertHealthy();
    assertThat(application.stderr()).doesNotContain("not protected", "before a policy named");
  }

  @Test
  void aTimeoutAndARefusalAreWrappedAsNettysOwnWouldBe() throws Exception {
    assertThat(call("retrieve", "/timed", SILENCE))
        .startsWith("WebClientRequestException < ReadTimeoutException: seawall: timeout");
    assertThat(call("retrieve", "/timed", status(200, "o").then(SILENCE)))
        .startsWith("WebClientResponseException < ReadTimeoutException: seawall: timeout");
    assertThat(call("retrieve", "/open", OK))
        .startsWith("WebClientRequestException < ConnectException: seawall: breaker");
  }

  @Test
  void restClientThrowsItsUsualExceptions() throws Exception {
    assertThat(call("rest", "/timed", SILENCE))
        .startsWith("ResourceAccessException")
        .contains("ReadTimeoutException: seawall: timeout");
    assertThat(call("rest", "/open", OK))
        .startsWith("ResourceAccessException < ConnectException: seawall: breaker");
  }

  @ParameterizedTest
  @ValueSource(strings = {"put", "rest"})
  void aRetrySendsTheBodyAgain(String way) throws Exception {
    try (FaultServer server = FaultServer.start(status(503, "busy"), OK)) {
      assertThat(application.obey(way + " " + server.url("/retried"))).isEqualTo("ok");
      assertThat(server.requests()).extracting(Exchange::body).containsExactly("order", "order");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"retrieve", "entity", "exchange", "netty"})
  void theClassThatAssembledACallMatchesOnAnotherThread(String way) throws Exception {
    assertThat(call(way, "/ billing", OK)).contains("seawall: breaker: policy 'billing'");
    assertThat(call(way, "/", OK)).isEqualTo("ok");
  }

  @Test
  void theLogSaysWhereTheClassDoesNotFollow() throws Exception {
    assertThat(call("jdk", "/ billing", OK)).isEqualTo("ok");
    application.stderrWith("match.class cannot see who assembled", "JdkClientHttpConnector");
  }

  @Test
  void anEventStreamOutlivesTheTimeout() throws Exception {
    Reply head = status(200, "", "Content-Type: text/event-stream");
    assertThat(call("events", "/timed", head.then(drip("data: x\n\n", 2, 1300)))).isEqualTo("xx");
  }

  @Test
  void aSlowReaderOutlivesTheTimeout() throws Exception {
    Reply lines = status(200, "").then(drip("x".repeat(10_000) + "\n", 500, 0));
    assertThat(call("slowly", "/timed", lines)).isEqualTo("500");
  }

  private static String call(String way, String pathAndCaller, Reply reply) throws Exception {
    try (FaultServer server = FaultServer.start(reply)) {
      return application.obey(way + " " + server.url(pathAndCaller));
    }
  }

  private static final class Application extends ForkedApplication {
    private final Map<String, CompletableFuture<String>> outcomes = new ConcurrentHashMap<>();

    Application() throws IOException {
      super(Applications.jvm(Calls.class), POLICY);
    }

    String obey(String order) throws Exception {
      CompletableFuture<String> outcome = new CompletableFuture<>();
      outcomes.put(order, outcome);
      sendLine(order);
      return outcome.get(60, SECONDS);
    }

    @Override
    protected void deliver(String line) {
      String[] orderAndOutcome = line.split(" = ", 2);
      outcomes.remove(orderAndOutcome[0]).complete(orderAndOutcome[1]);
    }

    @Override
    protected void ended(Throwable cause) {
      outcomes.values().forEach(outcome -> outcome.completeExceptionally(cause));
    }
  }
}
