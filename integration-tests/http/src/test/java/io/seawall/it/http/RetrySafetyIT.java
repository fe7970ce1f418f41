package io.seawall.it.http;

import static io.seawall.it.support.http.Reply.OK;
import static io.seawall.it.support.http.Reply.RESET;
import static io.seawall.it.support.http.Reply.SILENCE;
import static io.seawall.it.support.http.Reply.status;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.it.support.http.Exchange;
import io.seawall.it.support.http.FaultServer;
import io.seawall.it.support.http.Reply;
import io.seawall.it.support.http.Wire;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.ConnectException;
import java.util.List;
import java.util.concurrent.CancellationException;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** No retry doubles a write, changes a body, or goes on after the application has given up. */
final class RetrySafetyIT {
  private static final Reply BUSY = status(503, "busy");

  @RegisterExtension
  static final Rig RIG =
      new Rig(
          """
          - {name: plain, match: {path: /plain}, retry: {backoff: 1ms}, timeout: 1s}
          - {name: writes, match: {path: /writes}, retry: {backoff: 1ms, methods: [POST, PUT]}}
          - name: keyed
            match: {path: /keyed}
            retry: {backoff: 1ms, idempotency-header: Idempotency-Key}
          - name: unsent
            match: {path: /unsent}
            retry: {attempts: 15, backoff: 300ms, multiplier: 1, jitter: none, methods: []}
          - {name: slow, match: {path: /slow}, retry: {backoff: 2s, jitter: none}, bulkhead: 1}
          """,
          Wire.HTTP1,
          Wire.HTTP2);

  @EachCaller
  void aPostThatReachedTheServerIsNotSentAgain(Caller caller) throws Exception {
    for (Reply fault : List.of(RESET, SILENCE, BUSY)) {
      FaultServer server = RIG.server(fault, OK);
      Outcome outcome = RIG.get(caller, server, "/plain").sending("POST", "order").call();

      assertThat(outcome.status()).isNotEqualTo(200);
      assertThat(server.requests()).extracting(Exchange::body).containsExactly("order");
    }
  }

  @EachCaller
  void aTimeoutOnAPooledConnectionDoesNotMakeTheClientResend(Caller caller) throws Exception {
    for (Wire wire : caller.plainWires()) {
      FaultServer server = RIG.server(wire, OK, SILENCE, OK);
      RIG.get(caller, server, "/warm-up").call().isOk();
      RIG.get(caller, server, "/plain").sending("POST", "order").call().isTimeout(caller.client());

      assertThat(Eventually.within(300, () -> server.requests().size() > 2)).isFalse();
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

  @EachCaller
  void anIdempotencyKeyMakesAPostRepeatable(Caller caller) throws Exception {
    FaultServer server = RIG.server(BUSY, BUSY, OK);
    Order post = RIG.get(caller, server, "/keyed").sending("POST", "order");
    post.call().is(503, "busy");
    post.header("idempotency-key", "k1").call().isOk();

    assertThat(server.requests())
        .extracting(request -> request.header("Idempotency-Key") + " " + request.body())
        .containsExactly("null order", "k1 order", "k1 order");
  }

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
    String body = "0123456789".repeat(20_000);
    FaultServer server = RIG.server(BUSY, OK);
    RIG.get(caller, server, "/writes").sending("PUT", body).call().isOk();
    assertThat(server.requests()).hasSize(2).allMatch(request -> request.body().equals(body));
  }

  @EachCaller
  void givingUpInFlightEndsTheExchangeAsItDoesAlone(Caller caller) throws Exception {
    for (boolean derived : List.of(false, true)) {
      FaultServer server = RIG.server(SILENCE);
      FaultServer unguarded = RIG.server(SILENCE);
      Pending alone = RIG.alone(caller, unguarded, "/slow").with("derived", derived).start();
      Pending call = RIG.get(caller, server, "/slow").with("derived", derived).start();
      Eventually.sees(unguarded, 1);
      Eventually.sees(server, 1);

      assertGaveUp(caller, caller.giveUp(alone).outcome());
      assertGaveUp(caller, caller.giveUp(call).outcome());
      Eventually.isIdle(server);
      assertNoFurtherTry(caller, server);
    }
  }

  @EachCaller
  void givingUpDuringAPauseEndsTheRetries(Caller caller) throws Exception {
    FaultServer server = RIG.server(BUSY);
    Pending call = RIG.get(caller, server, "/slow").with("derived", true).start();
    Eventually.sees(server, 1);
    assertThat(call.within(300)).isEmpty();

    assertGaveUp(caller, caller.giveUp(call).outcome());
    assertNoFurtherTry(caller, server);
  }

  @EachCaller
  void givingUpReachesALaterTry(Caller caller) throws Exception {
    FaultServer server = RIG.server(BUSY, SILENCE);
    Pending call = RIG.get(caller, server, "/writes").sending("PUT", "x").start();
    Eventually.sees(server, 2);

    assertGaveUp(caller, caller.giveUp(call).outcome());
    Eventually.isIdle(server);
    assertThat(server.requests()).hasSize(2);
  }

  @ParameterizedTest
  @MethodSource("io.seawall.it.http.Caller#okHttp")
  void aCallSaysThatItIsCancelledAsSoonAsItsLaterTryEnds(Caller caller) throws Exception {
    FaultServer server = RIG.server(BUSY, SILENCE);
    Pending call =
        RIG.get(caller, server, "/writes").sending("PUT", "x").with("slowCancel", true).start();
    Eventually.sees(server, 2);

    assertGaveUp(caller, call.cancel().outcome());
  }

  @ParameterizedTest
  @MethodSource("io.seawall.it.http.Caller#okHttp")
  void cancellingACallEndsTheBodyOfALaterTry(Caller caller) throws Exception {
    FaultServer server = RIG.server(BUSY, status(200, "half").then(SILENCE));
    Pending call = RIG.get(caller, server, "/writes").sending("PUT", "x").start();
    Eventually.sees(server, 2);
    assertThat(call.within(300)).isEmpty();

    assertGaveUp(caller, call.cancel().outcome());
    Eventually.isIdle(server);
  }

  @EachClient
  void anInterruptDuringAPauseSurfacesInTheClientsUsualWay(Caller caller) throws Exception {
    FaultServer server = RIG.server(BUSY);
    Pending call = RIG.get(caller, server, "/slow").start();
    Eventually.sees(server, 1);
    assertThat(call.within(300)).isEmpty();

    call.interrupt()
        .outcome()
        .isFailure(caller.isJdk() ? InterruptedException.class : InterruptedIOException.class);
    assertNoFurtherTry(caller, server);
  }

  private static void assertGaveUp(Caller caller, Outcome outcome) {
    assertThat(outcome.messages()).doesNotContain("seawall");
    if (caller.isJdk()) {
      Class<?> type = caller.async() ? CancellationException.class : InterruptedException.class;
      assertThat(outcome.causedBy(type)).as("%s in %s", type, outcome).isTrue();
    } else {
      assertThat(outcome.isFailure(IOException.class).seen().flag("canceled")).isTrue();
    }
  }

  /** The bulkhead has one permit, so the last call also shows that it came back. */
  private static void assertNoFurtherTry(Caller caller, FaultServer server) throws Exception {
    assertThat(Eventually.within(2200, () -> server.requests().size() > 1)).isFalse();
    RIG.get(caller, server.script(OK), "/slow").call().isOk();
  }
}
