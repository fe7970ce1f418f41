package io.seawall.it.traces;

import static com.example.traced.Client.APACHE4;
import static com.example.traced.Client.APACHE4_ASYNC;
import static com.example.traced.Client.APACHE5;
import static com.example.traced.Client.APACHE5_ASYNC;
import static com.example.traced.Client.GRPC;
import static com.example.traced.Client.GRPC_ASYNC;
import static com.example.traced.Client.HIKARI;
import static com.example.traced.Client.JDBC;
import static com.example.traced.Client.JDK;
import static com.example.traced.Client.JDK_ASYNC;
import static com.example.traced.Client.JEDIS;
import static com.example.traced.Client.LETTUCE;
import static com.example.traced.Client.REACTOR;
import static com.example.traced.Client.URL;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.example.traced.Client;
import com.example.traced.Grpc;
import io.grpc.Server;
import io.grpc.ServerServiceDefinition;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.ServerCalls;
import io.seawall.it.support.Eventually;
import io.seawall.it.support.Ports;
import io.seawall.it.support.Postgres;
import io.seawall.it.support.Prerequisites;
import io.seawall.it.support.http.FaultServer;
import io.seawall.it.support.http.Reply;
import io.seawall.it.traces.TracedService.Request;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowingConsumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** Every client under OpenTelemetry's agent, with the two flags in either order. */
@ParameterizedClass(name = "Seawall first: {0}")
@ValueSource(booleans = {true, false})
final class TracesIT {
  private static final String SECRET = "marker-7Qx";
  private static final String POLICY =
      """
      log: {format: json, file: "${LOG}"}
      policies:
        - {name: warm, match: {path: /warm}, timeout: 1m}
        - {name: refused, match: {path: /refused}, breaker: {force: open}, fallback: {status: 203}}
        - {name: body, match: {path: /body}, timeout: 1500ms}
        - {name: busy, match: {path: /busy}, retry: {budget: off}, fallback: {status: 203}}
        - {name: observed, match: {path: /observed}, mode: observe, timeout: 200ms, retry: on}
        - {name: grpc, match: {protocol: grpc, path: /shop.Stock/Get}, timeout: 1s, retry: on}
        - {name: stores, match: {protocol: [redis, jdbc]}, timeout: 3s, retry: {statements: true}}
        - {name: all, timeout: 1s, retry: {budget: off}}
      """;
  private static final List<Client> HTTP =
      Stream.of(Client.values()).filter(Client::speaksHttp).toList();
  private static final List<String> THREE_TIMEOUTS =
      List.of("timeout", "retry", "timeout", "retry", "timeout");

  /** OpenTelemetry's one span is around all their attempts, and Seawall adds one for each. */
  private static final Set<Client> SHARE_A_SPAN =
      Set.of(URL, APACHE4, APACHE5, APACHE5_ASYNC, GRPC, GRPC_ASYNC);

  private static TracedService service;
  private final boolean seawallFirst;

  TracesIT(boolean seawallFirst) {
    this.seawallFirst = seawallFirst;
  }

  @BeforeParameterizedClassInvocation
  static void startAndWarmUp(boolean seawallFirst) throws Exception {
    service = new TracedService(seawallFirst, POLICY);
    try (FaultServer server = FaultServer.start(Reply.OK)) {
      service.callerOf(service.call(JDK, server.url("/refused")));
      each(
          HTTP,
          client ->
              assertThat(service.call(client, server.url("/warm")).outcome()).isEqualTo("200"));
    }
  }

  @AfterParameterizedClassInvocation
  static void stop() {
    service.close();
  }

  @AfterEach
  void noLineAndNoEventHoldsASecretOrAFault() throws Exception {
    assertThat(service.logLines()).isNotEmpty().noneMatch(line -> line.contains("internal fault"));
    assertThat(service.logLines() + "" + service.allEvents())
        .doesNotContain(SECRET, Postgres.PASSWORD);
  }

  @Test
  void eachHttpAttemptThatTimesOutHasASpanAndTheCallerHearsOfIt() {
    each(
        HTTP,
        client -> {
          try (FaultServer server = FaultServer.start(Reply.SILENCE)) {
            Request request = service.call(client, server.url("/hang?token=" + SECRET));
            Span caller = service.callerOf(request);
            assertThat(caller.eventNames()).isEqualTo(THREE_TIMEOUTS);
            assertThat(caller.events().get(4))
                .containsEntry("seawall.policy", "all")
                .containsEntry("seawall.destination", "127.0.0.1:" + server.port())
                .containsEntry("seawall.phase", "answer");
            assertThreeAttempts(client, request);
          }
        });
  }

  @Test
  void anAttemptAfterAnErrorAndATimeoutHasTheOnlySpanThatSucceeds() {
    each(
        List.of(URL, JDK, JDK_ASYNC, APACHE5, REACTOR),
        client -> {
          Reply busy = Reply.status(503, "busy").then(Reply.SILENCE);
          try (FaultServer server = FaultServer.start(busy, Reply.SILENCE, Reply.OK)) {
            Request request = service.call(client, server.url("/"));
            assertThat(assertThreeAttempts(client, request))
                .extracting(Span::failed)
                .containsExactlyInAnyOrder(true, true, false);
          }
        });
  }

  @Test
  void aTimeoutInABodyIsAnEvent() {
    each(
        HTTP,
        client -> {
          try (FaultServer server =
              FaultServer.start(Reply.status(200, "start").then(Reply.SILENCE))) {
            Request request = service.call(client, server.url("/body"));
            assertThat(service.callerOf(request).events())
                .singleElement()
                .satisfies(event -> assertThat(event).containsEntry("seawall.phase", "body"));
            assertThat(service.await(request, Span.CLIENT, 1)).isNotEmpty();
          }
        });
  }

  @Test
  void aRefusalAndAFallbackAreEvents() {
    each(
        HTTP,
        client -> {
          try (FaultServer server = FaultServer.start(Reply.status(503, "busy"))) {
            Request refused = service.call(client, server.url("/refused"));
            Request busy = service.call(client, server.url("/busy"));
            boolean fallsBack = refused.outcome().equals("203");
            assertThat(fallsBack).isEqualTo(client != REACTOR);
            assertThat(service.callerOf(refused).eventNames())
                .isEqualTo(fallsBack ? List.of("refusal", "fallback") : List.of("refusal"));
            assertThat(service.callerOf(busy).eventNames())
                .isEqualTo(
                    fallsBack ? List.of("retry", "retry", "fallback") : List.of("retry", "retry"));
            assertThreeAttempts(client, busy);
          }
        });
  }

  @Test
  void observeModeSaysThatItOnlyObserved() {
    each(
        HTTP,
        client -> {
          try (FaultServer server = FaultServer.start(Reply.OK.after(1_500))) {
            Request request = service.call(client, server.url("/observed"));
            assertThat(request.outcome()).isEqualTo("200");
            assertThat(service.callerOf(request).eventNames()).containsExactly("observed.timeout");
          }
        });
  }

  @Test
  void eachGrpcAttemptHasASpan() throws Exception {
    ServerServiceDefinition silent =
        ServerServiceDefinition.builder("shop.Stock")
            .addMethod(Grpc.GET, ServerCalls.asyncUnaryCall((question, answer) -> {}))
            .build();
    Server server =
        NettyServerBuilder.forAddress(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
            .addService(silent)
            .build()
            .start();
    try {
      each(
          List.of(GRPC, GRPC_ASYNC),
          client -> {
            Request request = service.call(client, "127.0.0.1:" + server.getPort());
            assertThat(service.callerOf(request).eventNames()).isEqualTo(THREE_TIMEOUTS);
            assertThreeAttempts(client, request);
          });
    } finally {
      server.shutdownNow();
    }
  }

  @Test
  void eachStatementHasASpanWhetherItTimesOutOrIsRetried() throws Exception {
    Postgres server = Postgres.shared();
    String database =
        server.createDatabase(
            "create function conflict() returns int as"
                + " $$ begin raise serialization_failure; end $$ language plpgsql");
    String plain = server.url(server.port(), database);
    String url =
        plain + (plain.contains("?") ? "&" : "?") + "user=app&password=" + Postgres.PASSWORD;
    each(
        List.of(JDBC, HIKARI),
        client -> {
          Request retried = service.call(client, url + " select conflict()");
          assertThat(service.callerOf(retried).eventNames()).containsExactly("retry", "retry");
          awaitSpansNamed("SELECT", retried, 3);

          Request slow = service.call(client, url + " select pg_sleep(60), '" + SECRET + "'");
          assertThat(service.callerOf(slow).eventNames()).containsExactly("timeout");
          awaitSpansNamed("SELECT", slow, 1);
        });
  }

  @Test
  void aRedisCommandThatTimesOutHasASpan() throws Exception {
    Path program = Path.of("/usr/bin/redis-server");
    Prerequisites.require(Files.isExecutable(program), "Redis", "install redis-server");
    int port = Ports.free();
    Process redis =
        new ProcessBuilder("" + program, "--bind", "127.0.0.1", "--port", "" + port, "--save", "")
            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
            .start();
    try {
      Eventually.patiently(
          "Redis holds back writes",
          () -> {
            try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
              socket.getOutputStream().write("CLIENT PAUSE 600000 WRITE\r\n".getBytes(UTF_8));
              return socket.getInputStream().read() == '+';
            }
          });
      each(
          List.of(JEDIS, LETTUCE),
          client -> {
            Request request = service.call(client, "redis://127.0.0.1:" + port);
            assertThat(service.callerOf(request).eventNames()).containsExactly("timeout");
            awaitSpansNamed("SET", request, 1);
          });
    } finally {
      redis.destroyForcibly();
    }
  }

  /** The service holds the lock of its span until its call is over, so a wait would never end. */
  @Test
  void aBlockingCallWaitsForNoOtherThreadToAddItsEvents() throws Exception {
    try (FaultServer server = FaultServer.start(Reply.SILENCE)) {
      Request request = service.call(JDK, server.url("/"), "Jam");
      assertThat(request.outcome()).contains("seawall: timeout");
      assertThat(server.requests()).hasSize(3);
      server.awaitIdle();
      assertThat(service.callerOf(request).eventNames()).isEqualTo(THREE_TIMEOUTS);
    }
  }

  @Test
  void aSpanThatTakesNoEventsHoldsUpNoAbortAndNoOtherCallsEvents() throws Exception {
    try (FaultServer silent = FaultServer.start(Reply.SILENCE);
        FaultServer slow = FaultServer.start(Reply.status(200, "start").then(Reply.SILENCE))) {
      FutureTask<Request> jammed =
          new FutureTask<>(() -> service.call(JDK_ASYNC, silent.url("/"), "Jam"));
      new Thread(jammed).start();
      try {
        silent.awaitRequests(1);
        silent.awaitIdle();
        each(
            List.of(JDK, JDK_ASYNC, REACTOR),
            client -> {
              Request refused = service.call(client, slow.url("/refused"));
              assertThat(service.callerOf(refused).eventNames()).startsWith("refusal");
              Request cut = service.call(client, slow.url("/body"));
              assertThat(service.callerOf(cut).eventNames()).containsExactly("timeout");
            });
      } finally {
        service.endJam();
      }
      assertThat(jammed.get().outcome()).contains("seawall: timeout");
      assertThat(service.callerOf(jammed.get()).eventNames()).isEqualTo(THREE_TIMEOUTS);
      assertThat(silent.requests()).hasSize(3);
    }
  }

  @Test
  void theLogNamesTheTraceOfACallThatATimerEnds() throws Exception {
    try (FaultServer server = FaultServer.start(Reply.SILENCE)) {
      // The other tests may have used up the lines that the log allows for now.
      Eventually.patiently(
          "a line names the trace",
          () -> {
            Request request = service.call(JDK_ASYNC, server.url("/body"));
            String ids =
                "\"trace_id\":\"%s\",\"span_id\":\"%s\""
                    .formatted(request.trace(), service.callerOf(request).id());
            return Eventually.within(
                1000, () -> service.logLines().stream().anyMatch(line -> line.contains(ids)));
          });
    }
  }

  private List<Span> assertThreeAttempts(Client client, Request request) {
    boolean shares = SHARE_A_SPAN.contains(client);
    int count = client == APACHE4_ASYNC && seawallFirst ? 4 : 3;
    List<Span> attempts = service.await(request, shares ? Span.INTERNAL : Span.CLIENT, count);
    assertThat(attempts).hasSize(count);
    assertThat(service.await(request, shares ? Span.CLIENT : Span.INTERNAL, shares ? 1 : 0))
        .hasSize(shares ? 1 : 0);
    return attempts;
  }

  private static void awaitSpansNamed(String start, Request request, int count) {
    Eventually.gets(
        count + " spans named " + start,
        () -> service.await(request, Span.CLIENT, count),
        spans -> spans.stream().filter(span -> span.name().startsWith(start)).count() == count);
  }

  /** All at once, since each mostly waits. */
  private static void each(List<Client> clients, ThrowingConsumer<Client> check) {
    List<CompletableFuture<String>> failures =
        clients.stream()
            .map(
                client ->
                    CompletableFuture.runAsync(
                            () -> check.accept(client), task -> new Thread(task).start())
                        .handle((none, failure) -> failure == null ? "" : client + ": " + failure))
            .toList();
    assertThat(failures.stream().map(CompletableFuture::join).filter(text -> !text.isEmpty()))
        .isEmpty();
  }
}
