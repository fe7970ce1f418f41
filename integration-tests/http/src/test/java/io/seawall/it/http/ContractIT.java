package io.seawall.it.http;

import static io.seawall.it.support.http.Reply.OK;
import static io.seawall.it.support.http.Reply.RESET;
import static io.seawall.it.support.http.Reply.SILENCE;
import static io.seawall.it.support.http.Reply.status;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.seawall.it.support.Contract;
import io.seawall.it.support.Eventually;
import io.seawall.it.support.http.Connection;
import io.seawall.it.support.http.Exchange;
import io.seawall.it.support.http.FaultServer;
import io.seawall.it.support.http.Reply;
import io.seawall.it.support.http.Wire;
import java.net.ConnectException;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What each HTTP adapter owes the engine. A new client passes this suite first. */
@Contract
final class ContractIT {
  private static final Reply BUSY = status(503, "busy");
  private static final Reply BROKEN = status(502, "broken");

  @RegisterExtension
  static final HttpRig RIG =
      new HttpRig(
          """
          - {name: attempt, match: {path: /attempt}, timeout: 1s}
          - name: total
            match: {path: /total}
            timeout: {attempt: 1s, total: 2500ms}
            retry: {attempts: 10, backoff: 1ms}
          - {name: connect, match: {path: /connect}, timeout: {connect: 500ms}}
          - {name: plain, match: {path: /plain}, retry: {backoff: 1ms}, timeout: 1s}
          - name: unsent
            match: {path: /unsent}
            retry: {attempts: 15, backoff: 300ms, multiplier: 1, jitter: none, methods: []}
          - {name: quick, match: {path: /quick}, retry: {backoff: 1ms}}
          - {name: paced, match: {path: /paced}, retry: {backoff: 400ms, jitter: none}}
          - name: breaker
            match: {path: /breaker}
            timeout: 1m
            breaker: {consecutive-failures: 2, open: 1m}
          - {name: writes, match: {path: /writes}, retry: {backoff: 1ms, methods: [POST, PUT]}}
          - {name: one, match: {path: /one}, bulkhead: 1}
          - {name: eight, match: {path: /eight}, bulkhead: {max-concurrent: 8, max-wait: 20ms}}
          """);

  // The timeout aborts the attempt.

  @EachCaller
  void aTimeoutClosesTheSocketAndNamesThePolicyAndDestination(Caller caller) throws Exception {
    FaultServer server = RIG.server(SILENCE);
    HttpOutcome outcome = RIG.get(caller, server, "/attempt").call().isTimeout(caller.client());

    assertThat(outcome.took(1000).messages())
        .contains("attempt", "127.0.0.1:" + server.port(), "1s");
    Eventually.holds("closed", () -> server.connections().stream().noneMatch(Connection::isOpen));
    assertThat(server.requests()).singleElement().matches(Exchange::wasAbandoned);
  }

  @EachCaller
  void aTryThatTimedOutIsFollowedByOneThatSucceeds(Caller caller) throws Exception {
    FaultServer server = RIG.server(SILENCE, OK);
    HttpOutcome outcome = RIG.get(caller, server, "/total").call().isOk().took(1000);

    assertThat(server.requests()).hasSize(2);
    assertThat(outcome.seen().flag("canceled")).as("the call says it was cancelled").isFalse();
  }

  @EachCaller
  void theConnectTimeoutReachesTheClientsConnect(Caller caller) throws Exception {
    FaultServer server = RIG.unreachableServer();
    HttpOutcome outcome = RIG.get(caller, server, "/connect").call().isTimeout(caller.client());

    assertThat(outcome.took(500).messages()).contains("the connect limit of 500ms ran out");
  }

  // A write is repeated only with proof that nothing was sent.

  @EachCaller
  void aPostThatReachedTheServerIsNotSentAgain(Caller caller) throws Exception {
    for (Reply fault : List.of(RESET, SILENCE, BUSY)) {
      FaultServer server = RIG.server(fault, OK);
      HttpOutcome outcome = RIG.get(caller, server, "/plain").sending("POST", "order").call();

      assertThat(outcome.status()).isNotEqualTo(200);
      assertThat(server.requests()).extracting(Exchange::body).containsExactly("order");
    }
  }

  @EachCaller
  void aRefusedConnectAfterARedirectDoesNotProveThatNothingWasSent(Caller caller) throws Exception {
    try (FaultServer target = FaultServer.refusing(Wire.HTTP1)) {
      for (String body : List.of("order", "")) {
        FaultServer server = RIG.server(status(303, "", "Location: " + target.url("/done")));
        RIG.get(caller, server, "/plain")
            .sending("POST", body)
            .call()
            .isFailure(ConnectException.class);
        assertThat(server.requests()).hasSize(1);
      }
    }
  }

  @EachCaller
  void aPostThatWasNeverSentIsRetried(Caller caller) throws Exception {
    try (FaultServer server = FaultServer.refusing(Wire.HTTP1)) {
      Pending call = RIG.get(caller, server, "/unsent").sending("POST", "order").start();
      assertThat(call.within(1000)).isEmpty();
      server.heal();

      call.outcome().isOk();
      assertThat(server.requests()).extracting(Exchange::body).containsExactly("order");
    }
  }

  // The caller gets its client's usual responses and exceptions.

  @EachCaller
  void whenTriesRunOutTheLastResponseIsReadable(Caller caller) throws Exception {
    FaultServer server = RIG.server(BUSY, BUSY, status(502, "last", "X-Marker: last"), OK);
    HttpOutcome outcome = RIG.get(caller, server, "/quick").call().is(502, "last");
    assertThat(outcome.seen().text("marker")).isEqualTo("last");
  }

  @EachCaller
  void whenTriesRunOutTheLastExceptionHasItsUsualType(Caller caller) throws Exception {
    try (FaultServer server = FaultServer.refusing(Wire.HTTP1)) {
      HttpOutcome outcome =
          RIG.get(caller, server, "/paced").call().isFailure(ConnectException.class);
      assertThat(outcome.took(1200).messages()).doesNotContain("seawall");
    }
  }

  @EachCaller
  void anOpenBreakerKeepsCallsFromOneServerOnly(Caller caller) throws Exception {
    FaultServer server = RIG.server(BROKEN);
    Order order = RIG.get(caller, server, "/breaker");
    order.call(2).forEach(outcome -> outcome.is(502, "broken"));

    Pending.outcomes(order.start(50)).forEach(outcome -> outcome.isRefusal("breaker"));
    assertThat(server.requests()).hasSize(2);
    RIG.get(caller, RIG.server(OK), "/breaker").call().isOk();
  }

  // A request is replayed whole, or not at all.

  @EachCaller
  void aBodyFromAStreamIsRecordedAndSentAgainWhole(Caller caller) throws Exception {
    for (String source : List.of("stream", "wrapped-stream")) {
      String body = "0123456789".repeat(6000);
      FaultServer server = RIG.server(BUSY, RESET, status(204, ""));
      RIG.get(caller, server, "/writes")
          .sending("PUT", body)
          .with("source", source)
          .call()
          .is(204, "");

      String first = server.requests().get(0).body();
      assertThat(first.contains(body)).isTrue();
      assertThat(server.requests()).hasSize(3).allMatch(request -> request.body().equals(first));
    }
  }

  @EachCaller
  void aStreamTooLargeToRecordIsSentOnce(Caller caller) throws Exception {
    for (String source : List.of("stream", "wrapped-stream")) {
      String body = "0123456789".repeat(7000);
      FaultServer server = RIG.server(BUSY, OK);
      RIG.get(caller, server, "/writes")
          .sending("PUT", body)
          .with("source", source)
          .call()
          .is(503, "busy");
      assertThat(server.requests())
          .singleElement()
          .matches(request -> request.body().contains(body));
    }
  }

  @EachCaller
  void aLargeBodyThatIsKnownToBeRepeatableIsSentAgain(Caller caller) throws Exception {
    assumeFalse(caller.isReactor(), "no publisher is known to be repeatable");
    String body = "0123456789".repeat(20_000);
    FaultServer server = RIG.server(BUSY, OK);
    RIG.get(caller, server, "/writes").sending("PUT", body).call().isOk();
    assertThat(server.requests()).hasSize(2).allMatch(request -> request.body().equals(body));
  }

  @EachCaller
  void eachAttemptHasTheSameHeaders(Caller caller) throws Exception {
    FaultServer server = RIG.server(BUSY, BUSY, OK);
    RIG.get(caller, server, "/quick").header("X-Tenant", "7").call().isOk();
    List<Exchange> seen = server.requests();
    assertThat(seen).extracting(Exchange::head).hasSize(3).containsOnly(seen.get(0).head());
  }

  // The permit comes back however the call ends.

  @EachCaller
  void aFullBulkheadRefusesUntilACallEnds(Caller caller) throws Exception {
    Hold hold = new Hold();
    FaultServer server = RIG.server(hold.then(OK));
    Order order = RIG.get(caller, server, "/one");
    Pending first = order.start();
    server.awaitRequests(1);

    Pending.outcomes(order.start(50)).forEach(outcome -> outcome.isRefusal("bulkhead"));
    assertThat(server.requests()).hasSize(1);
    hold.release();
    first.outcome().isOk();
    order.call(20).forEach(HttpOutcome::isOk);
  }

  @ParameterizedTest
  @MethodSource("io.seawall.it.http.Caller#pulling")
  void aResponseThatIsNeverReadKeepsNoPermit(Caller caller) throws Exception {
    FaultServer server = RIG.server(status(200, "").then(SILENCE));
    RIG.get(caller, server, "/one")
        .with("style", "stream")
        .with("neglect", "leak")
        .call(3)
        .forEach(outcome -> outcome.is(200, ""));
  }

  @EachCaller
  void afterEveryKindOfEndingTheLimitIsExactlyWhatItWas(Caller caller) throws Exception {
    FaultServer server = RIG.server(OK.after(5));
    Random random = new Random(7);
    for (int round = 0; round < 15; round++) {
      Pending.outcomes(
          Stream.generate(() -> mistreat(RIG.get(caller, server, "/eight"), random))
              .limit(16)
              .toList());
    }
    // A call that was given up may still hold its permit for a moment, and nothing shows that.
    Thread.sleep(1000);

    Hold hold = new Hold();
    List<Pending> calls = RIG.get(caller, server.script(hold.then(OK)), "/eight").start(9);
    Eventually.holds("one is refused", () -> calls.stream().anyMatch(Pending::isDone));
    // Time for a second rejection. The server cannot tell, since OkHttp sends it only five at once.
    Thread.sleep(300);
    hold.release();
    assertThat(Pending.outcomes(calls))
        .filteredOn(HttpOutcome::failed)
        .singleElement()
        .matches(HttpOutcome::refused);
  }

  private static Pending mistreat(Order order, Random random) {
    return switch (random.nextInt(6)) {
      case 0 -> order.start().cancel();
      case 1 -> order.start().interrupt();
      case 2 -> order.with("crash", "error").start();
      case 3 -> order.with("style", "stream").with("neglect", "close-twice").start();
      case 4 -> order.with("style", "stream").with("neglect", "leak").start();
      default -> order.start();
    };
  }
}
