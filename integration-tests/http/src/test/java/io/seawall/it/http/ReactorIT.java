package io.seawall.it.http;

import static io.seawall.it.support.http.Reply.OK;
import static io.seawall.it.support.http.Reply.SILENCE;
import static io.seawall.it.support.http.Reply.drip;
import static io.seawall.it.support.http.Reply.status;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.seawall.it.support.Eventually;
import io.seawall.it.support.http.DeadAddress;
import io.seawall.it.support.http.Exchange;
import io.seawall.it.support.http.FaultServer;
import io.seawall.it.support.http.Reply;
import io.seawall.it.support.http.Wire;
import java.io.IOException;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.net.ConnectException;
import java.util.List;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What Reactor Netty needs beyond the contract, on its oldest and newest version. */
final class ReactorIT {
  private static final Reply BUSY = status(503, "busy");

  @RegisterExtension
  static final HttpRig RIG =
      new HttpRig(
          """
          - {name: attempt, match: {path: /attempt}, timeout: 2s}
          - {name: long, match: {path: /long}, timeout: 1m}
          - {name: idle, match: {path: /idle}, timeout: {attempt: none, idle: 1500ms}}
          - name: touchy
            match: {path: /touchy}
            timeout: 2s
            breaker: {consecutive-failures: 1, open: 1h}
          - name: writes
            match: {path: /writes}
            retry: {backoff: 1ms, methods: [PUT], idempotency-header: Idempotency-Key}
          - {name: slow, match: {path: /slow}, retry: {backoff: 1s, jitter: none}, bulkhead: 1}
          - {name: once, match: {path: /once}, retry: {backoff: 2s, jitter: none}, rate-limit: 1/h}
          - name: header
            match: {path: /header}
            timeout: 20s
            deadline-header: X-Timeout-Ms
          - {name: connect, match: {path: /connect}, timeout: {connect: 1m}}
          - {name: spare, match: {path: /spare}, fallback: {status: 200}}
          - {name: fault, match: {path: /fault}, fault: {probability: 100%, error: 503}}
          """,
          Wire.HTTP1, Wire.HTTP2);

  @Retention(RetentionPolicy.RUNTIME)
  @ParameterizedTest(name = "{0}")
  @MethodSource("io.seawall.it.http.Caller#reactor")
  private @interface EachVersion {}

  @EachVersion
  void aServersPauseCountsOnlyWhileTheReaderAsksForMore(Caller caller) throws Exception {
    FaultServer server = RIG.server(status(200, "o").then(drip("k", 1, 3000)));
    Pending eager = RIG.get(caller, server, "/attempt").start();
    RIG.get(caller, server, "/attempt").with("dawdle", 3500).call().is(200, "ok");
    eager.outcome().isTimeout(caller.client());
    assertThat(eager.outcome().messages()).contains("seawall: timeout: policy 'attempt'");
  }

  @EachVersion
  void streamsAndWebSocketsOutliveTheTimeout(Caller caller) throws Exception {
    FaultServer lines =
        RIG.server(status(200, "", "Content-Type: application/x-ndjson").then(drip("x", 1, 3000)));
    Pending reading = RIG.get(caller, lines, "/attempt").start();
    FaultServer quiet = RIG.server(Reply.webSocket(3000, "late"), SILENCE);
    Order listen = RIG.get(caller, quiet, "/attempt").with("style", "websocket");
    listen.call().is(101, "late");
    listen.call().isTimeout(caller.client());
    quiet.awaitIdle();
    reading.outcome().is(200, "x");
  }

  @EachVersion
  void aWebSocketsHandshakeIsTimedOnHttp2(Caller caller) throws Exception {
    assumeFalse(caller.client().equals(Client.REACTOR_OLD), "it has none on HTTP/2");
    FaultServer server = RIG.server(Wire.HTTP2, SILENCE);
    server.offerWebSockets();
    RIG.get(caller, server, "/attempt")
        .with("style", "websocket")
        .call()
        .isTimeout(caller.client());
  }

  @EachVersion
  void theWaitForAnUploadsSourceIsNotTimed(Caller caller) throws Exception {
    FaultServer server = RIG.server(OK);
    Order put = RIG.get(caller, server, "/touchy").sending("PUT", "0123456789ab");
    Pending late = put.with("source", "late").with("delay", 3000).start();
    put.with("source", "slow").call().isOk();
    late.outcome().isOk();
    assertThat(server.requests()).extracting(Exchange::body).containsOnly("0123456789ab");
  }

  @EachVersion
  void theWaitAfterAnUploadIsTimed(Caller caller) throws Exception {
    Order post = RIG.get(caller, RIG.server(SILENCE), "/attempt").sending("POST", "ab");
    List<Pending> calls =
        List.of("slow", "wrapped-stream", "form").stream()
            .map(source -> post.with("source", source).start())
            .toList();
    Pending.outcomes(calls).forEach(outcome -> outcome.isTimeout(caller.client()));
  }

  @EachVersion
  void oneLargeWriteIsNotIdleWhileItMoves(Caller caller) throws Exception {
    for (Wire wire : caller.plainWires()) {
      FaultServer server = RIG.server(wire, OK);
      try (SlowLink link = new SlowLink(server.port())) {
        RIG.get(caller, server, "")
            .with("url", "http://127.0.0.1:" + link.port() + "/idle")
            .with("method", "PUT")
            .with("large", true)
            .call()
            .isOk();
      }
    }
  }

  @EachVersion
  void neitherABrokenSourceNorAnotherHostOpensTheBreaker(Caller caller) throws Exception {
    String elsewhere = RIG.refusingServer().url("/");
    FaultServer server = RIG.server(status(302, "", "Location: " + elsewhere));
    RIG.get(caller, server, "/touchy").call().isFailure(ConnectException.class);
    server.script(OK);
    RIG.get(caller, server, "/touchy")
        .sending("PUT", "x")
        .with("source", "missing")
        .call()
        .isFailure(IOException.class);
    RIG.get(caller, server, "/touchy").call().isOk();
  }

  @EachVersion
  void onHttp2ATimeoutSparesItsNeighboursAndTheirConnection(Caller caller) throws Exception {
    // With an upgrade, it is the request that opens the connection that times out.
    for (boolean upgrade : List.of(false, true)) {
      Hold hold = new Hold();
      FaultServer server = RIG.server(Wire.HTTP2, SILENCE, hold.then(OK), OK);
      Pending hung = RIG.get(caller, server, "/attempt").with("upgrade", upgrade).start();
      server.awaitRequests(1);
      Order other = RIG.get(caller, server, "/long").with("upgrade", upgrade);
      Pending write = other.sending("POST", "order").start();
      hung.outcome().isTimeout(caller.client());
      Eventually.holds("the stream is reset", server.requests().get(0)::wasAbandoned);
      hold.release();
      write.outcome().isOk();
      assertThat(server.requests()).extracting(Exchange::method).containsExactly("GET", "POST");
    }
  }

  @EachVersion
  void aDeadHttp2ConnectionIsLeftThoughACallStillWaitsOnIt(Caller caller) throws Exception {
    FaultServer server = RIG.server(Wire.HTTP2, OK, SILENCE, OK);
    RIG.get(caller, server, "/long").call().isOk();
    Pending waiting = RIG.get(caller, server, "/long").start();
    server.awaitRequests(2);
    server.silenceOpenConnections();
    Eventually.patiently(
        "a call succeeds", () -> !RIG.get(caller, server, "/attempt").call().failed());
    assertThat(waiting.isDone()).isFalse();
    waiting.cancel().outcome();
    Eventually.holds("the dead one is closed", () -> !server.connections().get(0).isOpen());
  }

  @EachVersion
  void aSilentFirstAddressDoesNotCostEveryCall(Caller caller) throws Exception {
    FaultServer server = RIG.server(OK);
    try (DeadAddress first = new DeadAddress(server.port())) {
      Order order =
          RIG.get(caller, server, "").with("url", server.url("at-2-1.seawall.test", "/attempt"));
      order.call().isTimeout(caller.client());
      Eventually.holds("a call succeeds", () -> !order.call().failed());
      assertThat(first.hasWaitingClient()).isFalse();
    }
  }

  @EachVersion
  void aBodyThatWasTooLargeToRecordIsNotSentAgain(Caller caller) throws Exception {
    FaultServer server = RIG.server(BUSY, OK);
    RIG.get(caller, server, "/writes").sending("PUT", "x".repeat(70_000)).call().is(503, "busy");
    assertThat(server.requests()).hasSize(1);
  }

  @EachVersion
  void aKeyThatTheBodyFunctionSetsMakesAPostRepeatable(Caller caller) throws Exception {
    for (Wire wire : caller.plainWires()) {
      FaultServer server = RIG.server(wire, BUSY, BUSY, OK);
      Order post = RIG.get(caller, server, "/writes").sending("POST", "order");
      post.with("source", "stream").call().is(503, "busy");
      post.header("Idempotency-Key", "k1").call().isOk();
      assertThat(server.requests())
          .extracting(request -> request.header("Idempotency-Key") + " " + request.body())
          .containsExactly("null order", "k1 order", "k1 order");
    }
  }

  @EachVersion
  void aWriteWithNoBodyIsRepeatedWithItsFirstKey(Caller caller) throws Exception {
    for (Wire wire : caller.plainWires()) {
      FaultServer server = RIG.server(wire, BUSY, OK);
      Order post = RIG.get(caller, server, "/writes").sending("POST", "").with("source", "none");
      post.with("newKeys", true).call().isOk();
      assertThat(server.requests().get(1).head()).isEqualTo(server.requests().get(0).head());
    }
  }

  @EachVersion
  void anEmptyBodyIsNotReadTwice(Caller caller) throws Exception {
    for (String source : List.of("buffer", "hot")) {
      FaultServer server = RIG.server(BUSY, OK);
      RIG.get(caller, server, "/writes").sending("PUT", "").with("source", source).call().isOk();
    }
  }

  @EachVersion
  void aRepeatedWriteWithNoBodyFollowsSeeOther(Caller caller) throws Exception {
    FaultServer server = RIG.server(BUSY, status(303, "", "Location: /result"), OK);
    RIG.get(caller, server, "/writes").sending("PUT", "").with("source", "none").call().isOk();
    assertThat(server.requests()).extracting(Exchange::method).containsExactly("PUT", "PUT", "GET");
  }

  @EachVersion
  void droppingAResponseWhoseRetryWasRefusedSparesTheNextCall(Caller caller) throws Exception {
    Hold hold = new Hold();
    FaultServer server = RIG.server(BUSY, hold.then(OK));
    Pending refused = RIG.get(caller, server, "/once").with("style", "head").start();
    server.awaitRequests(1);
    // Within the backoff, and once the pool may have its connection back.
    Thread.sleep(700);
    Pending write = RIG.get(caller, server, "/long").sending("POST", "order").start();
    refused.outcome().is(503, "");
    assertThat(Eventually.within(500, write::isDone)).isFalse();
    hold.release();
    write.outcome().isOk();
  }

  @EachVersion
  void aBodyIsRepeatedThoughACallbackAddsAHandlerAndACookie(Caller caller) throws Exception {
    FaultServer server = RIG.server(BUSY, OK);
    RIG.get(caller, server, "/writes").sending("PUT", "order").with("callback", true).call().isOk();
    assertThat(server.requests())
        .extracting(request -> request.header("Cookie") + " " + request.body())
        .containsExactly("shop=7 order", "shop=7 order");
  }

  @EachVersion
  void aSupplierOfAddressesLosesNoTurn(Caller caller) throws Exception {
    FaultServer first = RIG.server(OK);
    FaultServer second = RIG.server(OK);
    Order order = RIG.get(caller, first, "").with("turns", first.port() + " " + second.port());
    order.with("url", "/unmatched").call().isOk();
    order.with("url", "/long").call().isOk();
    // 1.0 spends the first answer on the request's URL.
    FaultServer asWithNoAgent = caller.client().equals(Client.REACTOR_OLD) ? second : first;
    assertThat(asWithNoAgent.requests()).hasSize(2);
  }

  @EachVersion
  void aRepeatedBodyFollowsARedirectOnlyOnItsOwnHost(Caller caller) throws Exception {
    FaultServer other = RIG.server(OK);
    FaultServer server =
        RIG.server(
            BUSY,
            status(307, "", "Location: /moved"),
            status(307, "", "Location: " + other.url("/moved")));
    Order put = RIG.get(caller, server, "/writes").sending("PUT", "order").with("source", "stream");
    put.header("X-Api-Key", "s3cret").call().isFailure(IOException.class);
    assertThat(server.requests())
        .extracting(Exchange::body)
        .containsExactly("order", "order", "order");
    assertThat(other.requests()).isEmpty();
  }

  @EachVersion
  void aCancelEndsTheExchangeOrTheBackoffAndFreesThePermit(Caller caller) throws Exception {
    for (Reply reply : List.of(SILENCE, BUSY.then(SILENCE))) {
      FaultServer server = RIG.server(reply);
      Pending call = RIG.get(caller, server, "/slow").start();
      server.awaitRequests(1);
      assertThat(call.cancel().outcome().messages()).doesNotContain("seawall");
      server.awaitIdle();
      assertThat(Eventually.within(1200, () -> server.requests().size() > 1)).isFalse();
      RIG.get(caller, server.script(OK), "/slow").call().isOk();
    }
  }

  @EachVersion
  void onlyTheFirstHostIsToldTheTimeLeft(Caller caller) throws Exception {
    FaultServer other = RIG.server(OK);
    FaultServer server = RIG.server(status(302, "", "Location: " + other.url("/")));
    RIG.get(caller, server, "/header").header("X-Timeout-Ms", "90000").call().isOk();
    assertThat(Integer.valueOf(server.requests().get(0).header("X-Timeout-Ms")))
        .isBetween(10_000, 20_000);
    assertThat(other.requests().get(0).header("X-Timeout-Ms")).isEqualTo("90000");
  }

  @EachVersion
  void aRedirectOnTheStreamOfAnUpgradeLeavesTheHostToo(Caller caller) throws Exception {
    FaultServer other = RIG.server(OK);
    FaultServer server = RIG.server(Wire.HTTP2, status(302, "", "Location: " + other.url("/")));
    assumeFalse(caller.client().equals(Client.REACTOR_OLD), "it does not follow that redirect");
    RIG.get(caller, server, "/header").with("upgrade", true).call().isOk();
    assertThat(other.requests().get(0).head()).doesNotContainKey("x-timeout-ms");
  }

  @EachVersion
  void whatItCannotHaveIsNamedOnce(Caller caller) throws Exception {
    FaultServer server = RIG.server(BUSY);
    RIG.get(caller, server, "/spare").call(2).forEach(outcome -> outcome.is(503, "busy"));
    RIG.get(caller, server, "/fault").call(2).forEach(it -> it.isFailure(IOException.class));
    assertThat(server.requests()).hasSize(2);
    RIG.get(caller, server, "").with("url", server.url("at-1.seawall.test", "/connect")).call(2);
    assertThat(RIG.app(caller.client(), true).stderrWith("cannot have timeout.connect"))
        .containsOnlyOnce("Reactor Netty cannot have timeout.connect on a name look-up")
        .containsOnlyOnce("Reactor Netty cannot have fallback")
        .containsOnlyOnce("Reactor Netty cannot have a status")
        .doesNotContain("are not protected");
  }
}
