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
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the application does to its call or its client means what it does with no agent. */
final class OwnActsIT {
  private static final Reply BUSY = status(503, "busy");
  private static final Client OKHTTP_3_14 = Client.OKHTTP_3.with("OkHttp 3.14", "okhttp3.14 okio1");

  @RegisterExtension
  static final HttpRig RIG =
      new HttpRig(
          """
          - name: roomy
            match: {path: /roomy}
            timeout: 1m
            retry: {backoff: 1ms, methods: [GET, PUT]}
          - {name: timed, match: {path: /timed}, timeout: 1500ms, retry: {backoff: 1ms}}
          - {name: paused, match: {path: /paused}, retry: {backoff: 1s, jitter: none}}
          - {name: single, match: {path: /single}, bulkhead: {max-concurrent: 1, max-wait: 1m}}
          - {name: wary, match: {path: /wary}, timeout: 1m, breaker: {consecutive-failures: 1, open: 1h}}
          - {name: observed, match: {path: /observed}, mode: observe, timeout: 1m, retry: on}
          """);

  /** Those whose client can be closed, and leaves the calls that it has been given to finish. */
  static Stream<Caller> closable() {
    return Caller.of(List.of(Client.JDK_21, Client.OKHTTP_3, Client.OKHTTP_4, Client.OKHTTP_5))
        .filter(Caller::async);
  }

  static Stream<Caller> okHttp() {
    return Stream.concat(Caller.okHttp(), Caller.of(List.of(OKHTTP_3_14)));
  }

  static Stream<Caller> apache() {
    return Caller.everyEngine().filter(Caller::isApache);
  }

  @Test
  void anUploadThatWasWrittenWholeArrivesAfterADisconnect() throws Exception {
    for (Wire wire : Client.Family.URL.wires()) {
      FaultServer server = RIG.server(wire, SILENCE);
      server.ignoreUploads();
      Order order = RIG.get(new Caller(Client.URL, false), server, "/roomy").with("method", "POST");
      order.with("size", 400_000).with("style", "steps").with("then", "close").call().is(0, "");
      server.readUploads();

      server.awaitRequests(1);
      Eventually.holds("whole", () -> server.requests().get(0).body().length() == 400_000);
    }
  }

  @ParameterizedTest
  @MethodSource("closable")
  void closingTheClientLetsACallThatWaitsForAPermitFinish(Caller caller) throws Exception {
    FaultServer server = RIG.server(OK.after(1500), OK);
    Pending first = RIG.get(caller, server, "/single").start();
    server.awaitRequests(1);
    RIG.get(caller, server, "/single").sending("POST", "order").with("then", "close").call().isOk();

    first.outcome().isOk();
    assertThat(server.requests()).extracting(Exchange::body).containsExactly("", "order");
  }

  @Test
  void closingTheJdksClientLetsARetryFinish() throws Exception {
    Order order = RIG.get(new Caller(Client.JDK_21, true), RIG.server(BUSY, OK), "/paused");
    HttpOutcome outcome = order.with("then", "close").call().isOk();

    assertThat(outcome.seen().number("closedAfter")).as("close waits").isGreaterThan(1000);
  }

  @ParameterizedTest
  @MethodSource("okHttp")
  void aCallNeverLooksCancelledWhileWeRetryIt(Caller caller) throws Exception {
    Order order = RIG.get(caller, RIG.server(SILENCE, OK.after(200)), "/timed");
    order.with("watchCanceled", true).call().isOk();

    assertThat(RIG.app(caller.client(), true).complaints()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void onJava11AWriteThatItsCallerHasLeftStillArrivesWhole(boolean async) throws Exception {
    Caller caller = new Caller(new Client("JDK 11", Client.Family.JDK, null, 11), async);
    FaultServer unguarded = RIG.server(OK);
    FaultServer guarded = RIG.server(OK);
    for (FaultServer server : List.of(unguarded, guarded)) {
      Order order = RIG.app(caller.client(), server == guarded).get(server, "/roomy");
      Pending call =
          order.with("async", async).sending("POST", "an order").with("source", "slow").start();
      server.awaitRequests(1);

      assertThat(caller.giveUp(call).outcome().failed()).isTrue();
      Eventually.holds("whole", () -> server.requests().get(0).body().equals("an order"));
    }
  }

  /** The other clients close the connection at such a timeout. */
  @Test
  void aReaderMayGoOnAfterItsOwnReadTimeout() throws Exception {
    Caller caller = new Caller(Client.URL, false);
    FaultServer server = RIG.server(status(200, "o").then(Reply.drip("k", 1, 2500)), OK);
    Order order = RIG.get(caller, server, "/wary").with("ownTimeouts", 1000).with("patience", 9);

    assertThat(order.call().isOk().seen().number("timeouts")).isPositive();
    order.call().isOk();
  }

  @ParameterizedTest
  @MethodSource("closable")
  void abortingAllOfAClientsCallsReachesOneThatWaitsForAPermit(Caller caller) throws Exception {
    Hold hold = new Hold();
    FaultServer server = RIG.server(hold.then(OK), OK);
    Pending first = RIG.get(caller, server, "/single").start();
    server.awaitRequests(1);
    RIG.get(caller, server, "/single").with("then", "abort").call().isFailure(IOException.class);
    hold.release();

    first.outcome().isOk();
    assertThat(server.requests()).hasSize(1);
  }

  @ParameterizedTest
  @MethodSource("io.seawall.it.http.Caller#modern")
  void theApplicationsOwnTimeoutSpansAllTries(Caller caller) throws Exception {
    FaultServer silent = RIG.server(SILENCE, OK);
    RIG.get(caller, silent, "/roomy").with("callTimeout", 1500).call().isFailure(IOException.class);
    assertThat(silent.requests()).hasSize(1);

    FaultServer slow = RIG.server(BUSY.after(2000), OK.after(3000));
    HttpOutcome outcome = RIG.get(caller, slow, "/roomy").with("callTimeout", 4000).call();
    assertThat(outcome.isFailure(IOException.class).messages()).doesNotContain("seawall");
    assertThat(slow.requests()).hasSize(2);
  }

  @ParameterizedTest
  @MethodSource("io.seawall.it.http.Caller#okHttp")
  void theApplicationsOwnDeadlineHoldsForARetry(Caller caller) throws Exception {
    FaultServer slow = RIG.server(BUSY, OK.after(6000));
    HttpOutcome outcome = RIG.get(caller, slow, "/roomy").with("callDeadline", 2000).call();

    assertThat(outcome.isFailure(IOException.class).messages()).doesNotContain("seawall");
    assertThat(slow.requests()).hasSize(2);
  }

  @ParameterizedTest
  @MethodSource("io.seawall.it.http.Caller#modern")
  void theApplicationsOwnTimeoutEndsAWaitForAPermit(Caller caller) throws Exception {
    FaultServer server = RIG.server(SILENCE, OK);
    RIG.get(caller, server, "/single").with("ownTimeouts", 60_000).start();
    server.awaitRequests(1);

    Order order = RIG.get(caller, server, "/single").with("callTimeout", 500);
    if (caller.isOkHttp() && caller.async()) {
      // Its call timeout does not begin in a queue, and so neither in ours.
      assertThat(order.start().within(1500)).isEmpty();
    } else {
      order.call().isFailure(IOException.class).took(500);
    }
    assertThat(server.requests()).hasSize(1);
  }

  @ParameterizedTest
  @MethodSource("okHttp")
  void aCallIsCanceledAfterItsOwnTimeoutButNotAfterOurs(Caller caller) throws Exception {
    for (String path : List.of("/roomy", "/observed")) {
      HttpOutcome own = RIG.get(caller, RIG.server(SILENCE), path).with("callTimeout", 300).call();
      assertThat(own.seen().flag("canceled")).as("%s", own).isTrue();
    }
    Order post = RIG.get(caller, RIG.server(SILENCE), "/timed").sending("POST", "order");
    assertThat(post.call().isTimeout(caller.client()).seen().flag("canceled")).isFalse();
  }

  @ParameterizedTest
  @MethodSource("okHttp")
  void theCallerGetsItsInterceptorsOwnBodyWhichIsStillTimed(Caller caller) throws Exception {
    FaultServer server = RIG.server(BUSY, OK, status(200, "start").then(SILENCE));
    Order order = RIG.get(caller, server, "/timed").with("interceptor", "wraps");

    assertThat(order.call().isOk().seen().flag("ownBody")).isTrue();
    assertThat(order.call().isTimeoutInBody(caller.client()).seen().flag("ownBody")).isTrue();
  }

  @ParameterizedTest
  @MethodSource("apache")
  void anInterceptorSeesTheApplicationsClassOfRequestInEveryTry(Caller caller) throws Exception {
    for (String path : List.of("/roomy", "/observed")) {
      Order order = RIG.get(caller, RIG.server(BUSY, OK), path).sending("PUT", "file");
      assertThat(order.with("source", "stream").call().seen().text("ownRequest"))
          .startsWith("io.seawall.it.http.app.");
    }
  }

  @ParameterizedTest
  @MethodSource("io.seawall.it.http.Caller#modern")
  void aResponseLeadsBackToTheApplicationsOwnBodyAndTimeout(Caller caller) throws Exception {
    for (String path : List.of("/roomy", "/observed")) {
      Order order = RIG.get(caller, RIG.server(BUSY, OK), path).sending("PUT", "file");
      HttpOutcome outcome = order.with("source", "stream").with("callTimeout", 60_000).call();
      assertThat(outcome.seen().flag("ownRequest")).as("%s", outcome).isTrue();
    }
  }

  @Test
  void aTimeoutInTheClientsOwnWaitDoesNotUndercutRetryAfter() throws Exception {
    FaultServer server = RIG.server(status(429, "", "Retry-After: 4"), OK);
    Order order = RIG.get(new Caller(Client.APACHE_5, false), server, "/timed");
    order.with("ownRetries", true).call().isOk();

    List<Exchange> requests = server.requests();
    assertThat(requests.get(1).arrivedAfter(requests.get(0))).isGreaterThan(Duration.ofSeconds(4));
  }

  @EachEngine
  void aReaderThatGoesOnAfterOurTimeoutDoesNotSpin(Caller caller) throws Exception {
    FaultServer server = RIG.server(status(200, "start").then(SILENCE));
    Order order = RIG.get(caller, server, "/timed").with("style", "stream");
    HttpOutcome outcome = order.with("patience", 1000).call().isFailure(IOException.class);

    assertThat(outcome.messages()).contains("seawall: timeout");
    assertThat(outcome.seen().number("timeouts"))
        .isEqualTo(caller.isJdk() || caller.client().family().isPushing() ? 0 : 1);
  }
}
