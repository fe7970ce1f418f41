package io.seawall.it.http;

import static io.seawall.it.support.http.Reply.OK;
import static io.seawall.it.support.http.Reply.SILENCE;
import static io.seawall.it.support.http.Reply.status;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.it.support.Eventually;
import io.seawall.it.support.http.FaultServer;
import io.seawall.it.support.http.Reply;
import io.seawall.it.support.http.Wire;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.List;
import java.util.concurrent.CancellationException;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** No retry doubles a write, changes a body, or goes on after the application has given up. */
final class RetrySafetyIT {
  private static final Reply BUSY = status(503, "busy");

  @RegisterExtension
  static final HttpRig RIG =
      new HttpRig(
          """
          - {name: plain, match: {path: /plain}, retry: {backoff: 1ms}, timeout: 1s}
          - {name: writes, match: {path: /writes}, retry: {backoff: 1ms, methods: [POST, PUT]}}
          - name: keyed
            match: {path: /keyed}
            retry: {backoff: 1ms, idempotency-header: Idempotency-Key}
          - {name: slow, match: {path: /slow}, retry: {backoff: 2s, jitter: none}, bulkhead: 1}
          """,
          Wire.HTTP1,
          Wire.HTTP2);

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
  void givingUpInFlightEndsTheExchangeAsItDoesAlone(Caller caller) throws Exception {
    for (boolean derived : List.of(false, passesOnACancel(caller))) {
      FaultServer server = RIG.server(SILENCE);
      FaultServer unguarded = RIG.server(SILENCE);
      Pending alone = RIG.alone(caller, unguarded, "/slow").with("derived", derived).start();
      Pending call = RIG.get(caller, server, "/slow").with("derived", derived).start();
      unguarded.awaitRequests(1);
      server.awaitRequests(1);

      assertGaveUp(caller, caller.giveUp(alone).outcome());
      assertGaveUp(caller, caller.giveUp(call).outcome());
      server.awaitIdle();
      assertNoFurtherTry(caller, server);
    }
  }

  @EachCaller
  void givingUpDuringAPauseEndsTheRetries(Caller caller) throws Exception {
    FaultServer server = RIG.server(BUSY);
    Pending call =
        RIG.get(caller, server, "/slow").with("derived", passesOnACancel(caller)).start();
    server.awaitRequests(1);
    assertThat(call.within(300)).isEmpty();

    assertGaveUp(caller, caller.giveUp(call).outcome());
    assertNoFurtherTry(caller, server);
  }

  @EachCaller
  void givingUpReachesALaterTry(Caller caller) throws Exception {
    FaultServer server = RIG.server(BUSY, SILENCE);
    Pending call = RIG.get(caller, server, "/writes").sending("PUT", "x").start();
    server.awaitRequests(2);

    assertGaveUp(caller, caller.giveUp(call).outcome());
    server.awaitIdle();
    assertThat(server.requests()).hasSize(2);
  }

  @ParameterizedTest
  @MethodSource("io.seawall.it.http.Caller#okHttp")
  void aCallSaysThatItIsCancelledAsSoonAsItsLaterTryEnds(Caller caller) throws Exception {
    FaultServer server = RIG.server(BUSY, SILENCE);
    Pending call =
        RIG.get(caller, server, "/writes").sending("PUT", "x").with("slowCancel", true).start();
    server.awaitRequests(2);

    assertGaveUp(caller, call.cancel().outcome());
  }

  @ParameterizedTest
  @MethodSource("io.seawall.it.http.Caller#okHttp")
  void cancellingACallEndsTheBodyOfALaterTry(Caller caller) throws Exception {
    FaultServer server = RIG.server(BUSY, status(200, "half").then(SILENCE));
    Pending call = RIG.get(caller, server, "/writes").sending("PUT", "x").start();
    server.awaitRequests(2);
    assertThat(call.within(300)).isEmpty();

    assertGaveUp(caller, call.cancel().outcome());
    server.awaitIdle();
  }

  @EachClient
  void anInterruptDuringAPauseSurfacesInTheClientsUsualWay(Caller caller) throws Exception {
    FaultServer server = RIG.server(BUSY);
    Pending call = RIG.get(caller, server, "/slow").start();
    server.awaitRequests(1);
    assertThat(call.within(300)).isEmpty();

    call.interrupt()
        .outcome()
        .isFailure(caller.isJdk() ? InterruptedException.class : InterruptedIOException.class);
    assertNoFurtherTry(caller, server);
  }

  /** Whether a future that is derived from the call's does. */
  private static boolean passesOnACancel(Caller caller) {
    return caller.client().java() >= 16;
  }

  private static void assertGaveUp(Caller caller, HttpOutcome outcome) {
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
