package io.seawall.it.http;

import static io.seawall.it.support.http.Reply.OK;
import static io.seawall.it.support.http.Reply.SILENCE;
import static io.seawall.it.support.http.Reply.status;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.it.support.http.FaultServer;
import io.seawall.it.support.http.Reply;
import io.seawall.it.support.http.Wire;
import java.io.IOException;
import java.net.ConnectException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Only the destination's failures open its breaker, are retried, or get a fallback. */
final class BlameIT {
  @RegisterExtension
  static final HttpRig RIG =
      new HttpRig(
          """
          - name: all
            match: {path: /all}
            timeout: 20s
            retry: {backoff: 1ms, methods: [GET, PUT]}
            breaker: {consecutive-failures: 1, open: 1h}
            fallback: {status: 200, body: spare, methods: [GET, PUT]}
          - name: queued
            match: {path: /queued}
            timeout: 2s
            breaker: {consecutive-failures: 1, open: 1h}
          - {name: unhurried, match: {path: /unhurried}, breaker: {consecutive-failures: 1, open: 1h}}
          - {name: unread, match: {path: /unread}, breaker: {statuses: 5xx, consecutive-failures: 2, open: 1h}}
          """);

  static Stream<Caller> sendingFiles() {
    return Caller.everyEngine().filter(caller -> !caller.isUrlConnection());
  }

  static Stream<Caller> queueing() {
    return Caller.everyEngine()
        .filter(caller -> caller.async() || caller.isApache() || caller.isJdk());
  }

  static Stream<Caller> withAReadTimeout() {
    return Caller.everyEngine().filter(caller -> !caller.isJdk());
  }

  static Stream<Caller> apache() {
    return Caller.everyEngine().filter(Caller::isApache);
  }

  static Stream<Caller> blockingOnJava21() {
    return Stream.of(Client.OKHTTP_4, Client.APACHE_4, Client.APACHE_5, Client.URL)
        .map(it -> new Client(it.family().name() + " on Java 21", it.family(), it.jars(), 21))
        .map(client -> new Caller(client, false));
  }

  @EachEngine
  void anInterceptorThatThrowsBeforeTheRequestIsNoFailure(Caller caller) throws Exception {
    FaultServer server = RIG.server(OK);
    HttpOutcome outcome = RIG.get(caller, server, "/all").with("interceptor", "refuses").call();

    assertThat(outcome.isFailure(IOException.class).messages()).contains("by the interceptor");
    RIG.get(caller, server, "/all").call().isOk();
  }

  @EachEngine
  void anInterceptorThatThrowsOnAResponseIsNoFailure(Caller caller) throws Exception {
    FaultServer server = RIG.server(status(403, "forbidden"));
    // Unlike getResponseCode, that style does not swallow the exception.
    Order order = RIG.get(caller, server, "/all").with("style", "openStream");
    HttpOutcome outcome = order.with("interceptor", "rejects").call();

    assertThat(outcome.isFailure(IOException.class).messages()).contains("by the interceptor");
    // HttpURLConnection tries once more by itself.
    assertThat(server.requests()).hasSize(caller.isUrlConnection() ? 2 : 1);
    RIG.get(caller, server.script(OK), "/all").call().isOk();
  }

  @ParameterizedTest
  @MethodSource("sendingFiles")
  void aMissingLocalFileIsNoFailure(Caller caller) throws Exception {
    FaultServer server = RIG.server(OK);
    Order upload = RIG.get(caller, server, "/all").sending("PUT", "file");

    assertThat(upload.with("source", "missing").call().messages()).contains("upload");
    assertThat(server.connections()).hasSizeLessThan(2);
    RIG.get(caller, server, "/all").call().isOk();
  }

  @EachEngine
  void aBadCertificateGetsNoFallbackNotEvenByOpeningTheBreaker(Caller caller) throws Exception {
    FaultServer server = RIG.server(Wire.HTTP1_TLS, OK);
    String url = server.url("not.in.the.certificate.test", "/all");
    for (HttpOutcome outcome : RIG.get(caller, server, "/all").with("url", url).call(2)) {
      assertThat(outcome.isFailure(IOException.class).messages()).doesNotContain("seawall:");
    }
    assertThat(server.connections()).hasSize(2);
  }

  @ParameterizedTest
  @MethodSource("queueing")
  void aTimeoutInTheClientsQueueOrPoolIsNoFailure(Caller caller) throws Exception {
    FaultServer server = RIG.server(OK);
    Order stuck = RIG.get(caller, server, "/queued").with("busy", HttpFault.gate(server));
    stuck.call().isTimeout(caller.client());
    if (caller.isApache()) {
      HttpOutcome ownTimeout = stuck.with("ownTimeouts", 100).call().isFailure(IOException.class);
      assertThat(ownTimeout.messages()).doesNotContain("seawall");
    }

    RIG.get(caller, server, "/queued").call().isOk();
  }

  @EachEngine
  void aGoodStatusCountsThoughItsBodyIsNeverRead(Caller caller) throws Exception {
    Reply broken = status(500, "broken");
    FaultServer server = RIG.server(broken, status(200, "start").then(SILENCE), broken, OK);
    Order unread = RIG.get(caller, server, "/unread").with("style", "stream");

    assertThat(unread.with("neglect", "leak").call(4))
        .extracting(HttpOutcome::status)
        .containsExactly(500, 200, 500, 200);
  }

  @ParameterizedTest
  @MethodSource("io.seawall.it.http.Caller#jdk")
  void aRequestThatFindsNoHttp2StreamFreeIsNoFailure(Caller caller) throws Exception {
    Hold hold = new Hold();
    FaultServer server = RIG.server(Wire.HTTP2_TLS, OK, hold.then(OK), OK);
    server.limitStreams(1);
    Order order = RIG.get(caller, server, "/unhurried");
    order.call().isOk();
    Pending first = order.start();
    server.awaitRequests(2);

    assertThat(order.call().messages()).contains("too many concurrent streams");
    hold.release();
    first.outcome().isOk();
    order.call().isOk();
  }

  @EachEngine
  void theFailureOfAHostThatARedirectLedToIsNotTheFirstHosts(Caller caller) throws Exception {
    Reply away = status(302, "", "Location: " + RIG.refusingServer().url("/"));
    Order order = RIG.get(caller, RIG.server(away, OK), "/unhurried");

    order.call().isFailure(ConnectException.class);
    order.call().isOk();
  }

  @ParameterizedTest
  @MethodSource("withAReadTimeout")
  void aBodyThatItsReaderGivesUpAtItsOwnTimeoutIsAFailure(Caller caller) throws Exception {
    FaultServer server = RIG.server(status(200, "start").then(SILENCE));
    Order order = RIG.get(caller, server, "/unhurried").with("ownTimeouts", 1000);

    HttpOutcome alone = RIG.alone(caller, server, "/unhurried").with("ownTimeouts", 1000).call();
    order.call().isFailure(alone.types().get(0));
    order.call().isRefusal("breaker");
  }

  @ParameterizedTest
  @MethodSource("apache")
  void aCallThatClosingItsClientEndsIsNoFailure(Caller caller) throws Exception {
    FaultServer server = RIG.server(SILENCE);
    List<Pending> calls = RIG.get(caller, server, "/all").with("then", "close").start(20);
    server.awaitRequests(20);
    calls.get(0).cancel();

    Pending.outcomes(calls).forEach(outcome -> outcome.isFailure(IOException.class));
    RIG.get(caller, server.script(OK), "/all").call().isOk();
  }

  @ParameterizedTest
  @MethodSource("blockingOnJava21")
  void anInterruptThatClosesAVirtualThreadsSocketIsNoFailure(Caller caller) throws Exception {
    FaultServer server = RIG.server(SILENCE, OK);
    Pending call = RIG.get(caller, server, "/all").with("virtual", true).start();
    server.awaitRequests(1);

    call.interrupt().outcome().isFailure(IOException.class);
    RIG.get(caller, server, "/all").call().isOk();
  }
}
