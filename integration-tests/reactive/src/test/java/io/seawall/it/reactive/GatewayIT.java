package io.seawall.it.reactive;

import static io.seawall.it.reactive.Applications.CLIENT;
import static io.seawall.it.support.http.Reply.OK;
import static io.seawall.it.support.http.Reply.SILENCE;
import static io.seawall.it.support.http.Reply.drip;
import static io.seawall.it.support.http.Reply.status;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import com.example.reactive.Gateway;
import io.seawall.it.support.Eventually;
import io.seawall.it.support.Jvm;
import io.seawall.it.support.RunningJvm;
import io.seawall.it.support.http.Exchange;
import io.seawall.it.support.http.FaultServer;
import io.seawall.it.support.http.Reply;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.net.http.WebSocket;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** An unchanged Spring Cloud Gateway, with a backend for each route. */
final class GatewayIT {
  private static final String POLICY =
      """
      policies:
        - {name: warm-up, match: {path: /warm-up}, timeout: 1m}
        - name: stalled
          match: {path: /stalled}
          timeout: 1s
          bulkhead: 10
          breaker: {consecutive-failures: 5, open: 1h}
        - {name: busy, match: {path: /busy}, retry: {backoff: 1ms, methods: [GET, PUT]}}
        - {name: others, timeout: 1s}
      """;

  private static final Map<String, FaultServer> BACKENDS = new LinkedHashMap<>();
  private static RunningJvm gateway;
  private static String port;

  @BeforeAll
  static void start() throws Exception {
    Jvm jvm =
        Applications.jvm(Gateway.class)
            .policy(POLICY)
            .args(
                "--server.address=127.0.0.1",
                "--server.port=0",
                "--spring.main.banner-mode=off",
                "--spring.cloud.discovery.enabled=false");
    for (String name :
        List.of("retried", "warm-up", "stalled", "well", "headless", "busy", "events", "socket")) {
      String route = "--spring.cloud.gateway.server.webflux.routes[" + BACKENDS.size() + "].";
      BACKENDS.put(name, FaultServer.start());
      jvm.args(
          route + "id=" + name,
          route + "uri=" + BACKENDS.get(name).url(""),
          route + "predicates[0]=Path=/" + name);
    }
    String retry = "--spring.cloud.gateway.server.webflux.routes[0].filters[0].";
    jvm.args(
        retry + "name=Retry",
        retry + "args.retries=2",
        retry + "args.methods=GET,POST",
        retry + "args.exceptions=java.lang.Exception");
    gateway = jvm.start();
    port = gateway.readLine();
    BACKENDS.get("warm-up").script(OK, Reply.RESET);
    assertThat(send(to("/warm-up").POST(BodyPublishers.ofString("x"))).statusCode()).isEqualTo(200);
    assertThat(send(to("/warm-up")).statusCode()).isEqualTo(500);
  }

  @AfterAll
  static void stop() throws Exception {
    gateway.close();
    for (FaultServer backend : BACKENDS.values()) {
      backend.close();
    }
    assertThat(gateway.stderr())
        .doesNotContain("internal fault", "not protected", "onErrorDropped");
  }

  @Test
  void aStallOfThirtySecondsGives504Then503AndOtherRoutesServe() throws Exception {
    FaultServer stalled = BACKENDS.get("stalled").script(OK.after(30_000));
    List<CompletableFuture<HttpResponse<String>>> calls =
        Stream.generate(() -> CLIENT.sendAsync(to("/stalled").build(), BodyHandlers.ofString()))
            .limit(10)
            .toList();
    stalled.awaitRequests(5);
    assertThat(send(to("/well")).body()).isEqualTo("ok");
    assertThat(calls).extracting(call -> call.join().statusCode()).containsOnly(504);
    stalled.awaitIdle();
    assertThat(stalled.requests()).allMatch(Exchange::wasAbandoned);
    String caller = "org.springframework.cloud.gateway.filter.NettyRoutingFilter";
    Eventually.holds(
        "the log names the caller",
        () -> gateway.stderr().contains("(phase: answer, caller: " + caller + ")"));

    int sent = stalled.requests().size();
    HttpResponse<String> refused = send(to("/stalled").POST(BodyPublishers.ofString("order")));
    assertThat(refused.statusCode()).isEqualTo(503);
    assertThat(refused.body()).doesNotContain("seawall", "127.0.0.1");
    assertThat(stalled.requests()).hasSize(sent);
    assertThat(send(to("/well")).body()).isEqualTo("ok");
  }

  @Test
  void aStallBeforeTheFirstByteOfTheBodyGives504() throws Exception {
    BACKENDS.get("headless").script(status(200, "", "Content-Length: 1000").then(SILENCE));
    assertThat(send(to("/headless")).statusCode()).isEqualTo(504);
    BACKENDS.get("headless").awaitIdle();
  }

  @Test
  void itsOwnRetryFilterRepeatsAReadAfterOurTimeoutButNoWrite() throws Exception {
    FaultServer backend = BACKENDS.get("retried").script(SILENCE, SILENCE, OK);
    assertThat(send(to("/retried").POST(BodyPublishers.ofString("order"))).statusCode())
        .isEqualTo(504);
    assertThat(send(to("/retried")).body()).isEqualTo("ok");
    assertThat(backend.requests())
        .extracting(request -> request.method() + request.body())
        .containsExactly("POSTorder", "GET", "GET");
  }

  @Test
  void aProxiedBodyIsRepeatedWholeOrNotAtAll() throws Exception {
    Reply busy = status(503, "busy");
    String large = "x".repeat(100_000);
    FaultServer backend = BACKENDS.get("busy").script(busy, busy, busy, OK, busy, OK);
    assertThat(send(to("/busy").POST(BodyPublishers.ofString("post"))).body()).isEqualTo("busy");
    assertThat(send(to("/busy").PUT(BodyPublishers.ofString(large))).body()).isEqualTo("busy");
    assertThat(send(to("/busy").PUT(BodyPublishers.ofString("put"))).body()).isEqualTo("ok");
    assertThat(send(to("/busy")).body()).isEqualTo("ok");
    assertThat(backend.requests())
        .extracting(Exchange::body)
        .containsExactly("post", large, "put", "put", "", "");
  }

  @Test
  void anEventStreamOutlivesTheTimeout() throws Exception {
    Reply head = status(200, "", "Content-Type: text/event-stream");
    BACKENDS.get("events").script(head.then(drip("data: x\n\n", 2, 1300)));
    assertThat(send(to("/events")).body()).isEqualTo("data: x\n\n".repeat(2));
  }

  @Test
  void aWebSocketOutlivesTheTimeout() throws Exception {
    BACKENDS.get("socket").script(Reply.webSocket(2000, "late"));
    CompletableFuture<String> message = new CompletableFuture<>();
    WebSocket.Listener listener =
        new WebSocket.Listener() {
          @Override
          public CompletionStage<?> onText(WebSocket socket, CharSequence text, boolean last) {
            message.complete(text.toString());
            return null;
          }
        };
    URI uri = URI.create("ws://127.0.0.1:" + port + "/socket");
    WebSocket socket = CLIENT.newWebSocketBuilder().buildAsync(uri, listener).get(20, SECONDS);
    assertThat(message.get(20, SECONDS)).isEqualTo("late");
    socket.sendClose(WebSocket.NORMAL_CLOSURE, "").get(20, SECONDS);
  }

  private static HttpRequest.Builder to(String path) {
    return Applications.request(port, path);
  }

  private static HttpResponse<String> send(HttpRequest.Builder request) throws Exception {
    return CLIENT.send(request.build(), BodyHandlers.ofString());
  }
}
