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
import java.net.ConnectException;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A repeat needs proof, and nothing of one try or one host reaches another. */
final class FreshTriesIT {
  private static final Reply BUSY = status(503, "busy");

  @RegisterExtension
  static final HttpRig RIG =
      new HttpRig(
          """
          - {name: retried, match: {path: /retried}, retry: {backoff: 1ms, methods: [GET, PUT]}}
          # Time to fill the socket on a busy machine, or the connection would not be stuck.
          - {name: upload, match: {path: /upload}, timeout: 3s}
          - name: header
            match: {path: /header}
            timeout: 20s
            retry: {backoff: 1ms}
            deadline-header: X-Timeout-Ms
          """);

  static Stream<Caller> blockingOkHttp() {
    return Caller.okHttp().filter(caller -> !caller.async());
  }

  static Stream<Caller> interceptingBeforeTheConnect() {
    return Caller.intercepting().filter(caller -> !caller.client().equals(Client.APACHE_LEGACY));
  }

  private static Reply redirectTo(FaultServer other) {
    return status(302, "", "Location: " + other.url("/elsewhere"));
  }

  /** Asks for a password, and answers a request that has one in this way. */
  private static Reply afterLogin(Reply reply) {
    Reply challenge = status(401, "", "WWW-Authenticate: Basic realm=\"shop\"");
    return exchange ->
        (exchange.header("Authorization") == null ? challenge : reply).serve(exchange);
  }

  @EachEngine
  void aRetryDoesNotGiveOneHostThePasswordOfAnother(Caller caller) throws Exception {
    for (String via : caller.isApache() ? List.of("", "context") : List.of("")) {
      FaultServer second = RIG.server(afterLogin(BUSY), afterLogin(BUSY), afterLogin(OK));
      FaultServer first = RIG.server(redirectTo(second));
      Order order = RIG.get(caller, first, "/retried").with("login", second.port());
      HttpOutcome outcome = order.with("via", via).call();

      assertThat(first.requests()).extracting(it -> it.header("Authorization")).containsOnlyNulls();
      if (caller.isUrlConnection()) {
        // A redirect rewrites its request in place.
        outcome.is(503, "busy");
      } else {
        outcome.isOk();
        assertThat(first.requests()).hasSize(2);
      }
    }
  }

  @EachEngine
  void aRetryLogsInAgain(Caller caller) throws Exception {
    for (String via : caller.isApache() ? List.of("", "context") : List.of("")) {
      FaultServer server = RIG.server(afterLogin(BUSY), afterLogin(BUSY), afterLogin(OK));
      RIG.get(caller, server, "/retried")
          .with("login", server.port())
          .with("via", via)
          .call()
          .isOk();
    }
  }

  @ParameterizedTest
  @MethodSource("interceptingBeforeTheConnect")
  void aFailedConnectProvesNothingOnceAnInterceptorHasHandedThePostOn(Caller caller)
      throws Exception {
    FaultServer other = RIG.server(OK);
    Order order = RIG.get(caller, RIG.refusingServer(), "/retried").sending("POST", "order");
    order.with("handOff", other.url("/orders")).call().isFailure(ConnectException.class);

    assertThat(other.requests()).extracting(Exchange::body).containsExactly("order");
  }

  @ParameterizedTest
  @MethodSource("io.seawall.it.http.Caller#intercepting")
  void anotherClientsFailureInAnInterceptorProvesNothing(Caller caller) throws Exception {
    FaultServer other = RIG.server(status(303, "", "Location: " + RIG.refusingServer().url("/")));
    Order order = RIG.get(caller, RIG.server(OK), "/retried").sending("POST", "order");
    order.with("handOff", other.url("/orders")).call().isFailure(ConnectException.class);

    assertThat(other.requests()).extracting(Exchange::body).containsExactly("order");
  }

  @ParameterizedTest
  @MethodSource("io.seawall.it.http.Caller#intercepting")
  void aReadIsNotRetriedOnceItsInterceptorHasMadeAWrite(Caller caller) throws Exception {
    FaultServer other = RIG.server(OK);
    Order order = RIG.get(caller, RIG.server(BUSY, OK), "/retried").with("body", "coupon");
    order.with("handOff", other.url("/redeem")).call().is(503, "busy");

    assertThat(other.requests()).extracting(Exchange::body).containsExactly("coupon");
  }

  @ParameterizedTest
  @MethodSource("io.seawall.it.http.Caller#okHttp")
  void aBodyThatHidAFailedWriteIsNotRepeated(Caller caller) throws Exception {
    FaultServer server = RIG.server(OK);
    Order put = RIG.get(caller, server, "/retried").sending("PUT", "0123456789".repeat(3));
    Pending call = put.with("source", "printed").start();
    server.awaitRequests(1);

    server.requests().get(0).reset();

    assertThat(call.outcome().failed()).isTrue();
    assertThat(server.requests()).hasSize(1);
  }

  @ParameterizedTest
  @MethodSource("io.seawall.it.http.Caller#okHttp")
  void aLoginWithinARetryAsksTheApplicationForTheBodyAgain(Caller caller) throws Exception {
    FaultServer server = RIG.server(BUSY, afterLogin(OK));
    Order order = RIG.get(caller, server, "/retried").with("login", server.port());
    order.sending("PUT", "").with("source", "counted").call().isOk();

    assertThat(server.requests())
        .extracting(Exchange::body)
        .containsExactly("write 1", "write 1", "write 2");
  }

  @ParameterizedTest
  @MethodSource("io.seawall.it.http.Caller#modern")
  void theClientsOwnResendAsksTheApplicationForTheBodyAgain(Caller caller) throws Exception {
    Reply again =
        caller.isJdk() ? status(307, "", "Location: /retried") : status(503, "", "Retry-After: 0");
    FaultServer unguarded = RIG.server(again, OK);
    FaultServer server = RIG.server(again, OK);
    for (Order order :
        List.of(RIG.alone(caller, unguarded, "/retried"), RIG.get(caller, server, "/retried"))) {
      order.sending("PUT", "file").with("source", "stream").call().isOk();
    }

    assertThat(unguarded.requests()).extracting(Exchange::body).containsExactly("file", "");
    assertThat(server.requests()).extracting(Exchange::body).containsExactly("file", "");
  }

  @ParameterizedTest
  @MethodSource("blockingOkHttp")
  void closingAStuckHttp2ConnectionDoesNotDoubleANeighboursPost(Caller caller) throws Exception {
    AtomicInteger charges = new AtomicInteger();
    Reply count = exchange -> charges.addAndGet(exchange.method().equals("POST") ? 1 : 0);
    FaultServer server = RIG.server(Wire.HTTP2, count.then(SILENCE), count.then(OK));
    Order charge = RIG.get(caller, server, "/charges").sending("POST", "charge");
    Pending neighbour = charge.with("ownTimeouts", 60_000).start();
    Eventually.holds("charged", () -> charges.get() == 1);
    server.blockUploads();
    Order upload = RIG.get(caller, server, "/upload").with("method", "PUT").with("large", true);
    upload.with("ownTimeouts", 60_000).call().isTimeout(caller.client());
    server.readUploads();

    neighbour.outcome().isFailure(IOException.class);
    assertThat(charges).hasValue(1);
  }

  @EachEngine
  void theDeadlineHeaderFollowsARedirectOnlyWithinItsHost(Caller caller) throws Exception {
    FaultServer other = RIG.server(BUSY, OK);
    Reply within = status(302, "", "Location: /moved");
    FaultServer server = RIG.server(within, redirectTo(other), within, redirectTo(other));
    RIG.get(caller, server, "/header").call();

    assertThat(server.requests())
        .hasSize(caller.isUrlConnection() ? 2 : 4)
        .allSatisfy(it -> assertThat(it.header("X-Timeout-Ms")).matches("\\d{5}"));
    assertThat(other.requests()).extracting(it -> it.header("X-Timeout-Ms")).containsOnlyNulls();
  }

  @EachEngine
  void anotherHostGetsTheApplicationsOwnDeadlineHeaderAsItIs(Caller caller) throws Exception {
    FaultServer other = RIG.server(OK);
    FaultServer server = RIG.server(redirectTo(other));
    RIG.get(caller, server, "/header").header("X-Timeout-Ms", "900000").call().isOk();

    assertThat(server.requests().get(0).header("X-Timeout-Ms")).matches("\\d{5}");
    assertThat(other.requests().get(0).header("X-Timeout-Ms")).isEqualTo("900000");
  }
}
