package io.seawall.it.inbound;

import static io.seawall.it.support.rig.Outcome.SLACK_MILLIS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.seawall.it.support.Contract;
import io.seawall.it.support.http.Exchange;
import io.seawall.it.support.http.FaultServer;
import io.seawall.it.support.http.Reply;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Inbound deadlines, in servers with one worker thread. */
@Contract
@ParameterizedClass
@MethodSource("servers")
class DeadlineIT {
  private static final String HEADER = "X-Timeout-Ms";
  private static final String RAN_OUT = "the deadline of the incoming request ran out";
  private static final String POLICY =
      """
      inbound:
        - {name: minute, match: {path: /app/minute}, deadline: 1m, deadline-header: X-Timeout-Ms}
        - {name: brief, match: {path: /app/brief}, deadline: 500ms}
        - {name: header, match: {path: /app/header}, deadline-header: X-Timeout-Ms}
        - {name: watch, match: {path: /app/watch}, mode: observe, deadline: 1ms}
        - {name: exempt, match: {path: /app/exempt}, mode: off, deadline: 1ms}
      policies:
        - {name: http, match: {path: /matched}, timeout: 10m, deadline-header: X-Timeout-Ms}
        - {name: untimed, match: {path: /untimed}, deadline-header: X-Timeout-Ms}
        - {name: jdbc, match: {protocol: jdbc}, timeout: 10m}
      """;

  private static RunningSite site;

  @Parameter Server server;
  private FaultServer dependency;

  static Stream<Server> servers() {
    return Server.inTier(Server.TOMCAT_10, Server.HTTP_SERVER, Server.REACTOR_NETTY, Server.VERTX);
  }

  @BeforeParameterizedClassInvocation
  static void start(Server server) throws Exception {
    site = new RunningSite(server, POLICY, "-Dworkers=1");
    // Loading these takes time, which must not come out of a test's deadline.
    assertThat(site.call("/app/none", "jdbc").argument("SELECT 1").status()).isEqualTo(200);
    try (FaultServer any = FaultServer.start(Reply.OK)) {
      assertThat(fetch(site.call("/app/none", "http"), any.url("/matched"))).isEqualTo("fetched");
    }
  }

  @AfterParameterizedClassInvocation(injectArguments = false)
  static void stop() throws IOException {
    site.close();
  }

  @BeforeEach
  void startDependency() throws IOException {
    dependency = FaultServer.start(Reply.OK);
  }

  @AfterEach
  void stopDependency() throws IOException {
    dependency.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"/matched", "/untimed"})
  void itEndsAnHttpCall(String path) throws IOException {
    dependency.script(Reply.SILENCE);
    long start = System.nanoTime();
    assertThat(fetch(site.call("/app/brief", "http"), dependency.url(path)))
        .startsWith("java.net.SocketTimeoutException: seawall: timeout")
        .contains(RAN_OUT + " (phase: ");
    assertThat((System.nanoTime() - start) / 1_000_000).isBetween(500L, 500L + SLACK_MILLIS);
    dependency.awaitIdle();
  }

  @Test
  void itEndsAQuery() throws IOException {
    Call call = site.call("/app/minute", "jdbc").header(HEADER, "500");
    assertThat(call.argument("SELECT SLEEP(2) FROM SYSTEM_RANGE(1, 100000)").answer().body())
        .startsWith("java.sql.SQLTimeoutException: seawall: timeout")
        .contains(RAN_OUT);
  }

  @Test
  void noMatchedCallStartsOnceItHasPassed() throws IOException {
    assertThat(fetch(expired("http"), dependency.url("/matched"))).contains(RAN_OUT + " (phase: ");
    assertThat(expired("jdbc").argument("SELECT 1").answer().body()).contains(RAN_OUT);
    assertThat(dependency.connections()).isEmpty();
    assertThat(fetch(expired("http"), dependency.url("/unmatched"))).isEqualTo("fetched");
  }

  @ParameterizedTest
  @ValueSource(strings = {"events", "events-here"})
  void aStreamThatHasBegunOutlivesIt(String action) throws IOException {
    assumeTrue(action.equals("events") || !server.hasEventLoops(), "an event loop must not wait");
    String events = fetch(site.call("/app/brief", action), dependency.url("/matched"));
    assertThat(events).doesNotContain(RAN_OUT);
    assertThat(dependency.requests()).hasSizeGreaterThanOrEqualTo(7);
  }

  @Test
  void aCallInFlightOutlivesItOnceTheAnswerHasBegun() throws IOException {
    assumeTrue(!server.hasEventLoops(), "an event loop must not wait");
    dependency.script(Reply.OK.after(2500));
    Call call = site.call("/app/minute", "relay").header(HEADER, "2000");
    assertThat(fetch(call, dependency.url("/matched"))).isEqualTo("fetched");
  }

  @Test
  void theHeaderShortensIt() throws IOException {
    assumeItIsPassedOn();
    assertThat(millisLeft(site.call("/app/minute", "http")))
        .isBetween(60_000 - SLACK_MILLIS, 60_000);
    for (String path : List.of("/app/minute", "/app/header")) {
      assertThat(millisLeft(site.call(path, "http").header(HEADER, "30000")))
          .isBetween(30_000 - SLACK_MILLIS, 30_000);
    }
  }

  @Test
  void noHeaderLengthensIt() throws IOException {
    assumeItIsPassedOn();
    assertThat(millisLeft(site.call("/app/minute", "http").header(HEADER, "300000")))
        .isBetween(60_000 - SLACK_MILLIS, 60_000);
    assertThat(millisLeft(site.call("/app/header", "http").header(HEADER, "3600000")))
        .as("the outgoing policy's own timeout")
        .isBetween(600_000 - SLACK_MILLIS, 600_000);
  }

  @Test
  void aMalformedNegativeOrHugeHeaderIsIgnored() throws IOException {
    assumeItIsPassedOn();
    List<String> values =
        List.of(
            "",
            "soon",
            "-1",
            "+5",
            "1.5",
            "5s",
            "1e3",
            "0x10",
            "5, 6",
            "86400001",
            "9223372036855",
            "9223372036854775807",
            "9".repeat(1000));
    for (String value : values) {
      assertThat(millisLeft(site.call("/app/minute", "http").header(HEADER, value)))
          .as(value)
          .isBetween(60_000 - SLACK_MILLIS, 60_000);
      fetch(site.call("/app/header", "http").header(HEADER, value), dependency.url("/untimed"));
      assertThat(lastRequest().header(HEADER)).as(value).isNull();
    }
    assertThat(dependency.requests()).hasSize(2 * values.size());
  }

  @ParameterizedTest
  @ValueSource(strings = {"ok", "throw", "async-race"})
  void itDoesNotOutliveItsRequest(String ending) throws IOException {
    String thread = site.call("/app/none", "thread").answer().body();
    for (String path : List.of("/app/none", "/app/exempt", "/app/watch", "/app/header")) {
      expired(ending).answer();
      assertThat(millisLeft(site.call(path, "http")))
          .as(path)
          .isGreaterThan(600_000 - SLACK_MILLIS);
    }
    assertThat(site.call("/app/none", "thread").answer().body()).isEqualTo(thread);
  }

  private void assumeItIsPassedOn() {
    assumeTrue(server != Server.REACTOR_NETTY, "there a blocking call is in a task");
  }

  private static Call expired(String action) {
    return site.call("/app/minute", action).header(HEADER, "0");
  }

  private static String fetch(Call call, String url) throws IOException {
    return call.argument(url).answer().body();
  }

  /** The time that the site says it has, when it calls its dependency. */
  private int millisLeft(Call call) throws IOException {
    assertThat(fetch(call, dependency.url("/matched"))).isEqualTo("fetched");
    return Integer.parseInt(lastRequest().header(HEADER));
  }

  private Exchange lastRequest() {
    List<Exchange> requests = dependency.requests();
    return requests.get(requests.size() - 1);
  }
}
