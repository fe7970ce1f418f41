package io.seawall.it.http;

import static io.seawall.it.support.http.Reply.OK;
import static io.seawall.it.support.http.Reply.RESET;
import static io.seawall.it.support.http.Reply.SILENCE;
import static io.seawall.it.support.http.Reply.drip;
import static io.seawall.it.support.http.Reply.status;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.it.support.Eventually;
import io.seawall.it.support.http.Exchange;
import io.seawall.it.support.http.FaultServer;
import io.seawall.it.support.http.Reply;
import io.seawall.it.support.http.Wire;
import java.io.IOException;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** What is particular to Apache's asynchronous clients, on the oldest and the newest of each. */
final class AsyncApacheIT {
  private static final Reply BUSY = status(503, "busy");
  private static final Caller FOUR = new Caller(Client.ASYNC_4, true);
  private static final Caller FIVE = new Caller(Client.ASYNC_5, true);

  @RegisterExtension
  static final HttpRig RIG =
      new HttpRig(
          """
          - {name: attempt, match: {path: /attempt}, timeout: 1s}
          - {name: long, match: {path: /long}, timeout: 1m}
          - {name: one, match: {path: /one}, bulkhead: 1}
          - {name: queue, match: {path: /queue}, bulkhead: {max-concurrent: 2, max-wait: 1m}}
          - {name: slow, match: {path: /slow}, retry: {backoff: 1s, jitter: none}}
          - {name: crowded, match: {path: /crowded}, retry: {backoff: 2s, jitter: none}, bulkhead: 1}
          - {name: put, match: {path: /put}, retry: {backoff: 1ms, methods: [PUT]}}
          - {name: cut, match: {path: /cut}, timeout: 1s, retry: {backoff: 1ms, methods: [PUT]}}
          - {name: brief, match: {path: /brief}, timeout: 300ms}
          - {name: connect, match: {path: /connect}, timeout: {connect: 5s}}
          - {name: covered, match: {path: /covered}, fallback: {status: 200, body: spare}}
          - {name: paced, match: {path: /paced}, rate-limit: {rate: 1/s, burst: 1, max-wait: 1m}}
          - name: racing
            match: {path: /racing}
            timeout: 40ms
            retry: {attempts: 2, backoff: 1ms, budget: off}
          """,
          Wire.HTTP1,
          Wire.HTTP2);

  static Stream<Caller> versions() {
    return Caller.of(Client.ALL.stream().filter(client -> client.family().isPushing()).toList());
  }

  static Stream<Caller> version4() {
    return versions().filter(caller -> caller.client().family().equals(Client.Family.ASYNC_4));
  }

  static Stream<Caller> version5() {
    return versions().filter(caller -> caller.client().family().equals(Client.Family.ASYNC_5));
  }

  static Stream<Arguments> sharingConnections() {
    return Stream.concat(
        version5().map(caller -> Arguments.of(caller, "http2-only")),
        Stream.of(Arguments.of(FIVE, "multiplexing")));
  }

  @ParameterizedTest
  @MethodSource("versions")
  void aSlowProducerAndASlowConsumerOutliveTheTimeout(Caller caller) throws Exception {
    for (Wire wire : caller.plainWires()) {
      FaultServer server = RIG.server(wire, OK);
      FaultServer large = RIG.server(wire, status(200, "").then(drip("x".repeat(1000), 300, 0)));
      Pending download = RIG.get(caller, large, "/attempt").with("dawdle", 2000).start();
      Order upload = RIG.get(caller, server, "/attempt").sending("PUT", "01234567");
      upload.with("source", "paced").call().isOk().took(2000);
      assertThat(server.requests()).extracting(Exchange::body).containsExactly("01234567");
      assertThat(download.outcome().is(200, "x".repeat(200)).seen().number("length"))
          .isEqualTo(300_000);
    }
  }

  @ParameterizedTest
  @MethodSource("versions")
  void theClockRunsAgainOnceTheyAreBack(Caller caller) throws Exception {
    FaultServer stalls = RIG.server(status(200, "start").then(SILENCE));
    FaultServer silent = RIG.server(SILENCE);
    Pending download = RIG.get(caller, stalls, "/attempt").with("dawdle", 1500).start();
    Order upload = RIG.get(caller, silent, "/attempt").sending("PUT", "012345");
    HttpOutcome outcome = upload.with("source", "paced").call().isTimeout(caller.client());
    assertThat(List.of(outcome, download.outcome().isTimeout(caller.client())))
        .allMatch(ended -> ended.millis() > 1500)
        .allMatch(ended -> ended.seen().text("ended").contains("the callback, the consumer"));
    stalls.awaitIdle();
    silent.awaitIdle();
  }

  @ParameterizedTest
  @MethodSource("versions")
  void aConsumerThatWantsNoMoreKeepsNoPermit(Caller caller) throws Exception {
    FaultServer server = RIG.server(status(200, "start").then(SILENCE), OK);
    Order order = RIG.get(caller, server, "/one");
    RIG.get(caller, server, "/one").with("withholds", true).with("neglect", "leak").call();
    Eventually.holds("another call is let in", () -> !order.call().failed());
  }

  @ParameterizedTest
  @MethodSource("versions")
  void uploadsKeepTheirPlacesInTheBulkhead(Caller caller) throws Exception {
    Hold hold = new Hold();
    FaultServer server = RIG.server(hold.then(OK));
    List<Pending> calls = RIG.get(caller, server, "/queue").sending("POST", "order").start(6);
    server.awaitRequests(2);
    assertThat(Eventually.within(500, () -> server.requests().size() > 2)).isFalse();
    hold.release();
    Pending.outcomes(calls).forEach(HttpOutcome::isOk);
  }

  @ParameterizedTest
  @MethodSource("versions")
  void aRetryThatIsRejectedLeavesTheHeldResponseToASlowConsumer(Caller caller) throws Exception {
    FaultServer server = RIG.server(status(503, "x".repeat(200_000)), SILENCE);
    Pending call = RIG.get(caller, server, "/crowded").with("dawdle", 100).start();
    server.awaitRequests(1);
    RIG.get(caller, server, "/crowded").takeThePermit(server);
    assertThat(call.outcome().is(503, "x".repeat(200)).seen().number("length")).isEqualTo(200_000);
  }

  @ParameterizedTest
  @MethodSource("version5")
  void theClientsOwnRetryDoesNotAnswerOurTimeout(Caller caller) throws Exception {
    FaultServer server = RIG.server(SILENCE, OK);
    Order write = RIG.get(caller, server, "/attempt").sending("POST", "order");
    write.with("ownRetries", "eager").call().isTimeout(caller.client());
    assertThat(Eventually.within(500, () -> server.requests().size() > 1)).isFalse();
    server.awaitIdle();
  }

  @ParameterizedTest
  @MethodSource("version5")
  void aTimeoutJustAfterALeaseDoesNotFailTheCallThatGaveTheConnectionBack(Caller caller)
      throws Exception {
    Hold hold = new Hold();
    // A redirect to another host gives the connection back before the call has ended.
    Reply moved = status(302, "moved", "Location: " + RIG.server(OK).url("/long"));
    FaultServer server = RIG.server(hold.then(moved), OK);
    Pending healthy = RIG.get(caller, server, "/long").with("pool", 1).start();
    server.awaitRequests(1);
    Pending next =
        RIG.get(caller, server, "/attempt").with("pool", 1).with("stumbles", 1500).start();
    assertThat(next.within(300)).isEmpty();
    hold.release();
    next.outcome().isTimeout(caller.client());
    healthy.outcome().isOk();
    RIG.get(caller, server, "/long").with("pool", 1).call().isOk();
  }

  @ParameterizedTest
  @MethodSource("sharingConnections")
  void aTimeoutResetsOnlyItsOwnStream(Caller caller, String via) throws Exception {
    Hold hold = new Hold();
    FaultServer server = RIG.server(Wire.HTTP2, OK, hold.then(OK), SILENCE, OK);
    Order patient = RIG.get(caller, server, "/long").with("via", via);
    patient.call().isOk();
    Pending neighbour = patient.start();
    server.awaitRequests(2);
    RIG.get(caller, server, "/attempt").with("via", via).call().isTimeout(caller.client());
    Eventually.holds("the stream is reset", server.requests().get(2)::wasAbandoned);
    patient.call().isOk();
    hold.release();
    neighbour.outcome().isOk();
    assertThat(server.requests()).hasSize(4);
    assertThat(server.requests().get(2).connection())
        .isSameAs(server.requests().get(1).connection());
  }

  @ParameterizedTest
  @MethodSource("version5")
  void aWriteThatTimesOutWaitingForAStreamIsNeverSent(Caller caller) throws Exception {
    Hold hold = new Hold();
    FaultServer server = RIG.server(Wire.HTTP2, OK, hold.then(OK), OK);
    server.limitStreams(1);
    Order patient = RIG.get(caller, server, "/long").with("via", "http2-only");
    patient.call().isOk();
    Pending first = patient.start();
    server.awaitRequests(2);
    Order write = RIG.get(caller, server, "/attempt").with("via", "http2-only");
    write.with("method", "DELETE").call().isTimeout(caller.client());
    hold.release();
    first.outcome().isOk();
    patient.call().isOk();
    assertThat(server.requests()).extracting(Exchange::method).doesNotContain("DELETE");
    assertThat(server.connections()).hasSize(1);
  }

  @ParameterizedTest
  @MethodSource("sharingConnections")
  void ourTimeoutsDoNotKeepADeadSharedConnectionPastItsSocketTimeout(Caller caller, String via)
      throws Exception {
    FaultServer server = RIG.server(Wire.HTTP2, OK);
    Order order = RIG.get(caller, server, "/brief").with("via", via).with("ownTimeouts", 1500);
    Eventually.holds("a call succeeds", () -> !order.call().failed());
    server.silenceOpenConnections();
    order.call().isFailure(IOException.class);
    Eventually.holds("the connection is replaced", () -> !order.call().failed());
  }

  @Test
  void aTimeoutClosesAnHttp2ConnectionInAnyPoolThatDoesNotShareIt() throws Exception {
    FaultServer server = RIG.server(Wire.HTTP2, OK, SILENCE, OK);
    Order patient = RIG.get(FIVE, server, "/long").with("via", "offlock");
    patient.call().isOk();
    RIG.get(FIVE, server, "/attempt").with("via", "offlock").call().isTimeout(FIVE.client());
    Eventually.holds("the stream is given up", server.requests().get(1)::wasAbandoned);
    patient.call().isOk();
    assertThat(server.requests().get(2).connection())
        .isNotSameAs(server.requests().get(1).connection());
  }

  @ParameterizedTest
  @MethodSource("version5")
  void aClientWithNoSettingsCanBeCancelled(Caller caller) throws Exception {
    FaultServer server = RIG.server(SILENCE);
    Pending call = RIG.get(caller, server, "/long").with("via", "default").start();
    server.awaitRequests(1);
    assertThat(call.cancel().outcome().failed()).isTrue();
    server.awaitIdle();
  }

  @ParameterizedTest
  @MethodSource("version5")
  void theClientsOwnRetryDoesNotAnswerAHeldResponseThatBreaks(Caller caller) throws Exception {
    FaultServer server = RIG.server(status(500, "start").then(RESET.after(30)), OK);
    Order order = RIG.get(caller, server, "/covered").with("ownRetries", "eager");
    HttpOutcome outcome = order.call().is(200, "spare");
    assertThat(outcome.seen().text("context")).isEmpty();
    assertThat(server.requests()).hasSize(1);
  }

  @ParameterizedTest
  @MethodSource("versions")
  void whatAnInterceptorFindsOnTheCallersThreadSurvivesAWaitAndARetry(Caller caller)
      throws Exception {
    for (String path : List.of("/queue", "/paced", "/put")) {
      FaultServer server = RIG.server(BUSY.after(200), OK.after(200));
      Pending.outcomes(
          RIG.get(caller, server, path).sending("PUT", "x").with("tenant", "7").start(3));
      assertThat(server.requests())
          .as(path)
          .hasSize(path.equals("/put") ? 4 : 3)
          .allMatch(request -> "7".equals(request.header("X-Tenant")));
    }
  }

  @ParameterizedTest
  @MethodSource("version4")
  void anInterceptorsRequestThroughTheSameClientIsTimed(Caller caller) throws Exception {
    FaultServer server = RIG.server(SILENCE);
    for (String path : List.of("/long", "/unmatched")) {
      Order order = RIG.get(caller, server, path).with("token", server.url("/brief"));
      assertThat(order.call().isFailure(IOException.class).messages()).contains("policy 'brief'");
    }
  }

  /** The driver complains if it is. */
  @ParameterizedTest
  @MethodSource("version5")
  void aDecompressorIsNotFreedWhileAtWork(Caller caller) throws Exception {
    FaultServer server = RIG.server(status(200, "start").then(SILENCE));
    RIG.get(caller, server, "/attempt").with("decoding", 1500).call().isTimeout(caller.client());
    server.awaitIdle();
  }

  /** -Drounds=N lengthens it. The driver complains of whatever ends twice. */
  @ParameterizedTest
  @MethodSource("versions")
  void timeoutsAndCancelsAtAnyMomentLeaveThePoolWhole(Caller caller) throws Exception {
    for (Wire wire : List.of(Wire.HTTP1, Wire.HTTP1_TLS)) {
      Random random = new Random(1);
      List<Reply> replies =
          List.of(OK, OK.after(35), status(200, "o").then(drip("k", 1, 35)), BUSY, RESET, SILENCE);
      FaultServer server =
          RIG.server(wire, exchange -> replies.get(random.nextInt(replies.size())).serve(exchange));
      Order order = RIG.get(caller, server, "/racing").with("pool", 3);
      for (int round = 0; round < Integer.getInteger("rounds", 6); round++) {
        List<Pending> calls = order.start(8);
        calls.get(random.nextInt(8)).cancel();
        Pending.outcomes(calls).stream()
            .filter(outcome -> !outcome.failed() && outcome.status() == 200)
            .forEach(HttpOutcome::isOk);
      }
      server.awaitIdle();
      Hold hold = new Hold();
      AtomicInteger held = new AtomicInteger();
      server.script(
          ((Reply) exchange -> held.addAndGet(exchange.target().equals("/long") ? 1 : 0))
              .then(hold)
              .then(OK));
      List<Pending> last = RIG.get(caller, server, "/long").start(3);
      Eventually.holds("the pool lends all three connections", () -> held.get() == 3);
      hold.release();
      Pending.outcomes(last).forEach(HttpOutcome::isOk);
    }
  }

  @ParameterizedTest
  @MethodSource("version4")
  void aRequestThatTheApplicationReusesIsRetriedAsItWas(Caller caller) throws Exception {
    FaultServer server = RIG.server(BUSY, OK);
    RIG.get(caller, server, "/slow").header("X-Tenant", "7").with("reused", true).call().isOk();
    assertThat(server.requests())
        .extracting(request -> request.target() + " " + request.header("X-Tenant"))
        .containsExactly("/slow 7", "/slow 7");
  }

  @ParameterizedTest
  @MethodSource("version4")
  void aFileThatWasSentWithoutCopyingIsNotSentAgain(Caller caller) throws Exception {
    FaultServer server = RIG.server(BUSY, OK);
    Order upload = RIG.get(caller, server, "/put").sending("PUT", "contents");
    upload.with("source", "zero-copy").call().is(503, "busy");
    assertThat(server.requests()).extracting(Exchange::body).containsExactly("contents");
  }

  @ParameterizedTest
  @MethodSource("versions")
  void aRepeatableBodyThatWasHalfSentIsNotSentAgain(Caller caller) throws Exception {
    FaultServer server = RIG.server(OK);
    server.blockUploads();
    Order upload = RIG.get(caller, server, "/cut").sending("PUT", "").with("large", true);
    upload.call().isTimeout(caller.client());
    assertThat(server.connections()).hasSizeLessThan(2);
  }

  @ParameterizedTest
  @MethodSource("versions")
  void closingTheClientEndsItsCallsAndFreesTheirPermits(Caller caller) throws Exception {
    FaultServer server = RIG.server(SILENCE);
    Order order = RIG.get(caller, server, "/queue").with("then", "close").with("pool", 1);
    List<Pending> calls = order.start(4);
    server.awaitRequests(1);
    assertThat(calls.get(0).within(500)).isEmpty();
    calls.get(0).cancel();
    assertThat(Pending.outcomes(calls)).allMatch(HttpOutcome::failed);
    Hold hold = new Hold();
    List<Pending> later = RIG.get(caller, server.script(hold.then(OK)), "/queue").start(2);
    server.awaitRequests(3);
    hold.release();
    Pending.outcomes(later).forEach(HttpOutcome::isOk);
  }

  @ParameterizedTest
  @MethodSource("version5")
  void aGracefulCloseWaitsForARetry(Caller caller) throws Exception {
    FaultServer server = RIG.server(BUSY, OK);
    Pending call = RIG.get(caller, server, "/slow").with("then", "close").start();
    server.awaitRequests(1);
    assertThat(call.within(300)).isEmpty();
    call.cancel().outcome().isOk();
  }

  @Test
  void theMinimalClientOfVersion4IsTimedUnlessItPipelines() throws Exception {
    FaultServer server = RIG.server(SILENCE);
    RIG.get(FOUR, server, "/attempt").with("via", "minimal").call().isTimeout(FOUR.client());
    server.awaitIdle();
    assertThat(RIG.app(FOUR.client(), true).stderr()).doesNotContain("not protected");
    RIG.get(FOUR, RIG.server(OK), "/long").with("via", "pipelining").call().is(200, "");
    RIG.app(FOUR.client(), true).stderrWith("pipelined calls through Apache HttpAsyncClient");
  }

  @Test
  void whatVersion5CannotHaveIsNamedInTheLog() throws Exception {
    App app = RIG.app(FIVE.client(), true);
    RIG.get(FIVE, RIG.server(Wire.HTTP2, OK), "/connect").with("via", "http2-only").call().isOk();
    assertThat(app.stderrWith("HTTP/2-only client cannot have timeout.connect"))
        .doesNotContain("not protected");
    RIG.get(FIVE, RIG.server(OK), "/long").with("via", "minimal").call().isOk();
    app.stderrWith("minimal asynchronous clients are not protected");
  }

  @Test
  void version50WorksAndIsNamedInTheLog() throws Exception {
    Caller old = new Caller(Client.ASYNC_5.with("Async 5.0", "commons apache5.0"), true);
    RIG.get(old, RIG.server(BUSY), "/slow").call().is(503, "busy");
    RIG.app(old.client(), true).stderrWith("async before 5.1 are not protected");
  }
}
