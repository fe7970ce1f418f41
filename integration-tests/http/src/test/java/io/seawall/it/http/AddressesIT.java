package io.seawall.it.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.seawall.it.support.Eventually;
import io.seawall.it.support.http.DeadAddress;
import io.seawall.it.support.http.FaultServer;
import io.seawall.it.support.http.Reply;
import io.seawall.it.support.http.Wire;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.SocketTimeoutException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * The connect timeout, and names with two addresses. Servers are on 127.0.0.1, so {@code at-2-1}
 * has theirs second. No policy has a retry unless it says so.
 */
final class AddressesIT {
  private static final String OURS_SECOND = "at-2-1.seawall.test";
  private static final String OURS_FIRST = "at-1-2.seawall.test";
  private static final Reply CLOSING =
      Reply.status(200, "ok", "Content-Length: 2", "Connection: close");

  @RegisterExtension
  static final HttpRig RIG =
      new HttpRig(
          """
          - name: connect
            match: {path: /connect}
            timeout: {connect: 500ms}
            breaker: {consecutive-failures: 1, open: 1h}
          - {name: each, match: {path: /each}, timeout: {connect: 1s}}
          - {name: patient, match: {path: /patient}, timeout: {connect: 1m}}
          - name: unsent
            match: {path: /unsent}
            timeout: {connect: 300ms}
            retry: {attempts: 15, backoff: 300ms, multiplier: 1, jitter: none, methods: []}
          - {name: shared, match: {path: /shared}, timeout: 6s}
          - {name: observed, match: {path: /observed}, mode: observe, timeout: {connect: 1ms}}
          """);

  @Retention(RetentionPolicy.RUNTIME)
  @ParameterizedTest(name = "{0}")
  @MethodSource("callers")
  @interface OnOldAndNewJdks {}

  /** Each family once, spread over the JDKs whose insides are hooked. */
  static Stream<Caller> callers() {
    List<String> names =
        List.of(
            "JDK 11",
            "JDK 25",
            "OkHttp 3.12 on Java 8",
            "OkHttp 5.5",
            "Apache 5.6",
            "HttpURLConnection 8",
            "HttpURLConnection 25");
    return System.getProperty("callers") != null
        ? Caller.all()
        : Caller.of(Client.ALL.stream().filter(client -> names.contains(client.name())).toList());
  }

  @OnOldAndNewJdks
  void connectAloneEndsAConnectAndCountsAgainstTheBreaker(Caller caller) throws Exception {
    FaultServer server = RIG.unreachableServer();
    Order order = RIG.get(caller, server, "/connect");

    assertThat(order.call().isTimeout(caller.client()).took(500).messages())
        .contains("the connect limit of 500ms ran out");
    Eventually.holds("the connect has stopped", server::isIdle);
    order.call().isRefusal("breaker");
  }

  @OnOldAndNewJdks
  void connectAloneFreesTheCallerOfABlockedLookUp(Caller caller) throws Exception {
    FaultServer server = RIG.server();
    String name = HttpFault.gate(server);

    to(name, caller, server, "/connect").call().isTimeout(caller.client()).took(500);
    RIG.app(caller.client(), true).open(name);
    to(name, caller, server, "/patient").call().isOk();
    assertThat(server.requests()).hasSize(1);
  }

  @OnOldAndNewJdks
  void aWriteWhoseConnectTimedOutIsSentAgain(Caller caller) throws Exception {
    FaultServer server = RIG.unreachableServer();
    Pending call = RIG.get(caller, server, "/unsent").sending("POST", "once").start();
    Eventually.holds(
        "a connect has timed out",
        () -> RIG.app(caller.client(), true).stderr().contains(":" + server.port() + ": the co"));
    server.heal();

    call.outcome().isOk();
    assertThat(server.requests()).hasSize(1);
  }

  @OnOldAndNewJdks
  void theClientsOwnShorterTimeoutStands(Caller caller) throws Exception {
    FaultServer server = RIG.unreachableServer();
    HttpOutcome outcome = RIG.get(caller, server, "/patient").with("ownTimeouts", 300).call();

    assertThat(outcome.failed()).isTrue();
    assertThat(outcome.messages()).doesNotContain("seawall");
    assertThat(outcome.millis()).isLessThan(10_000);
  }

  @OnOldAndNewJdks
  void connectIsForEachAddress(Caller caller) throws Exception {
    FaultServer server = RIG.server();
    try (DeadAddress first = new DeadAddress(server.port())) {
      to(OURS_SECOND, caller, server, "/each").sending("POST", "once").call().isOk();

      assertThat(server.requests()).hasSize(1);
      Eventually.holds("the first connect has stopped", () -> !first.hasWaitingClient());
    }
  }

  @OnOldAndNewJdks
  void aSilentAddressIsLeftWithinTheTryAndThenGoesLast(Caller caller) throws Exception {
    FaultServer server = RIG.server(Wire.HTTP1_TLS, CLOSING);
    // The first handshake of a JVM is slow.
    RIG.get(caller, server, "/warm-up").call().isOk();
    try (DeadAddress first = new DeadAddress(server.port())) {
      Order order = to(OURS_SECOND, caller, server, "/shared");
      order.call().isOk();
      Eventually.holds("the first connect has stopped", () -> !first.hasWaitingClient());

      assertThat(order.call().isOk().millis()).isLessThan(3000);
    }
  }

  @OnOldAndNewJdks
  void aSlowAddressKeepsItsTimeWhileNoOtherAnswers(Caller caller) throws Exception {
    FaultServer server = RIG.unreachableServer();
    // Once an address has failed, the probes begin early.
    assertThat(to(OURS_FIRST, caller, server, "/each").call().failed()).isTrue();
    Pending call = to(OURS_FIRST, caller, server, "/patient").start();
    assertThat(call.within(600)).isEmpty();
    server.heal();

    call.outcome().isOk();
  }

  @Test
  void anAddressThatAnInterceptorsDnsLeavesOutIsNotProbed() throws Exception {
    Caller caller = new Caller(Client.OKHTTP_5, false);
    FaultServer server = RIG.server();
    try (DeadAddress first = new DeadAddress(server.port())) {
      Order order = to(OURS_SECOND, caller, server, "/shared").with("interceptor", "pins-address");
      order.call().isTimeout(caller.client());

      assertThat(server.connections()).isEmpty();
      Eventually.holds("the connect has stopped", () -> !first.hasWaitingClient());
    }
  }

  static Stream<Caller> urlConnections() {
    return callers().filter(Caller::isUrlConnection);
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("urlConnections")
  void theJdksOwnResendOfAWriteGoesToNoOtherAddress(Caller caller) throws Exception {
    FaultServer server =
        RIG.server(Reply.status(200, "ok", "Content-Length: 2"), Reply.RESET, CLOSING);
    Order order = to(OURS_SECOND, caller, server, "/shared").sending("PUT", "once");
    order.call().isOk();
    try (ServerSocket first =
        new ServerSocket(server.port(), 1, InetAddress.getByName(DeadAddress.HOST))) {
      order.call().isOk();

      assertThat(server.requests()).hasSize(3);
      first.setSoTimeout(1);
      assertThatThrownBy(first::accept).isInstanceOf(SocketTimeoutException.class);
    }
  }

  @OnOldAndNewJdks
  void observingChangesNeitherTheTimeoutNorTheOrder(Caller caller) throws Exception {
    FaultServer server = RIG.server(CLOSING);
    to(OURS_SECOND, caller, server, "/patient").call().isOk();
    Order observed = to(OURS_SECOND, caller, server, "/observed");

    if (caller.isJdk() || caller.isUrlConnection()) {
      // As with no agent, these try only the address that refuses.
      observed.call().isFailure(ConnectException.class);
      to(OURS_SECOND, caller, server, "/unmatched").call().isFailure(ConnectException.class);
    } else {
      observed.call().isOk();
    }
  }

  private static Order to(String name, Caller caller, FaultServer server, String path) {
    return RIG.get(caller, server, path).with("url", server.url(name, path));
  }
}
