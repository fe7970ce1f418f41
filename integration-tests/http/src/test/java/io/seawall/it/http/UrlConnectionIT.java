package io.seawall.it.http;

import static io.seawall.it.support.http.Reply.OK;
import static io.seawall.it.support.http.Reply.SILENCE;
import static io.seawall.it.support.http.Reply.status;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.it.support.Eventually;
import io.seawall.it.support.http.Exchange;
import io.seawall.it.support.http.FaultServer;
import io.seawall.it.support.http.Reply;
import io.seawall.it.support.http.Wire;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The traps of HttpURLConnection: its silent resends, its steps, and the JDK's own use of it. */
final class UrlConnectionIT {
  private static final Reply BUSY = status(503, "busy");

  @RegisterExtension
  static final HttpRig RIG =
      new HttpRig(
              """
              - {name: timed, match: {path: /timed}, timeout: 1s}
              - {name: idle, match: {path: /idle}, timeout: {attempt: none, idle: 1s}}
              - {name: quick, match: {path: /quick}, retry: {backoff: 1ms, methods: [GET, PUT]}}
              - {name: unsent, match: {path: /unsent}, retry: {attempts: 15, backoff: 300ms, multiplier: 1, jitter: none}}
              - {name: one, match: {path: /one}, bulkhead: 1}
              - {name: patient, match: {path: /patient}, bulkhead: {max-concurrent: 1, max-wait: 20s}}
              - {name: probed, match: {path: /probed}, timeout: 1h, breaker: {statuses: 5xx, consecutive-failures: 1, open: 300ms}}
              - {name: open, match: {path: /open/**}, breaker: {statuses: 5xx, consecutive-failures: 1, open: 1m}}
              """,
              Wire.HTTP1,
              Wire.HTTP1_TLS)
          .withOptions("-Dsun.net.http.retryPost=true");

  static Stream<Caller> all() {
    return Client.ALL.stream()
        .filter(client -> client.family().equals(Client.Family.URL))
        .map(client -> new Caller(client, false));
  }

  @ParameterizedTest
  @MethodSource("all")
  void aTimeoutNeverMakesItResendAPost(Caller caller) throws Exception {
    FaultServer control = RIG.server(Reply.RESET, OK);
    RIG.get(caller, control, "/unmatched").sending("POST", "order").call().isOk();
    assertThat(control.requests()).as("the JDK's own resend").hasSize(2);

    for (Wire wire : caller.client().family().wires()) {
      FaultServer server = RIG.server(wire, SILENCE, OK, SILENCE, OK);
      Order post = RIG.get(caller, server, "/timed").sending("POST", "order");
      post.call().isTimeout(caller.client()).took(1000);
      RIG.get(caller, server, "/unmatched").call().isOk();
      post.with("askAgain", true).call().isTimeout(caller.client()).took(1000);

      assertThat(Eventually.within(300, () -> server.requests().size() > 3)).isFalse();
      assertThat(server.connections()).as("the second POST reused a socket").hasSize(2);
    }
  }

  @ParameterizedTest
  @MethodSource("all")
  void aBodyThatStallsOnAReusedSocketIsEnded(Caller caller) throws Exception {
    for (Wire wire : caller.client().family().wires()) {
      FaultServer server = RIG.server(wire, OK, status(500, "half").then(SILENCE));
      RIG.get(caller, server, "/unmatched").call().isOk();
      HttpOutcome outcome = RIG.get(caller, server, "/timed").call().isTimeout(caller.client());

      assertThat(outcome.took(1000).status()).isEqualTo(500);
      assertThat(server.connections()).hasSize(1);
      server.awaitIdle();
    }
  }

  @ParameterizedTest
  @MethodSource("all")
  void theConnectionKeepsItsClassAndItsSocketIsReused(Caller caller) throws Exception {
    FaultServer server = RIG.server(Wire.HTTP1_TLS, OK);
    for (HttpOutcome outcome : RIG.get(caller, server, "/warm-up").with("style", "steps").call(3)) {
      assertThat(outcome.isOk().seen().text("ownRequest")).endsWith(".HttpsURLConnectionImpl");
      assertThat(outcome.seen().text("cipher")).startsWith("TLS_");
    }
    assertThat(server.connections()).hasSize(1);
  }

  @ParameterizedTest
  @MethodSource("all")
  void halfAHeadIsNeverTakenForAResponse(Caller caller) throws Exception {
    FaultServer server = RIG.server(exchange -> exchange.dripHead(200));
    HttpOutcome outcome = RIG.get(caller, server, "/timed").with("askAgain", true).call();
    assertThat(outcome.isTimeout(caller.client()).seen().text("again"))
        .startsWith("seawall: timeout");
  }

  @ParameterizedTest
  @MethodSource("all")
  void askingAgainAfterARefusalSendsNoEmptyPost(Caller caller) throws Exception {
    FaultServer server = RIG.server(status(500, "broken"));
    Order post = RIG.get(caller, server, "/open/x").sending("POST", "order").with("askAgain", true);
    post.call().is(500, "broken");
    assertThat(post.call().isRefusal("breaker").seen().text("again"))
        .startsWith("seawall: breaker");
    assertThat(server.requests()).hasSize(1);
  }

  @ParameterizedTest
  @MethodSource("all")
  void aCallInStepsIsRetriedWhole(Caller caller) throws Exception {
    FaultServer server = RIG.server(BUSY, Reply.RESET, OK);
    RIG.get(caller, server, "/quick")
        .with("style", "steps")
        .sending("PUT", "order")
        .header("Authorization", "Bearer 7")
        .call()
        .isOk();
    assertThat(server.requests()).extracting(Exchange::body).hasSize(3).containsOnly("order");
    assertThat(server.requests())
        .extracting(Exchange::head)
        .containsOnly(server.requests().get(0).head());
  }

  @ParameterizedTest
  @MethodSource("all")
  void aRefusedConnectIsRetriedBeforeAPost(Caller caller) throws Exception {
    try (FaultServer server = FaultServer.refusing(Wire.HTTP1)) {
      Pending call =
          RIG.get(caller, server, "/unsent").with("style", "steps").sending("POST", "x").start();
      assertThat(call.within(700)).isEmpty();
      server.heal();
      call.outcome().isOk();
      assertThat(server.requests()).extracting(Exchange::body).containsExactly("x");
    }
  }

  @ParameterizedTest
  @MethodSource("all")
  void aRequestThatARedirectRewroteIsNotRepeated(Caller caller) throws Exception {
    FaultServer server = RIG.server(status(302, "", "Location: /moved"), BUSY, OK);
    RIG.get(caller, server, "/quick").call().is(503, "busy");
  }

  @ParameterizedTest
  @MethodSource("all")
  void theStatusOfAStreamedRequestThatIsChallengedStaysReadable(Caller caller) throws Exception {
    FaultServer server = RIG.server(status(401, "no", "WWW-Authenticate: Basic realm=x"));
    Order put = RIG.get(caller, server, "/open/x").with("style", "steps").sending("PUT", "x");
    HttpOutcome alone =
        RIG.get(caller, server, "/unmatched").with("style", "steps").sending("PUT", "x").call();
    for (HttpOutcome outcome : put.call(2)) {
      assertThat(outcome.status()).isEqualTo(alone.status());
      assertThat(outcome.messages()).isEqualTo(alone.messages());
    }
    assertThat(server.requests()).hasSize(3);
  }

  @ParameterizedTest
  @MethodSource("all")
  void theTimeBetweenStepsIsNotCharged(Caller caller) throws Exception {
    RIG.get(caller, RIG.server(OK), "/timed")
        .with("style", "steps")
        .with("think", 1500)
        .call()
        .isOk();
  }

  @ParameterizedTest
  @MethodSource("all")
  void connectingFirstDoesNotSlipPastTheBulkhead(Caller caller) throws Exception {
    Hold hold = new Hold();
    FaultServer server = RIG.server(hold.then(OK));
    List<Pending> calls = RIG.get(caller, server, "/patient").with("style", "steps").start(4);
    server.awaitRequests(1);
    assertThat(Eventually.within(700, () -> server.requests().size() > 1)).isFalse();
    hold.release();
    Pending.outcomes(calls).forEach(HttpOutcome::isOk);
  }

  @ParameterizedTest
  @MethodSource("all")
  void aConnectThatIsAbandonedOrUndoneGivesItsPermitBack(Caller caller) throws Exception {
    Order order = RIG.get(caller, RIG.server(OK), "/one").with("style", "steps");
    order.with("neglect", "reconnect").call().isOk();
    assertThat(order.with("neglect", "only-connect").call().failed()).isFalse();
    Eventually.holds("admitted", () -> !order.with("neglect", "").call().failed());
  }

  @ParameterizedTest
  @MethodSource("all")
  void aConnectThatIsAbandonedDoesNotKeepTheBreakerHalfOpen(Caller caller) throws Exception {
    FaultServer server = RIG.server(status(500, "broken"), OK);
    Order order = RIG.get(caller, server, "/probed").with("style", "steps");
    order.call().is(500, "broken");

    Eventually.holds("a probe", () -> !order.with("neglect", "only-connect").call().failed());
    Eventually.holds("admitted", () -> !order.with("neglect", "").call().failed());
  }

  @ParameterizedTest
  @MethodSource("all")
  void readsOfSingleBytesMixWithOthersAndAreTimed(Caller caller) throws Exception {
    String text = "0123456789".repeat(200);
    FaultServer server =
        RIG.server(
            status(200, text, "Content-Length: 2000"),
            status(200, text, "Content-Length: 2001").then(SILENCE));
    Order order = RIG.get(caller, server, "/timed").with("style", "bytes");

    assertThat(order.call().seen().text("bytes")).isEqualTo(text);
    order.call().isTimeout(caller.client());
    assertThat(server.connections()).hasSize(1);
  }

  @ParameterizedTest
  @MethodSource("all")
  void disconnectEndsAReadOnAnotherThread(Caller caller) throws Exception {
    FaultServer server = RIG.server(status(200, "half", "Content-Length: 1000").then(SILENCE));
    Pending call = RIG.get(caller, server, "/quick").start();
    server.awaitRequests(1);
    assertThat(call.within(300)).isEmpty();
    call.cancel().outcome().isFailure(IOException.class);
    server.awaitIdle();
  }

  @ParameterizedTest
  @MethodSource("all")
  void aBufferedUploadThatIsWatchedForProgressArrivesIntact(Caller caller) throws Exception {
    FaultServer server = RIG.server(OK);
    String body = "0123456789".repeat(20_000);
    for (String path : List.of("/idle", "/idle", "/unmatched")) {
      RIG.get(caller, server, path).sending("PUT", body).call().isOk();
    }
    assertThat(server.requests()).hasSize(3).allMatch(request -> request.body().equals(body));
    assertThat(server.connections()).hasSize(1);
  }

  @ParameterizedTest
  @MethodSource("all")
  void theDestinationIsTheUrlsHostAndNeverTheProxy(Caller caller) throws Exception {
    FaultServer proxy = RIG.server(SILENCE);
    for (Wire wire : caller.client().family().wires()) {
      FaultServer server = RIG.server(wire, OK);
      HttpOutcome outcome = RIG.get(caller, server, "/timed").with("proxy", proxy.port()).call();
      assertThat(outcome.isTimeout(caller.client()).messages()).contains(":" + server.port());
    }
    assertThat(proxy.requests()).extracting(Exchange::method).containsExactly("GET", "CONNECT");
    proxy.awaitIdle();
  }

  @ParameterizedTest
  @MethodSource("all")
  void anOpenBreakerSparesClassLoadingAndJarUrls(Caller caller) throws Exception {
    ByteArrayOutputStream jar = new ByteArrayOutputStream();
    try (ZipOutputStream entries = new ZipOutputStream(jar)) {
      entries.putNextEntry(new ZipEntry("entry"));
      entries.write(new byte[] {'o', 'k'});
    }
    FaultServer server = RIG.server(status(500, "broken"), OK);
    Order order = RIG.get(caller, server, "/open/");
    order.call().is(500, "broken");

    order.with("style", "openStream").call().isRefusal("breaker");
    order.with("style", "loader").call().isOk();
    server.script(status(200, "").then(exchange -> exchange.write(jar.toByteArray())));
    order.with("style", "jar").call().isOk();
  }
}
