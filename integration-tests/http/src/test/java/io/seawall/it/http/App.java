package io.seawall.it.http;

import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.it.http.app.Application;
import io.seawall.it.http.app.Fields;
import io.seawall.it.support.Jdk;
import io.seawall.it.support.Jvm;
import io.seawall.it.support.http.FaultServer;
import io.seawall.it.support.http.Tls;
import io.seawall.it.support.rig.ForkedApplication;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;

/** A forked {@link Application} that many tests use at once. */
final class App extends ForkedApplication {
  private final AtomicInteger ids = new AtomicInteger();
  private final Map<Integer, CompletableFuture<HttpOutcome>> waiting = new ConcurrentHashMap<>();
  private final List<String> complaints = new CopyOnWriteArrayList<>();

  /** Starts it under this policy, or without the agent if that is null. */
  App(Client client, String policy, String... options) throws IOException {
    super(describe(client, options), policy);
  }

  private static Jvm describe(Client client, String... options) throws IOException {
    Jvm fork = Jvm.of(Application.class).on(Jdk.of(client.java()));
    fork.args(client.family().driver().getName()).options(Tls.trustOptions()).options(options);
    if (client.java() > 8) {
      fork.options("--add-opens=java.base/java.net=ALL-UNNAMED");
    }
    if (client.jars() != null) {
      for (String directory : client.jars().split(" ", -1)) {
        fork.withJarsIn(Path.of("target", "clients", directory));
      }
    }
    return fork;
  }

  Order get(FaultServer server, String path) {
    return new Order(this, server.url(path)).with("http2", server.wire().http2());
  }

  Pending start(Fields order) {
    int id = ids.incrementAndGet();
    CompletableFuture<HttpOutcome> outcome = new CompletableFuture<>();
    waiting.put(id, outcome);
    send(order.put("id", id));
    return new Pending(this, id, outcome);
  }

  /** Frees whatever is stuck at this gate: a name look-up or a busy executor. */
  void open(String gate) {
    send(new Fields().put("open", gate));
  }

  /** Undoes {@link #open}. */
  void shut(String gate) {
    send(new Fields().put("shut", gate));
  }

  void send(Fields command) {
    sendLine(command.encode());
  }

  /** What the application saw that no client may do, such as a second callback. */
  List<String> complaints() {
    return complaints;
  }

  @Override
  public void assertHealthy() {
    assertThat(complaints).isEmpty();
    super.assertHealthy();
  }

  @Override
  protected void deliver(String line) {
    Fields fields = Fields.parse(line);
    if (fields.has("complaint")) {
      complaints.add(fields.text("complaint"));
    } else {
      waiting.remove(fields.number("id")).complete(new HttpOutcome(fields));
    }
  }

  @Override
  protected void ended(Throwable cause) {
    waiting.values().forEach(outcome -> outcome.completeExceptionally(cause));
  }
}
