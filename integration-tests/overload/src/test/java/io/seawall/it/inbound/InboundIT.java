package io.seawall.it.inbound;

import static java.net.http.HttpResponse.BodyHandlers.ofString;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.seawall.it.inbound.Call.Answer;
import io.seawall.it.support.Contract;
import io.seawall.it.support.Eventually;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Inbound limits in each server. */
@Contract
@ParameterizedClass
@MethodSource("io.seawall.it.inbound.Server#inTier")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class InboundIT {
  private static final int LANES = 40;
  private static final int MORE_THAN_THE_WORKERS = 32;
  private static final String CHUNKED = "Transfer-Encoding: chunked";
  private static final String POLICY =
      """
      inbound:
        - {name: health, match: {path: /app/busy/health/**}, mode: off}
        - {name: busy, match: {path: /app/busy/**}, max-concurrent: 1}
        - {name: two, match: {path: /app/two}, max-concurrent: 2, retry-after: 2500ms}
        - {name: rate, match: {path: /app/rate}, rate-limit: {rate: 1/h, burst: 2}}
        - {name: posts, match: {path: /app/method, method: POST}, rate-limit: 1/h}
        - {name: port, match: {path: /app/port, port: "${SECOND_PORT}"}, rate-limit: 1/h}
        - {name: no-context, match: {path: /context}, rate-limit: 1/h}
        - {name: dispatches, match: {path: /app/dispatch}, rate-limit: {rate: 1/h, burst: 4}}
        - {name: error-page, match: {path: /app/error-page}, rate-limit: 1/h}
        - {name: login, match: {path: /app/login, method: GET}, rate-limit: 1/h}
        - {name: lenient, match: {path: /app/both/*}, max-concurrent: 1}
        - {name: strict, match: {path: /app/both}, max-concurrent: 2}
        - {name: styles, match: {path: /**/*.css}, mode: off}
        - {name: prefix, match: {path: /prefix}, rate-limit: 1/h}
        - {name: files, match: {path: /files/*}, rate-limit: 1/h}
        - {name: spent, match: {path: /*/spent}, rate-limit: 1/h}
        - {name: watch, match: {path: /app/watch}, mode: observe, max-concurrent: 1}
        - {name: watch-rate, match: {path: /app/watch-rate}, mode: observe, rate-limit: 1/h}
      """;

  @Parameter Server server;
  private RunningSite site;
  private int lanesUsed;

  @BeforeParameterizedClassInvocation
  void start(Server next) throws Exception {
    StringBuilder policy = new StringBuilder(POLICY);
    for (int lane = 0; lane < LANES; lane++) {
      policy.append(
          "  - {name: lane%1$d, match: {path: /*/lane%1$d}, max-concurrent: 1}\n".formatted(lane));
    }
    lanesUsed = 0;
    site = null;
    site = new RunningSite(next, policy.toString());
  }

  @AfterParameterizedClassInvocation(injectArguments = false)
  void stop() throws IOException {
    if (site != null) {
      site.close();
    }
  }

  @Test
  void excessConcurrencyGets503BeforeAnyFilterRuns() throws IOException {
    Call first = site.call("/app/two", "hold").held();
    Call second = site.call("/app/two", "hold").held();
    assertRefused(site.call("/app/two", "ok"), 503, "3");
    assertThat(first.release().body()).isEqualTo("released");
    awaitRoom("/app/two");
    assertThat(second.release().status()).isEqualTo(200);
    assertThat(second.trace()).isEqualTo("filter REQUEST held");
  }

  @Test
  void excessRateGets429BeforeAnyFilterRuns() throws IOException {
    assertThat(site.call("/app/rate", "ok").status()).isEqualTo(200);
    assertThat(site.call("/app/rate", "ok").status()).isEqualTo(200);
    assertRefused(site.call("/app/rate", "ok"), 429, "1");
    assertRefused(site.call("/app/rate", "ok").method("HEAD"), 429, "1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"/app", "/bare"})
  void uploadsThatStallAreAnsweredAndKeepNoWorker(String context) throws IOException {
    assumeTrue(
        context.equals("/app") || server.name().startsWith("TOMCAT"), "only Tomcat has two ways");
    String path = lane(context);
    Call holder = site.call(path, "hold").held();
    List<Call> uploads = new ArrayList<>();
    for (int i = 0; i < MORE_THAN_THE_WORKERS; i++) {
      uploads.add(site.call(path, "ok").method("PUT").upload("Content-Length: 9999", "the start"));
      uploads.add(site.call(path, "ok").method("PUT").upload(CHUNKED, "3\r\nabc\r\n1"));
    }
    for (Call upload : uploads) {
      assertThat(upload.nextHead().status()).isEqualTo(503);
    }
    assertThat(holder.release().status()).isEqualTo(200);
    for (Call upload : uploads) {
      upload.abort();
    }
    for (Call upload : uploads.subList(0, 6)) {
      assertThat(upload.trace()).isEmpty();
    }
    assertThat(site.log()).doesNotContain("internal fault");
  }

  @ParameterizedTest
  @ValueSource(strings = {"/app/spent", "/bare/spent"})
  void aConnectionOutlivesARejectionUnlessTheAnswerSaysOtherwise(String path) throws IOException {
    site.call(path, "ok").answer();
    Call call = site.call(path, "ok").method("PUT");
    assertThat(call.upload("Accept: */*", "").nextHead().header("Connection"))
        .isNotEqualTo("close");
    int kept = 0;
    for (int i = 0; i < 6; i++) {
      Answer answer =
          (i % 2 == 0
                  ? call.upload("Content-Length: 3", "abc")
                  : call.upload(CHUNKED, "3\r\nabc\r\n0\r\n\r\n"))
              .nextHead();
      assertThat(answer.status()).isEqualTo(429);
      // As Tomcat does for chunks where there is a request listener.
      if ("close".equals(answer.header("Connection"))) {
        call.abort();
        call = site.call(path, "ok").method("PUT");
      } else {
        kept++;
      }
    }
    call.upload("Accept: */*", "").abort();
    assertThat(kept).isGreaterThan(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"zz\r\n0\r\n\r\n", "ffffffff\r\n"})
  void aRejectedUploadWithBrokenChunksRunsNothingOfTheApplication(String chunks)
      throws IOException {
    site.call("/app/spent", "ok").answer();
    Call call = site.call("/app/spent", "ok").method("PUT");
    call.upload(CHUNKED, chunks + call.twinFor("/app/free")).finish();
    assertThat(call.trace()).isEmpty();
    assertThat(site.log()).doesNotContain("internal fault");
  }

  @Test
  void aClientThatGoesOnSendingAfterItsRejectionIsNotReset() throws IOException {
    assumeTrue(
        server.name().matches("TOMCAT.*|UNDERTOW|VERTX.*"), "the others close the connection");
    site.call("/app/spent", "ok").answer();
    Call call = site.call("/app/spent", "ok").method("PUT").upload("Content-Length: 1000000", "a");
    assertThat(call.nextHead().status()).isEqualTo(429);
    for (int i = 0; i < 9; i++) {
      call.more("a".repeat(111_111));
    }
    call.abort();
  }

  @Test
  void anApplicationWithoutFiltersIsLimitedToo() throws IOException {
    assertHoldsItsPermit(lane("/bare"), "hold");
  }

  @Test
  void aHealthCheckIsExemptButNoSpellingOfAnotherPathIs() throws IOException {
    Call busy = site.call("/app/busy/orders", "hold").held();
    assertThat(site.call("/app/busy/health", "ok").status()).isEqualTo(200);
    assertThat(site.call("/app/busy/health/live?x=1", "ok").status()).isEqualTo(200);
    assertRefused(site.call("/app/busy/orders?/health", "ok"), 503, "1");
    assertRefused(site.call("/app/%62usy/orders", "ok"), 503, "1");
    if (!server.isTheJdks()) {
      assertRefused(site.call("/app/busy;x=1/orders", "ok"), 503, "1");
    }
    assertRefused(site.call("/app/busy/health/../orders", "ok"), 503, "1");
    busy.release();
  }

  @Test
  void noSpellingReachesAHandlerPastItsLimit() throws IOException {
    assertThat(site.call("/app/login", "ok").status()).isEqualTo(200);
    assertRefused(site.call("/app/login", "ok").method("HEAD"), 429, "1");
    assertRefused(site.call("/app/login/", "ok"), 429, "1");
    assertRefused(site.call("/app/login;a=1", "ok"), 429, "1");
    // A server may turn some of these away itself.
    for (String path :
        List.of(
            "/app//login",
            "//app/login",
            "/app/login//",
            "/app/login/.",
            "/app/login/;a=1",
            "/app;a=1/login/",
            "/app/./login",
            "/app/x/../login",
            "/app/x/%2e%2e/login",
            "/app/x/..;/login",
            "/app/busy/health/../../login",
            "/app/%6cogin%2f",
            "http://localhost/app/login/")) {
      Call call = site.call(path, "ok");
      assertThat(call.status()).as(path).isIn(429, 400, 404);
      assertThat(call.trace()).as(path).doesNotContain("REQUEST");
    }
    assertThat(site.call("/app/logins", "ok").status()).isEqualTo(200);
    assertThat(site.call("/app/login/help", "ok").status()).isEqualTo(200);
  }

  @Test
  void aRequestUnderTwoLimitsHoldsAndReturnsAPermitOfEach() throws IOException {
    Call underBoth = site.call("/app/both/", "hold").held();
    assertRefused(site.call("/app/both/x", "ok"), 503, "1");
    // This one is admitted by the strict limit, and then refused by the other.
    assertRefused(site.call("/app/both/", "ok"), 503, "1");
    assertExactlyOnePermitIsFree("/app/both");
    underBoth.release();
    assertExactlyOnePermitIsFree("/app/both/x");
    Call first =
        Eventually.gets(
            "a request is admitted",
            () -> site.call("/app/both", "hold").tryToHold(),
            c -> c != null);
    assertExactlyOnePermitIsFree("/app/both");
    first.release();
  }

  @Test
  void aLimitOnAContextOfTheJdksServerCoversAllThatItServes() throws IOException {
    if (server.isTheJdks()) {
      assertThat(site.call("/prefix/7", "ok").status()).isEqualTo(200);
      assertThat(site.call("/files/a", "ok").status()).isEqualTo(200);
      for (String path :
          List.of(
              "/prefix",
              "/prefix/8",
              "/prefixes",
              "/prefix.json",
              "/prefix;a.css",
              "/prefix/a.css",
              "/files",
              "/files/a/b",
              "/filesystem")) {
        Call call = site.call(path, "ok");
        assertThat(call.status()).as(path).isIn(429, 404);
        assertThat(call.trace()).as(path).isEmpty();
      }
    }
  }

  @Test
  void matchesByMethodPortAndContextPath() throws IOException {
    for (int expected : new int[] {200, 429}) {
      assertThat(site.call("/app/method", "ok").method("POST").status()).isEqualTo(expected);
      assertThat(site.call("/app/port", "ok").onSecondPort().status()).isEqualTo(expected);
      assertThat(site.call("/app/method", "ok").status()).isEqualTo(200);
      assertThat(site.call("/app/port", "ok").status()).isEqualTo(200);
      assertThat(site.call("/app/context", "ok").status()).isEqualTo(200);
    }
  }

  @Test
  void observeModeRefusesNothing() throws IOException {
    Call first = site.call("/app/watch", "hold").held();
    for (String path : List.of("/app/watch", "/app/watch-rate", "/app/watch-rate")) {
      Answer answer = site.call(path, "ok").answer();
      assertThat(answer.status()).isEqualTo(200);
      assertThat(answer.body()).isEqualTo("ok");
      assertThat(answer.header("Retry-After")).isNull();
    }
    assertThat(first.release().status()).isEqualTo(200);
  }

  @Test
  void forwardsIncludesAndErrorPagesCountOnce() throws IOException {
    if (server.hasServlets()) {
      assertDispatch("forward", 200, "FORWARD");
      assertDispatch("include", 200, "INCLUDE");
      assertDispatch("send-error", 500, "ERROR");
      assertDispatch("throw", 500, "ERROR");
    } else {
      for (int request = 0; request < 4; request++) {
        assertThat(site.call("/app/dispatch", "ok").answer().status()).isEqualTo(200);
      }
    }
    assertRefused(site.call("/app/dispatch", "ok"), 429, "1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"hand-over", "async-hand-over"})
  void aRequestThatGoesOnInAnotherThreadCountsOnce(String action) throws IOException {
    String lane = lane("/app");
    Answer answer = site.call(lane, action).answer();
    assertThat(answer.status()).isEqualTo(200);
    assertThat(answer.body()).isEqualTo("ok");
    assertExactlyOnePermitIsFree(lane);
  }

  @Test
  void anAsynchronousRequestHoldsItsPermitUntilItCompletes() throws IOException {
    assertHoldsItsPermit(lane("/app"), "async");
    assertHoldsItsPermit(lane("/app"), server.hasServlets() ? "async-twice" : "headers-then-hold");
  }

  @Test
  void everyWayToEndGivesThePermitBack() throws IOException {
    List<String> actions =
        server.hasServlets()
            ? List.of(
                "throw", "async-at-once", "async-timeout", "async-throw", "async-dispatch-throw")
            : List.of("throw", "async-close");
    for (String action : actions) {
      String lane = lane("/app");
      int expected =
          server.isTheJdks() || action.equals("async-close")
              ? Call.NO_ANSWER
              : action.equals("async-at-once") ? 200 : 500;
      assertThat(site.call(lane, action).status()).as(action).isEqualTo(expected);
      assertExactlyOnePermitIsFree(lane);
    }
  }

  @Test
  void anExchangeWhoseHandlerThrewIsCollected() throws IOException {
    assumeTrue(server.isTheJdks());
    assertThat(site.call(lane("/app"), "break").status()).isEqualTo(Call.NO_ANSWER);
    Eventually.holds(
        "it is collected",
        () -> site.call("/bare/control", "look-for-broken").answer().body().equals("collected"));
  }

  @Test
  void aClientThatLeavesCostsNoPermit() throws IOException {
    String lane = lane("/app");
    Call left = site.call(lane, "async").held();
    left.abort();
    left.letGo();
    assertExactlyOnePermitIsFree(lane);

    if (!server.isTheJdks()) {
      lane = lane("/app");
      Call stream = site.call(lane, "async-stream").held();
      assertRefused(site.call(lane, "ok"), 503, "1");
      stream.abort();
      assertExactlyOnePermitIsFree(lane);
    }
  }

  @Test
  void pipelinedRequestsTakeOnePermitInTurn() throws IOException {
    assumeTrue(server.hasEventLoops(), "the others serve a connection on one thread");
    String lane = lane("/app");
    Call call = site.call(lane, "async-at-once").method("HEAD");
    call.upload("Accept: */*", call.twinFor(lane).replace("GET", "HEAD").repeat(3));
    for (int i = 0; i < 4; i++) {
      assertThat(call.nextHead().status()).isEqualTo(200);
    }
    assertExactlyOnePermitIsFree(lane);
    call.abort();
  }

  @Test
  void aPipelinedUploadThatVertxServesAfterItsClientHasLeftCostsNoPermit() throws Exception {
    assumeTrue(server.name().startsWith("VERTX"));
    String lane = lane("/app");
    Call upload = site.call(lane, "upload").header("Content-Length", "99");
    Call ahead = site.call("/app/free", "async").upload("Accept: */*", upload.twinFor(lane));
    Eventually.holds("the first is held", () -> ahead.trace().contains("held"));
    ahead.finish();
    ahead.letGo();
    if (server == Server.VERTX_4_0_ON_JAVA_8) {
      Eventually.holds("the upload is served", () -> upload.trace().contains("held"));
    }
    assertExactlyOnePermitIsFree(lane);
  }

  @Test
  void aRejectionEndsAConnectionWhoseClientHoldsBackItsBody() throws IOException {
    assumeTrue(server.hasEventLoops(), "some of the others ask for the body");
    site.call("/app/spent", "ok").answer();
    Call call = site.call("/app/spent", "ok").method("PUT").header("Expect", "100-continue");
    Answer answer = call.upload("Content-Length: 99", "").nextHead();
    assertThat(answer.status()).isEqualTo(429);
    assertThat(answer.header("Connection")).isEqualTo("close");
    call.abort();
  }

  @Test
  void aVertxServerGivesBackTheHandlerThatItWasGiven() throws IOException {
    assumeTrue(server.name().startsWith("VERTX"));
    assertThat(site.call("/app/free", "own-handler").answer().body()).isEqualTo("true");
  }

  @Test
  void handlersCanBeRemovedFromAVertxResponseThatHasEnded() throws IOException {
    assumeTrue(server.name().startsWith("VERTX"));
    String lane = lane("/app");
    Call call = site.call(lane, "remove-handlers");
    assertThat(call.status()).isEqualTo(200);
    Eventually.holds("they are removed", () -> call.trace().endsWith("removed"));
    assertExactlyOnePermitIsFree(lane);
  }

  @ParameterizedTest
  @ValueSource(strings = {"async-file", "async-reset"})
  void aResponseForWhichVertx4CallsNoEndHandlerGivesItsPermitBackAtOnce(String action)
      throws Exception {
    assumeTrue(server == Server.VERTX_4_0_ON_JAVA_8);
    String lane = lane("/app");
    Call call = site.call(lane, action).held();
    // By then the agent looks at the response only rarely.
    Thread.sleep(1_600);
    call.letGo();
    Eventually.holds("it is over", () -> call.trace().endsWith("over"));
    assertThat(site.call(lane, "ok").status()).isEqualTo(200);
    call.abort();
  }

  @Test
  void theRequestStreamOfVertx4IsNamedInTheLog() throws IOException {
    assumeTrue(server == Server.VERTX_4_0_ON_JAVA_8);
    assertThat(site.call("/app/free", "request-stream").status()).isEqualTo(200);
    Eventually.holds("it is logged", () -> site.log().contains("server's requestStream"));
  }

  @Test
  void aWebSocketKeepsNoPermit() throws IOException {
    assumeTrue(server.hasEventLoops(), "the others have no WebSocket here");
    String lane = lane("/app");
    Call socket =
        site.call(lane, "websocket")
            .header("Upgrade", "websocket")
            .header("Connection", "Upgrade")
            .header("Origin", "http://localhost")
            .header("Sec-WebSocket-Key", "c2l4dGVlbiBsZXR0ZXJzIQ==")
            .upload("Sec-WebSocket-Version: 13", "");
    assertThat(socket.nextHead().status()).isEqualTo(101);
    assertExactlyOnePermitIsFree(lane);
    socket.abort();
  }

  @ParameterizedTest
  @ValueSource(strings = {"quiet-events", "late-events"})
  void anEventStreamKeepsNoPermit(String action) throws IOException {
    assumeTrue(server.hasServlets() || (server.hasEventLoops() && action.equals("quiet-events")));
    String lane = lane("/app");
    Call stream = site.call(lane, action).upload("Accept: */*", "");
    assertThat(stream.nextHead().header("Content-Type")).startsWith("text/event-stream");
    assertExactlyOnePermitIsFree(lane);
    stream.abort();
  }

  @Test
  void overHttp2ARequestHoldsItsPermitAndARejectionLeavesItsNeighbourAlone() throws Exception {
    assumeTrue(server.hasEventLoops(), "the others have no HTTP/2 here");
    URI lane = URI.create("http://127.0.0.1:" + site.secondPort + lane("/app"));
    HttpClient client = HttpClient.newHttpClient();
    HttpRequest ok = HttpRequest.newBuilder(lane).headers("Action", "ok", "Id", "h2").build();
    HttpRequest hold = HttpRequest.newBuilder(lane).headers("Action", "async", "Id", "h2").build();
    assertThat(client.send(ok, ofString()).version()).isEqualTo(HttpClient.Version.HTTP_2);

    CompletableFuture<HttpResponse<String>> held =
        Eventually.gets(
            "a request is admitted",
            () -> {
              CompletableFuture<HttpResponse<String>> sent = client.sendAsync(hold, ofString());
              Eventually.holds("it is answered or held", () -> sent.isDone() || isHeld("h2"));
              return sent;
            },
            sent -> !sent.isDone());
    assertThat(client.send(ok, ofString()).statusCode()).isEqualTo(503);
    site.call("/bare/control", "release").argument("h2").answer();
    assertThat(held.get().body()).isEqualTo("released");
    assertExactlyOnePermitIsFree(lane.getPath());
  }

  @Test
  void anHttp2StreamThatIsResetGivesItsPermitBack() throws Exception {
    assumeTrue(server.hasEventLoops(), "the others have no HTTP/2 here");
    String origin = "http://127.0.0.1:" + site.secondPort;
    String lane = lane("/app");
    HttpClient client = HttpClient.newHttpClient();
    HttpRequest.Builder request = HttpRequest.newBuilder().headers("Action", "ok", "Id", "reset");
    HttpRequest upgrade = request.uri(URI.create(origin + "/app/free")).build();
    assertThat(client.send(upgrade, ofString()).version()).isEqualTo(HttpClient.Version.HTTP_2);

    request.uri(URI.create(origin + lane)).setHeader("Action", "async");
    CompletableFuture<HttpResponse<String>> held = client.sendAsync(request.build(), ofString());
    Eventually.holds("it is held", () -> isHeld("reset"));
    held.cancel(true);
    assertExactlyOnePermitIsFree(lane);
    assertThat(client.send(upgrade, ofString()).statusCode()).isEqualTo(200);
    // Last, since Vert.x 4.0 ends the connection when a stream that was reset is answered.
    site.call("/bare/control", "release").argument("reset").answer();
  }

  @Test
  void aBlockingHandlerOnVertxKeepsItsPermitAfterItsClientHasLeft() throws Exception {
    assumeTrue(server.name().startsWith("VERTX"));
    String lane = lane("/app");
    Call left = site.call(lane, "hold").held();
    left.abort();
    assertThat(Eventually.within(300, () -> site.call(lane, "ok").status() == 200)).isFalse();
    left.letGo();
    assertExactlyOnePermitIsFree(lane);
    assertThat(site.call(lane("/app"), "ok").answer().header("Last-Word")).isEqualTo("said");
  }

  @Test
  void aCompletionThatRacesTheHandlerCostsNoPermit() throws IOException {
    String lane = lane("/app");
    for (int i = 0; i < 50; i++) {
      Eventually.holds(
          "a request is admitted", () -> site.call(lane, "async-race").status() == 200);
    }
    assertExactlyOnePermitIsFree(lane);
  }

  private boolean isHeld(String id) throws IOException {
    return site.call("/bare/control", "trace").argument(id).answer().body().contains("held");
  }

  /** A path with one permit, which no other test uses. */
  private String lane(String context) {
    return context + "/lane" + lanesUsed++;
  }

  private void assertDispatch(String action, int status, String dispatch) throws IOException {
    Call call = site.call("/app/dispatch", action);
    assertThat(call.status()).as(action).isEqualTo(status);
    assertThat(call.trace()).isEqualTo("filter REQUEST filter " + dispatch);
  }

  private void assertHoldsItsPermit(String lane, String action) throws IOException {
    Call held = site.call(lane, action).held();
    for (int i = 0; i < 3; i++) {
      assertRefused(site.call(lane, "ok"), 503, "1");
    }
    assertThat(held.release().status()).isEqualTo(200);
    awaitRoom(lane);
  }

  /** None would be a leak, and two a permit that was given back twice. */
  private void assertExactlyOnePermitIsFree(String lane) throws IOException {
    Call held =
        Eventually.gets(
            "a request is admitted",
            () -> site.call(lane, "hold").tryToHold(),
            call -> call != null);
    assertRefused(site.call(lane, "ok"), 503, "1");
    held.release();
  }

  /** An answer can reach the client a moment before its permit is back. */
  private void awaitRoom(String path) {
    Eventually.holds("there is room", () -> site.call(path, "ok").status() == 200);
  }

  private static void assertRefused(Call call, int status, String retryAfter) throws IOException {
    Answer answer = call.answer();
    assertThat(answer.status()).isEqualTo(status);
    assertThat(answer.header("Retry-After")).isEqualTo(retryAfter);
    assertThat(answer.body()).isEmpty();
    assertThat(call.trace()).as("the application's code that ran").isEmpty();
  }
}
