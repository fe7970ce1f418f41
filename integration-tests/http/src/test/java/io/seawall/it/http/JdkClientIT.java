package io.seawall.it.http;

import static io.seawall.it.support.http.Reply.OK;
import static io.seawall.it.support.http.Reply.RESET;
import static io.seawall.it.support.http.Reply.status;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.it.http.app.Fields;
import io.seawall.it.support.Eventually;
import io.seawall.it.support.http.FaultServer;
import io.seawall.it.support.http.Reply;
import io.seawall.it.support.http.Wire;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The traps of the JDK's client: what a cancel misses, and what its futures and pools keep. */
final class JdkClientIT {
  private static final Caller OLDEST = on(11);
  private static final Caller NEWEST = on(25);

  /** A name is looked up again after a second. From Java 21 on, its old answer is kept too. */
  @RegisterExtension
  static final HttpRig RIG =
      new HttpRig(
              """
              - {name: timed, match: {path: /timed}, timeout: 1s}
              - {name: connect, match: {path: /connect}, timeout: {connect: 500ms}}
              - {name: patient, match: {path: /patient}, timeout: 1m, retry: {backoff: 1ms}}
              - name: probed
                match: {path: /probed}
                timeout: 1m
                breaker: {consecutive-failures: 1, open: 100ms, probes: 1}
              """)
          .withOptions("-Dsun.net.inetaddr.ttl=1", "-Dsun.net.inetaddr.stale.ttl=600");

  static Stream<Caller> callers() {
    return Stream.of(OLDEST, new Caller(Client.JDK, true), NEWEST).distinct();
  }

  @ParameterizedTest
  @MethodSource("callers")
  void aClientThatIsUsedOnceIsCollectedAndItsFutureKeepsNoBody(Caller caller) throws Exception {
    Order order = RIG.get(caller, RIG.server(), "/patient").with("style", "leftovers");
    // With a connect timeout, the idle connection refers to its first call.
    Fields seen = order.with("ownTimeouts", 60_000).call().is(200, "").seen();

    assertThat(seen.flag("keptClient")).as("the client").isFalse();
    assertThat(seen.flag("keptBody")).as("the body").isFalse();
  }

  @ParameterizedTest
  @MethodSource("callers")
  void timeoutsInALookUpUseUpNoStreamsOfAnOpenConnection(Caller caller) throws Exception {
    FaultServer server = RIG.server(Wire.HTTP2_TLS);
    server.limitStreams(1);
    String name = blockAfterOneCall(caller, server);

    to(name, caller, server, "/timed").call().isTimeout(caller.client());
    RIG.app(caller.client(), true).open(name);
    // A call at this very moment can still find the stream taken.
    Eventually.holds("it serves", () -> !to(name, caller, server, "/unmatched").call().failed());
  }

  @ParameterizedTest
  @MethodSource("callers")
  void aTimeoutJustBeforeAConnectEndsThatToo(Caller caller) throws Exception {
    FaultServer server = RIG.server(Wire.HTTP2_TLS);
    server.ignoreHandshakes();
    String gate = HttpFault.gate(server);

    RIG.get(caller, server, "/timed").with("tlsGate", gate).call().isTimeout(caller.client());
    RIG.app(caller.client(), true).open(gate);
    Eventually.within(1000, () -> !server.connections().isEmpty());
    server.awaitIdle();
  }

  @ParameterizedTest
  @MethodSource("callers")
  void aProxyThatWantsALoginKeepsNoProbeOfTheBreaker(Caller caller) throws Exception {
    Reply login = status(407, "", "Content-Length: 0", "Proxy-Authenticate: Basic realm=\"x\"");
    FaultServer proxy = RIG.server(RESET);
    Order order =
        RIG.get(caller, RIG.server(Wire.HTTP1_TLS), "/probed").with("proxy", proxy.port());
    assertThat(order.call().failed()).isTrue();
    proxy.script(login);

    Eventually.holds("a probe is let through", () -> !order.call().refused());
    assertThat(order.call().status()).isEqualTo(407);
  }

  @Test
  void onJava11CancellingOneDerivedFutureLeavesTheResponseToTheOthers() throws Exception {
    FaultServer server = RIG.server(OK.after(200));
    RIG.get(OLDEST, server, "/patient").with("cancelSibling", true).call().isOk();
  }

  @Test
  void aRetriedHeadIsTheSameAsTheFirst() throws Exception {
    Reply empty = exchange -> exchange.respond(200, "Content-Length: 0");
    FaultServer server = RIG.server(status(503, "", "Content-Length: 0"), empty);
    Order order = RIG.get(NEWEST, server, "/patient").with("bareHead", true);

    order.with("callTimeout", 60_000).call().is(200, "");
    assertThat(server.requests().get(1).head()).isEqualTo(server.requests().get(0).head());
  }

  @Test
  void aTimeoutFreesTheCallerWhoRefreshesAStaleAddress() throws Exception {
    Caller caller = new Caller(NEWEST.client(), false);
    FaultServer server = RIG.server();
    String name = blockAfterOneCall(caller, server);

    to(name, caller, server, "/timed").call().isTimeout(caller.client()).took(1000);
  }

  @Test
  void aRefreshThatPassesTheConnectLimitLeavesTheStaleAddressInUse() throws Exception {
    FaultServer server = RIG.server();
    String name = blockAfterOneCall(NEWEST, server);

    to(name, NEWEST, server, "/connect").call().isOk().took(500);
  }

  /** Returns a name whose answer is out of date, and whose next look-up blocks. */
  private static String blockAfterOneCall(Caller caller, FaultServer server) throws Exception {
    App app = RIG.app(caller.client(), true);
    String name = HttpFault.gate(server);
    app.open(name);
    to(name, caller, server, "/patient").call().isOk();
    app.shut(name);
    Thread.sleep(1100);
    return name;
  }

  private static Order to(String name, Caller caller, FaultServer server, String path) {
    return RIG.get(caller, server, path).with("url", server.url(name, path));
  }

  private static Caller on(int java) {
    return new Caller(new Client("JDK " + java, Client.Family.JDK, null, java), true);
  }
}
