package io.seawall.it.http;

import static io.seawall.it.support.http.Reply.OK;
import static io.seawall.it.support.http.Reply.SILENCE;
import static io.seawall.it.support.http.Reply.drip;
import static io.seawall.it.support.http.Reply.status;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.it.support.Eventually;
import io.seawall.it.support.http.Exchange;
import io.seawall.it.support.http.FaultServer;
import io.seawall.it.support.http.Reply;
import io.seawall.it.support.http.Wire;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What a timeout ends, and what it must leave alone. */
final class TimeoutIT {
  @RegisterExtension
  static final HttpRig RIG =
      new HttpRig(
          """
          - {name: attempt, match: {path: /attempt}, timeout: 1s}
          - {name: long, match: {path: /long}, timeout: 1m, retry: {backoff: 1ms}}
          - {name: idle, match: {path: /idle}, timeout: {attempt: none, idle: 1s}}
          - name: total
            match: {path: /total}
            timeout: {attempt: 1s, total: 2500ms}
            retry: {attempts: 10, backoff: 1ms}
          - name: drip
            match: {path: /drip}
            timeout: {total: 2s}
            breaker: {consecutive-failures: 2, open: 1m}
          """,
          Wire.HTTP1,
          Wire.HTTP2);

  @EachCaller
  void theTotalEndsTheLastTryEarly(Caller caller) throws Exception {
    FaultServer server = RIG.server(SILENCE);
    RIG.get(caller, server, "/total").call().isTimeout(caller.client()).took(2500);

    server.awaitIdle();
    assertThat(server.requests()).hasSizeBetween(2, 3).allMatch(Exchange::wasAbandoned);
  }

  @EachCaller
  void theWaitsForHeadersAndBodyShareOneAttempt(Caller caller) throws Exception {
    FaultServer server = RIG.server(status(200, "o").after(900).then(drip("k", 1, 900)));
    RIG.get(caller, server, "/attempt").call().isTimeout(caller.client()).took(1000);
  }

  @EachCaller
  void aDripEndsAtTheTotalAndIsNoFailureOfTheHost(Caller caller) throws Exception {
    FaultServer server = RIG.server(status(200, "").then(drip("x", 1000, 200)));
    Order order = RIG.get(caller, server, "/drip").with("ownTimeouts", 1000);
    Pending alone = RIG.alone(caller, server, "/drip").with("ownTimeouts", 1000).start();

    order.call(2).forEach(outcome -> outcome.isTimeout(caller.client()).took(2000));
    server.script(status(200, "ok"));
    order.call().is(200, "ok");
    assertThat(alone.isDone()).as("the client's own timeouts end a drip").isFalse();
  }

  @ParameterizedTest
  @MethodSource("io.seawall.it.http.Caller#modern")
  void onHttp2ATimeoutSparesTheOtherStreams(Caller caller) throws Exception {
    Hold hold = new Hold();
    FaultServer server = RIG.server(Wire.HTTP2, OK, hold.then(OK), SILENCE, OK);
    RIG.get(caller, server, "/long").call().isOk();
    Pending other = RIG.get(caller, server, "/long").start();
    server.awaitRequests(2);

    RIG.get(caller, server, "/attempt").call().isTimeout(caller.client());
    Eventually.holds("the stream is reset", server.requests().get(2)::wasAbandoned);
    RIG.get(caller, server, "/long").call().isOk();
    hold.release();

    other.outcome().isOk();
    assertThat(server.requests()).hasSize(4);
    assertThat(server.requests().get(2).connection())
        .isSameAs(server.requests().get(1).connection());
  }

  @ParameterizedTest
  @MethodSource("io.seawall.it.http.Caller#modern")
  void aRetryLeavesADeadHttp2Connection(Caller caller) throws Exception {
    FaultServer server = RIG.server(Wire.HTTP2, OK);
    RIG.get(caller, server, "/long").call().isOk();
    server.silenceOpenConnections();

    RIG.get(caller, server, "/total").call().isOk().took(1000);
    assertThat(server.connections()).hasSize(2);
    Eventually.holds("the dead one is closed", () -> !server.connections().get(0).isOpen());
  }

  @EachCaller
  void theApplicationsOwnShorterTimeoutWins(Caller caller) throws Exception {
    FaultServer server = RIG.server(SILENCE);
    for (String own : List.of("callTimeout", "ownTimeouts")) {
      Pending alone = RIG.alone(caller, server, "/long").with(own, 1000).start();
      HttpOutcome outcome =
          RIG.get(caller, server, "/long").sending("POST", "x").with(own, 1000).call();

      assertThat(outcome.took(1000).types().get(0)).isEqualTo(alone.outcome().types().get(0));
      assertThat(outcome.messages()).doesNotContain("seawall");
    }
  }

  @EachCaller
  void idleEndsASilenceBeforeOrInTheBody(Caller caller) throws Exception {
    FaultServer silent = RIG.server(SILENCE);
    FaultServer stalls = RIG.server(status(200, "").then(drip("x", 5, 300)).then(SILENCE));
    Pending inBody = RIG.get(caller, stalls, "/idle").start();

    RIG.get(caller, silent, "/idle").call().isTimeout(caller.client()).took(1000);
    inBody.outcome().isTimeout(caller.client()).took(2500);
    silent.awaitIdle();
    stalls.awaitIdle();
  }

  @EachCaller
  void idleEndsAnUploadThatIsNotRead(Caller caller) throws Exception {
    FaultServer server = RIG.server(SILENCE);
    server.ignoreUploads();
    RIG.get(caller, server, "/idle")
        .with("method", "PUT")
        .with("large", true)
        .call()
        .isTimeout(caller.client())
        .took(1000);
    server.readUploads();
    server.awaitIdle();
  }

  @EachCaller
  void idleSparesALongUpload(Caller caller) throws Exception {
    FaultServer server = RIG.server(OK);
    String body = "0123456789";
    RIG.get(caller, server, "/idle")
        .sending("PUT", body)
        .with("source", "slow")
        .call()
        .isOk()
        .took(2500);
    assertThat(server.requests()).extracting(Exchange::body).containsExactly(body);
  }

  @EachCaller
  void idleSparesALongDownload(Caller caller) throws Exception {
    FaultServer server =
        RIG.server(status(200, "", "Content-Type: application/x-ndjson").then(drip("x", 12, 250)));
    RIG.get(caller, server, "/idle").call().is(200, "x".repeat(12));
    assertThat(server.requests()).hasSize(1);
  }

  @EachCaller
  void aSlowReaderIsNotCut(Caller caller) throws Exception {
    FaultServer server = RIG.server(status(200, "").then(drip("x".repeat(1000) + "\n", 200, 0)));
    List<Pending> calls = new ArrayList<>();
    for (String style :
        caller.isJdk() ? List.of("stream", "ofLines", "ofPublisher") : List.of("stream")) {
      for (String path : List.of("/attempt", "/idle")) {
        calls.add(RIG.get(caller, server, path).with("style", style).with("dawdle", 2000).start());
      }
    }
    assertThat(Pending.outcomes(calls))
        .noneMatch(HttpOutcome::failed)
        .allMatch(outcome -> outcome.seen().number("length") >= 200_000);
  }

  @EachCaller
  void aPauseOfTheServerIsNotChargedWhileTheReaderIsAway(Caller caller) throws Exception {
    FaultServer server = RIG.server(status(200, "o\n").then(drip("k\n", 1, 1500)));
    Order order = RIG.get(caller, server, "/attempt").with("dawdle", 2000);
    Pending lines = order.with("style", "ofLines").start();

    order.with("style", "stream").call().is(200, "o\nk\n");
    lines.outcome().is(200, caller.isJdk() ? "ok" : "o\nk\n");
  }

  @EachCaller
  void anEventStreamOutlivesTheAttempt(Caller caller) throws Exception {
    Reply head = status(200, "", "Content-Type: text/event-stream; charset=utf-8");
    FaultServer server = RIG.server(head.then(drip("data: x\n\n", 2, 1400)));
    RIG.get(caller, server, "/attempt").with("style", "events").call().is(200, "xx");
    assertThat(server.requests()).hasSize(1);
  }

  @EachClient
  void idleEndsAnEventStreamThatFallsSilent(Caller caller) throws Exception {
    FaultServer server =
        RIG.server(status(200, "data: x\n\n", "Content-Type: text/event-stream").then(SILENCE));
    RIG.get(caller, server, "/idle")
        .with("style", "events")
        .call()
        .isTimeoutInBody(caller.client())
        .took(1000);
    server.awaitIdle();
  }

  @ParameterizedTest
  @MethodSource("io.seawall.it.http.Caller#modernBlocking")
  void aQuietWebSocketOutlivesTheAttempt(Caller caller) throws Exception {
    FaultServer server = RIG.server(Reply.webSocket(2500, "late"));
    RIG.get(caller, server, "/attempt").with("style", "websocket").call().is(101, "late");
  }

  @EachClient
  void theHandshakeOfAStreamIsTimed(Caller caller) throws Exception {
    FaultServer server = RIG.server(SILENCE);
    for (String style : List.of("events", "websocket")) {
      RIG.get(caller, server, "/attempt")
          .with("style", style)
          .call()
          .isTimeout(caller.client())
          .took(1000);
      server.awaitIdle();
    }
  }

  @ParameterizedTest
  @MethodSource("io.seawall.it.http.Caller#okHttp")
  void anHttp2SocketThatBlocksAnUploadIsClosedOnceTheOtherCallsAreDone(Caller caller)
      throws Exception {
    Hold answer = new Hold();
    FaultServer server = RIG.server(Wire.HTTP2, answer.then(OK));
    Pending other = RIG.get(caller, server, "/long").start();
    server.awaitRequests(1);
    server.blockUploads();

    Order upload = RIG.get(caller, server, "/attempt").with("method", "PUT").with("large", true);
    Pending stuck = upload.start();
    assertThat(other.within(4000)).as("left alone").isEmpty();
    answer.release();

    other.outcome().isOk();
    stuck.outcome().isTimeout(caller.client()).took(caller.async() ? 1000 : 3500);
    assertThat(server.requests())
        .extracting(request -> request.method())
        .containsExactly("GET", "PUT");
  }
}
