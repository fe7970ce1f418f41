package io.seawall.it.http;

import static io.seawall.it.support.http.Reply.OK;
import static io.seawall.it.support.http.Reply.SILENCE;
import static io.seawall.it.support.http.Reply.status;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.it.support.http.Exchange;
import io.seawall.it.support.http.FaultServer;
import io.seawall.it.support.http.Reply;
import java.net.ConnectException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Interceptors that send other requests, choose other hosts, or hold locks. */
final class InterceptorsIT {
  private static final Reply BUSY = status(503, "busy");

  @RegisterExtension
  static final HttpRig RIG =
      new HttpRig(
          """
          - {name: breaker, match: {path: /breaker}, timeout: 3s, breaker: {consecutive-failures: 1, open: 1h}}
          - {name: retried, match: {path: /retried}, retry: {backoff: 1ms, methods: [GET, PUT]}}
          - {name: single, match: {path: /single}, bulkhead: {max-concurrent: 1, max-wait: 1m}}
          - {name: brief, match: {path: /brief}, bulkhead: {max-concurrent: 1, max-wait: 1s}}
          - {name: observed, match: {path: /observed}, mode: observe, timeout: 1m}
          """);

  private static Order rewritten(Caller caller, FaultServer placeholder, FaultServer real) {
    Order order = RIG.get(caller, placeholder, "/breaker");
    return order.with("interceptor", "rewrites").with("otherPort", real.port());
  }

  @ParameterizedTest
  @MethodSource("io.seawall.it.http.Caller#okHttp")
  void anOpenBreakerLetsAFailoverReachItsReplicaInTheTimeAllowed(Caller caller) throws Exception {
    FaultServer replica = RIG.server(OK, SILENCE);
    Order order = RIG.get(caller, RIG.refusingServer(), "/breaker");
    order.call().isFailure(ConnectException.class);
    order.call().isRefusal("breaker");

    order.with("interceptor", "fails-over").with("otherPort", replica.port()).call().isOk();
    order.call().isTimeout(caller.client());
  }

  @ParameterizedTest
  @MethodSource("io.seawall.it.http.Caller#okHttp")
  void theOneHostBehindAPlaceholderHasItsBreaker(Caller caller) throws Exception {
    Order order = rewritten(caller, RIG.refusingServer(), RIG.server(BUSY));

    order.call().is(503, "busy");
    order.call().isRefusal("breaker");
  }

  @ParameterizedTest
  @MethodSource("io.seawall.it.http.Caller#okHttp")
  void oneTenantsHostDoesNotShutOutAnothersAndTheLogSaysSo(Caller caller) throws Exception {
    FaultServer placeholder = RIG.refusingServer();
    rewritten(caller, placeholder, RIG.server(BUSY)).call().is(503, "busy");

    rewritten(caller, placeholder, RIG.server(OK)).call(2).forEach(HttpOutcome::isOk);
    RIG.app(caller.client(), true)
        .stderrWith(placeholder.port() + " to other hosts, which get no breaker");
  }

  @ParameterizedTest
  @MethodSource("io.seawall.it.http.Caller#okHttp")
  void aWriteOfItsOwnIsNotRepeatedThoughItHasTheCallsMethod(Caller caller) throws Exception {
    FaultServer server = RIG.server(OK, BUSY, OK);
    Order order = RIG.get(caller, server, "/retried").sending("PUT", "file");
    order.with("interceptor", "audits").call().is(503, "busy");

    assertThat(server.requests()).extracting(Exchange::body).containsExactly("audit", "file");
  }

  @ParameterizedTest
  @MethodSource("io.seawall.it.http.Caller#okHttp")
  void noCallWaitsForAPermitInsideALockThatThePermitsHolderNeeds(Caller caller) throws Exception {
    FaultServer server = RIG.server(OK.after(1000), OK);
    Pending holder = RIG.get(caller, server, "/single").with("interceptor", "locks-after").start();
    server.awaitRequests(1);

    RIG.get(caller, server, "/single").with("interceptor", "locks-before").call().isOk();
    holder.outcome().isOk();
  }

  @ParameterizedTest
  @MethodSource("io.seawall.it.http.Caller#intercepting")
  void itsOwnCallUsesThePlaceOfTheCallThatWaitsForIt(Caller caller) throws Exception {
    Hold hold = new Hold();
    FaultServer server = RIG.server(OK, hold.then(OK));
    Pending call = RIG.get(caller, server, "/brief").with("handOff", server.url("/brief")).start();
    server.awaitRequests(2);

    RIG.get(caller, server, "/brief").call().isRefusal("bulkhead");
    hold.release();
    call.outcome().isOk();
    assertThat(server.requests()).extracting(Exchange::method).containsExactly("POST", "GET");
  }

  @Test
  void aRetryHasTheTagsOfItsCall() throws Exception {
    FaultServer server = RIG.server(BUSY, OK);
    Order order = RIG.get(new Caller(Client.OKHTTP_5, false), server, "/retried");
    order.with("user", "7").with("interceptor", "logs-in").call().isOk();

    assertThat(server.requests()).extracting(it -> it.header("User")).containsExactly("7", "7");
  }

  @Test
  void aResponseThatItAbandonsCostsApachesPoolNoConnection() throws Exception {
    for (String path : List.of("/retried", "/observed")) {
      Order order = RIG.get(new Caller(Client.APACHE_5, false), RIG.server(OK), path);
      assertThat(order.with("pool", 1).with("interceptor", "abandons").call(3))
          .extracting(HttpOutcome::messages)
          .containsOnly("abandoned by the interceptor");
    }
  }
}
