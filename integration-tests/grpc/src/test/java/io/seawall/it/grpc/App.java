package io.seawall.it.grpc;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.grpc.Status.Code;
import io.seawall.it.grpc.app.Application;
import io.seawall.it.support.Jvm;
import io.seawall.it.support.rig.ForkedApplication;
import io.seawall.it.support.rig.Rig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/** The forked applications. All test classes share them, and they end with this JVM. */
final class App extends ForkedApplication {
  /** What the agent does in an application. */
  enum Agent {
    ABSENT,
    OBSERVING,
    ENFORCING
  }

  private record Kind(Version version, Agent agent) {}

  /** Every call would be cut, repeated or refused, and every request shed. */
  private static final String HARSH =
      """
      mode: observe
      policies:
        - name: harsh
          match: {protocol: grpc, path: [/patient.Orders/Get, /*/*]}
          timeout: 1ms
          retry: on
          breaker: {consecutive-failures: 1}
          bulkhead: 1
          fault: {probability: 100%, error: io}
      inbound:
        - {name: harsh, match: {protocol: grpc}, rate-limit: 1/h, deadline: 1ms}
      """;

  static final Rig<Kind, App> RIG = new Rig<>(App::new, (kind, app) -> app.warmUp());

  private final AtomicInteger ids = new AtomicInteger();
  private final Map<String, CompletableFuture<Answer>> waiting = new ConcurrentHashMap<>();
  private int port;

  private App(Kind kind) throws IOException {
    super(
        kind.version.jvmOf(Application.class),
        switch (kind.agent) {
          case ABSENT -> null;
          case OBSERVING -> HARSH;
          case ENFORCING -> Files.readString(Path.of("src/test/resources/policies.yaml"));
        });
  }

  /** For one test alone. */
  App(Version version, String policy) throws IOException {
    this(version.jvmOf(Application.class), policy);
  }

  App(Jvm jvm, String policy) throws IOException {
    super(jvm, policy);
  }

  static App of(Version version) {
    return of(version, Agent.ENFORCING);
  }

  static App of(Version version, Agent agent) {
    return RIG.application(new Kind(version, agent));
  }

  /** That of its own gRPC server. */
  int port() {
    return port;
  }

  CompletableFuture<Answer> start(String order) {
    String id = "" + ids.incrementAndGet();
    CompletableFuture<Answer> answer = new CompletableFuture<>();
    waiting.put(id, answer);
    sendLine(id + " " + order);
    return answer.orTimeout(60, SECONDS);
  }

  void serve() {
    port = Integer.parseInt(start("serve").join().is(Code.OK).seen());
  }

  private void warmUp() throws IOException {
    serve();
    try (Scene scene = new Scene(this)) {
      scene.call("patient.Orders/Get", "ok").is(Code.OK);
      scene.call("patient.Orders/Get", "UNAVAILABLE,ok", "style=future");
      scene.call("patient.Orders/Put", "hang", "deadline=50").is(Code.DEADLINE_EXCEEDED);
    }
    try (Caller caller = new Caller(this)) {
      caller.call("patient.Orders/Get", "here http " + port);
    }
  }

  @Override
  protected void deliver(String line) {
    String[] parts = line.split("\t", -1);
    waiting
        .remove(parts[0])
        .complete(new Answer(Long.parseLong(parts[1]), Code.valueOf(parts[2]), parts[3], parts[4]));
  }

  @Override
  protected void ended(Throwable cause) {
    waiting.values().forEach(answer -> answer.completeExceptionally(cause));
  }
}
