package io.seawall.it.http;

import static io.seawall.it.support.http.Reply.OK;
import static io.seawall.it.support.http.Reply.RESET;
import static io.seawall.it.support.http.Reply.SILENCE;
import static io.seawall.it.support.http.Reply.status;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.it.support.Eventually;
import io.seawall.it.support.http.Connection;
import io.seawall.it.support.http.Exchange;
import io.seawall.it.support.http.FaultServer;
import io.seawall.it.support.http.Reply;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Flaws of the clients themselves, each shown without the agent and then with it. */
final class ClientFlawsIT {
  private static final int STILL_HANGS_MILLIS = 1500;

  @RegisterExtension
  static final HttpRig RIG =
      new HttpRig(
          """
          - {name: timed, match: {path: /timed}, timeout: 1s}
          - {name: later, match: {path: /later}, timeout: 3s}
          - {name: retried, match: {path: /retried}, retry: {backoff: 1ms, methods: [PUT]}}
          """);

  @ParameterizedTest
  @MethodSource("io.seawall.it.http.Caller#jdk")
  void aStalledBodyEndsAlthoughTheRequestTimeoutStopsAtTheHeaders(Caller caller) throws Exception {
    Reply stall = status(200, "start\n", "Content-Length: 1000000").then(SILENCE);
    FaultServer unguarded = RIG.server(stall);
    FaultServer server = RIG.server(stall);
    List<Pending> alone = new ArrayList<>();
    List<Pending> calls = new ArrayList<>();
    for (String style : List.of("ofString", "stream", "ofLines", "ofPublisher")) {
      Order order = RIG.alone(caller, unguarded, "/timed").with("ownTimeouts", 1000);
      alone.add(order.with("style", style).start());
      calls.add(RIG.get(caller, server, "/timed").with("style", style).start());
    }

    Pending.outcomes(calls).forEach(outcome -> outcome.isTimeoutInBody(caller.client()).took(1000));
    server.awaitIdle();
    assertStillHang(alone);
  }

  @Test
  void theSocketsCloseAlthoughTimingOutTheFutureLeavesThemOpen() throws Exception {
    Caller caller = new Caller(Client.JDK, true);
    FaultServer unguarded = RIG.server(SILENCE);
    FaultServer server = RIG.server(SILENCE);
    List<Pending> calls = new ArrayList<>();
    calls.addAll(RIG.alone(caller, unguarded, "/timed").with("orTimeout", 100).start(20));
    calls.addAll(RIG.get(caller, server, "/later").with("orTimeout", 100).start(200));

    Pending.outcomes(calls).forEach(outcome -> outcome.isFailure(TimeoutException.class));
    server.awaitRequests(1);
    Eventually.holds("closed", () -> server.connections().stream().noneMatch(Connection::isOpen));
    unguarded.awaitRequests(20);
    assertThat(unguarded.requests()).allMatch(Exchange::isOpen);
  }

  @ParameterizedTest
  @MethodSource("io.seawall.it.http.Caller#asyncOkHttp")
  void timeInTheDispatchersQueueCountsAlthoughTheCallTimeoutSkipsIt(Caller caller)
      throws Exception {
    List<Pending> alone =
        RIG.alone(caller, RIG.server(SILENCE), "/timed").with("callTimeout", 1000).start(100);

    Pending.outcomes(RIG.get(caller, RIG.server(SILENCE), "/timed").start(100))
        .forEach(outcome -> outcome.isTimeout(caller.client()).took(1000));
    Thread.sleep(STILL_HANGS_MILLIS);
    assertThat(alone).filteredOn(call -> !call.isDone()).hasSizeGreaterThan(20);
  }

  @ParameterizedTest
  @MethodSource("io.seawall.it.http.Caller#asyncOkHttp")
  void aBlockedLookUpFreesTheCallerAndSendsNothingLater(Caller caller) throws Exception {
    FaultServer server = RIG.server(OK);
    String url = server.url(HttpFault.gate(server), "/timed");
    Pending alone =
        RIG.alone(caller, server, "/timed").with("url", url).with("callTimeout", 1000).start();
    Pending call = RIG.get(caller, server, "/timed").with("url", url).start();

    call.outcome().isTimeout(caller.client()).took(1000);
    call.app().open(HttpFault.gate(server));
    assertStillHang(List.of(alone));
    assertThat(server.requests()).isEmpty();
  }

  @ParameterizedTest
  @MethodSource("io.seawall.it.http.Caller#okHttp")
  void noPostIsAddedToTheOneThatOkHttpResendsByItself(Caller caller) throws Exception {
    FaultServer unguarded = RIG.server(OK, RESET);
    FaultServer server = RIG.server(OK, RESET);
    RIG.alone(caller, unguarded, "/retried").sending("POST", "order").call(2);
    RIG.get(caller, server, "/retried").sending("POST", "order").call(2);

    assertThat(unguarded.requests()).hasSizeGreaterThan(2);
    assertThat(server.requests()).hasSameSizeAs(unguarded.requests());
  }

  private static void assertStillHang(List<Pending> alone) throws InterruptedException {
    assertThat(
            Eventually.within(STILL_HANGS_MILLIS, () -> alone.stream().anyMatch(Pending::isDone)))
        .as("a call without the agent has ended")
        .isFalse();
  }
}
