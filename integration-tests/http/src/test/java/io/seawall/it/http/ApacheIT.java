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
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The traps of Apache's clients: the pool, their own resends, and closing that reads on. */
final class ApacheIT {
  private static final Reply BUSY = status(503, "busy");
  private static final Reply STALL = status(200, "half", "Content-Length: 1000").then(SILENCE);

  @RegisterExtension
  static final HttpRig RIG =
      new HttpRig(
          """
          - {name: timed, match: {path: /timed}, timeout: 1s}
          - {name: quick, match: {path: /quick}, retry: {backoff: 1ms, methods: [GET, PUT]}}
          - {name: paced, match: {path: /paced}, retry: {backoff: 2s, jitter: none}}
          - {name: breaker, match: {path: /breaker}, breaker: {statuses: 5xx, consecutive-failures: 2, open: 1m}}
          - {name: brief, match: {path: /brief}, timeout: 100ms}
          """);

  static Stream<Caller> all() {
    return Client.ALL.stream()
        .filter(client -> client.family().isApache())
        .map(client -> new Caller(client, false));
  }

  /** DefaultHttpClient has no minimal form, and no pause after a status. */
  static Stream<Caller> built() {
    return all().filter(caller -> !caller.client().family().equals(Client.Family.APACHE_LEGACY));
  }

  @ParameterizedTest
  @MethodSource("all")
  void aDiscardedResponseGivesItsConnectionBackToAPoolOfOne(Caller caller) throws Exception {
    FaultServer server = RIG.server(BUSY.then(SILENCE), BUSY, OK);
    RIG.get(caller, server, "/quick").with("pool", 1).call(3).forEach(HttpOutcome::isOk);
  }

  @ParameterizedTest
  @MethodSource("all")
  void aPauseKeepsNoConnectionForABodyThatHasArrived(Caller caller) throws Exception {
    // Six bytes with the two line ends that follow, all in the packet of the head.
    Reply whole = exchange -> exchange.respond(503, "Content-Length: 6\r\n\r\nno");
    FaultServer server = RIG.server(whole, SILENCE);
    Pending pausing = RIG.get(caller, server, "/paced").with("pool", 1).start();
    server.awaitRequests(1);

    RIG.get(caller, server, "/unmatched").start();
    server.awaitRequests(2);
    assertThat(server.requests().get(1).target()).isEqualTo("/unmatched");
    assertThat(pausing.isDone()).isFalse();
  }

  @ParameterizedTest
  @MethodSource("all")
  void timeoutsInThePoolsQueueLeakNoConnection(Caller caller) throws Exception {
    FaultServer server = RIG.server(SILENCE);
    Pending.outcomes(RIG.get(caller, server, "/brief").with("pool", 2).start(40))
        .forEach(outcome -> outcome.isTimeout(caller.client()));
    server.awaitIdle();

    int before = server.requests().size();
    Hold hold = new Hold();
    List<Pending> calls = RIG.get(caller, server.script(hold.then(OK)), "/unmatched").start(2);
    server.awaitRequests(before + 2);
    hold.release();
    Pending.outcomes(calls).forEach(HttpOutcome::isOk);
  }

  @ParameterizedTest
  @MethodSource("all")
  void aClientThatResendsAfterAnyFailureDoesNotAfterOurAbort(Caller caller) throws Exception {
    for (Wire wire : caller.client().family().wires()) {
      FaultServer server = RIG.server(wire, OK, SILENCE, OK);
      RIG.get(caller, server, "/warm-up").with("ownRetries", "eager").call().isOk();
      HttpOutcome outcome =
          RIG.get(caller, server, "/timed").with("ownRetries", "eager").sending("POST", "x").call();

      assertThat(outcome.isTimeout(caller.client()).seen().flag("canceled")).isFalse();
      assertThat(Eventually.within(300, () -> server.requests().size() > 2)).isFalse();
    }
  }

  @ParameterizedTest
  @MethodSource("built")
  void aTimeoutEndsTheClientsOwnPauseAfterA503(Caller caller) throws Exception {
    FaultServer server = RIG.server(BUSY);
    Order order = RIG.get(caller, server, "/timed").with("ownRetries", "eager");
    order.call().isTimeout(caller.client()).took(1000);
    assertThat(server.requests()).hasSize(1);
  }

  @ParameterizedTest
  @MethodSource("built")
  void aSingleConnectionIsFreeAgainOnceTheCallerHasItsTimeout(Caller caller) throws Exception {
    FaultServer server = RIG.server(SILENCE);
    RIG.get(caller, server, "/timed").with("via", "single").call().isTimeout(caller.client());
    RIG.get(caller, server.script(OK), "/unmatched").with("via", "single").call().isOk();
  }

  @ParameterizedTest
  @MethodSource("built")
  void askingWhatIsAvailableOfAStalledCompressedBodyDoesNotHang(Caller caller) throws Exception {
    Reply head = exchange -> exchange.respond(200, "Content-Encoding: gzip", "Content-Length: 99");
    Order order = RIG.get(caller, RIG.server(head.then(SILENCE)), "/timed");
    order.with("neglect", "available").call().isTimeoutInBody(caller.client()).took(1000);
  }

  @ParameterizedTest
  @MethodSource("all")
  void closingAStalledBodyDoesNotHang(Caller caller) throws Exception {
    FaultServer server = RIG.server(STALL);
    RIG.get(caller, server, "/timed").with("neglect", "close-twice").call().is(200, "").took(1000);
    server.awaitIdle();
  }

  @ParameterizedTest
  @MethodSource("all")
  void theStreamCanStillBeCastAndAborted(Caller caller) throws Exception {
    FaultServer server = RIG.server(STALL);
    HttpOutcome unmatched = RIG.get(caller, server, "/unmatched").with("neglect", "abort").call();
    HttpOutcome outcome = RIG.get(caller, server, "/quick").with("neglect", "abort").call();

    // Version 5 complains when the response is closed afterwards.
    assertThat(outcome.messages()).isEqualTo(unmatched.messages());
    assertThat(outcome.causedBy(ClassCastException.class)).isFalse();
    server.awaitIdle();
  }

  @ParameterizedTest
  @MethodSource("all")
  void aResponseThatIsGivenUpUnreadCountsAsASuccess(Caller caller) throws Exception {
    for (String neglect : List.of("unread", "release")) {
      Reply broken = status(500, "broken");
      FaultServer server = RIG.server(broken, OK, broken, OK);
      assertThat(RIG.get(caller, server, "/breaker").with("neglect", neglect).call(4))
          .extracting(HttpOutcome::status)
          .containsExactly(500, 200, 500, 200);
    }
  }

  @ParameterizedTest
  @MethodSource("built")
  void aRequestThatCannotBeAbortedAndAMinimalClientAreProtected(Caller caller) throws Exception {
    for (String via : List.of("basic", "minimal")) {
      FaultServer server = RIG.server(BUSY, OK, SILENCE);
      RIG.get(caller, server, "/quick").with("via", via).call().isOk();
      RIG.get(caller, server, "/timed").with("via", via).call().isTimeout(caller.client());
      server.awaitIdle();
    }
  }

  @ParameterizedTest
  @MethodSource("all")
  void aStreamThatAnInterceptorUsedUpIsNotSentAgainEmpty(Caller caller) throws Exception {
    FaultServer server = RIG.server(BUSY, OK);
    RIG.get(caller, server, "/quick")
        .sending("PUT", "order")
        .with("source", "stream")
        .with("signed", true)
        .call()
        .is(503, "busy");
    assertThat(server.requests()).extracting(Exchange::body).containsExactly("order");
  }
}
