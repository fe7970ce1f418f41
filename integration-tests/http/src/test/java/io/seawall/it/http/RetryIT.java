package io.seawall.it.http;

import static io.seawall.it.support.http.Reply.OK;
import static io.seawall.it.support.http.Reply.RESET;
import static io.seawall.it.support.http.Reply.SILENCE;
import static io.seawall.it.support.http.Reply.drip;
import static io.seawall.it.support.http.Reply.status;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.it.support.Eventually;
import io.seawall.it.support.http.Connection;
import io.seawall.it.support.http.Exchange;
import io.seawall.it.support.http.FaultServer;
import io.seawall.it.support.http.Reply;
import io.seawall.it.support.http.Wire;
import java.io.IOException;
import java.net.http.WebSocketHandshakeException;
import java.time.Duration;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import javax.net.ssl.SSLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** When a call is repeated, and what the application gets in the end. */
final class RetryIT {
  private static final Reply BUSY = status(503, "busy", "X-Marker: busy");

  @RegisterExtension
  static final HttpRig RIG =
      new HttpRig(
          """
          - {name: quick, match: {path: /quick}, retry: {backoff: 1ms}}
          - {name: unlimited, match: {path: /unlimited}, retry: {backoff: 1ms, budget: off}}
          - {name: paced, match: {path: /paced}, retry: {backoff: 400ms, jitter: none}}
          - {name: total, match: {path: /total}, retry: {backoff: 1ms}, timeout: {total: 3s}}
          - {name: crowded, match: {path: /crowded}, retry: {backoff: 2s, jitter: none}, bulkhead: 1}
          - name: breaker
            match: {path: /breaker}
            retry: {attempts: 5, backoff: 1ms}
            breaker: {consecutive-failures: 2, open: 1m}
          """,
          Wire.HTTP1,
          Wire.HTTP2);

  @SharedRule
  void pausesGrowUntilATrySucceeds(Caller caller) throws Exception {
    FaultServer server = RIG.server(BUSY, BUSY, OK);
    RIG.get(caller, server, "/paced").header("X-Tenant", "7").call().isOk();

    List<Exchange> seen = server.requests();
    assertThat(seen).extracting(Exchange::head).hasSize(3).containsOnly(seen.get(0).head());
    assertThat(seen.get(1).arrivedAfter(seen.get(0))).isGreaterThan(Duration.ofMillis(400));
    assertThat(seen.get(2).arrivedAfter(seen.get(1))).isGreaterThan(Duration.ofMillis(800));
  }

  @EachCaller
  void anIoErrorIsRetried(Caller caller) throws Exception {
    // Two resets, since the JDK's client absorbs the first by itself.
    RIG.alone(caller, RIG.server(RESET, RESET, OK), "/quick").call().isFailure(IOException.class);
    RIG.get(caller, RIG.server(RESET, RESET, OK), "/quick").call().isOk();
  }

  @EachCaller
  void aStatusThatIsNotListedIsNotRetried(Caller caller) throws Exception {
    for (int status : List.of(400, 404, 500)) {
      RIG.get(caller, RIG.server(status(status, "no"), OK), "/quick").call().is(status, "no");
    }
  }

  @EachCaller
  void aBodyThatBreaksIsNotRetried(Caller caller) throws Exception {
    FaultServer server = RIG.server(status(200, "half").then(RESET.after(500)), OK);
    RIG.get(caller, server, "/quick").call().isFailure(IOException.class);
    assertThat(server.requests()).hasSize(1);
  }

  @EachCaller
  void aCertificateErrorIsNotRetried(Caller caller) throws Exception {
    FaultServer server = RIG.server(Wire.HTTP1_TLS, OK);
    String url = server.url("not.in.the.certificate.test", "/quick");
    HttpOutcome outcome = RIG.get(caller, server, "/quick").with("url", url).call();

    // Java 11's send wraps it in a plain IOException.
    assertThat(outcome.causedBy(SSLException.class)).as("%s", outcome).isTrue();
    assertThat(server.connections()).hasSize(1);
  }

  @EachCaller
  void anOpenBreakerEndsRetriesWithTheLastRealResponse(Caller caller) throws Exception {
    FaultServer server = RIG.server(BUSY);
    RIG.get(caller, server, "/breaker").call().is(503, "busy");
    RIG.get(caller, server, "/breaker").call().isRefusal("breaker");
    assertThat(server.requests()).hasSize(2);
  }

  @SharedRule
  void theBudgetCapsTheExtraLoadOfAnOutage(Caller caller) throws Exception {
    FaultServer server = RIG.server(BUSY);
    RIG.get(caller, server, "/quick").with("times", 150).call();
    assertThat(server.requests()).hasSize(150 + 20);
  }

  @EachCaller
  void discardedResponsesLeakNoConnections(Caller caller) throws Exception {
    for (Wire wire : caller.plainWires()) {
      AtomicInteger count = new AtomicInteger();
      FaultServer server =
          RIG.server(
              wire, exchange -> (count.incrementAndGet() % 3 == 0 ? OK : BUSY).serve(exchange));
      RIG.get(caller, server, "/unlimited").with("times", 40).call().is(200, "ok".repeat(40));

      assertThat(server.requests()).hasSize(120);
      Eventually.holds(
          "few sockets",
          () -> server.connections().stream().filter(Connection::isOpen).count() <= 3);
    }
  }

  @EachCaller
  void aDiscardedBodyThatNeverEndsIsDropped(Caller caller) throws Exception {
    for (Wire wire : caller.plainWires()) {
      FaultServer server =
          RIG.server(wire, BUSY.then(SILENCE), BUSY.then(drip("x".repeat(1000), 100_000, 1)), OK);
      RIG.get(caller, server, "/quick").call().isOk().didNotWait();
      server.awaitIdle();
    }
  }

  @ParameterizedTest
  @MethodSource("io.seawall.it.http.Caller#jdk")
  void theBodyHandlerSeesOnlyTheResponseThatTheApplicationGets(Caller caller) throws Exception {
    for (String style : List.of("ofFile", "fromSubscriber", "ofByteArrayConsumer", "ofPublisher")) {
      HttpOutcome outcome =
          RIG.get(caller, RIG.server(BUSY, BUSY, OK), "/quick").with("style", style).call();
      assertThat(outcome.isOk().seen().text("handled")).isEqualTo("200");
    }
  }

  @ParameterizedTest
  @MethodSource("io.seawall.it.http.Caller#jdk")
  void aRetryThatIsRefusedLeavesTheHeldResponseToTheHandler(Caller caller) throws Exception {
    for (String style : List.of("ofString", "stream", "ofFile")) {
      FaultServer server = RIG.server(status(503, "x".repeat(200_000)), SILENCE);
      Order order = RIG.get(caller, server, "/crowded");
      Pending call = order.with("style", style).start();
      server.awaitRequests(1);
      order.takeThePermit(server);

      HttpOutcome outcome = call.outcome().is(503, "x".repeat(200));
      assertThat(outcome.seen().number("length")).isEqualTo(200_000);
    }
  }

  @Test
  void aWebSocketsHandshakeFailsAsItDoesAlone() throws Exception {
    Caller caller = new Caller(Client.JDK, true);
    FaultServer server = RIG.server(BUSY);
    Order order = RIG.get(caller, server, "/quick").with("style", "websocket");

    order.call().isFailure(WebSocketHandshakeException.class);
    assertThat(server.requests()).hasSize(1);
  }

  @SharedRule
  void retryAfterIsNeverUndercut(Caller caller) throws Exception {
    Map<String, Integer> millis =
        Map.of("2", 2000, "1.5", 1500, "0", 0, "-1", 0, "", 0, "soon", 0, date(-1), 0);
    Map<String, FaultServer> servers = new HashMap<>();
    List<Pending> calls = new ArrayList<>();
    for (String value : millis.keySet()) {
      servers.put(value, RIG.server(status(429, "wait", "Retry-After: " + value), OK));
      calls.add(RIG.get(caller, servers.get(value), "/quick").start());
    }
    Pending.outcomes(calls).forEach(HttpOutcome::isOk);
    servers.forEach(
        (value, server) ->
            assertThat(server.requests().get(1).arrivedAfter(server.requests().get(0)))
                .as(value)
                .isGreaterThan(Duration.ofMillis(millis.get(value))));
  }

  @EachCaller
  void aRetryAfterThatIsTooLongReturnsTheResponseAtOnce(Caller caller) throws Exception {
    // The first is over the time left, the others over max-retry-after too.
    for (String value : List.of("4", "299.997", "0,120", "9".repeat(30), date(1))) {
      FaultServer server = RIG.server(status(429, "wait", "Retry-After: " + value), OK);
      RIG.get(caller, server, "/total").call().is(429, "wait").didNotWait();
    }
    FaultServer twice =
        RIG.server(status(429, "wait", "Retry-After: 1", "Retry-After: 60", "Retry-After: 1"), OK);
    RIG.get(caller, twice, "/quick").call().is(429, "wait");
  }

  private static String date(int hoursFromNow) {
    return DateTimeFormatter.RFC_1123_DATE_TIME.format(
        ZonedDateTime.now(ZoneOffset.UTC).plusHours(hoursFromNow));
  }
}
