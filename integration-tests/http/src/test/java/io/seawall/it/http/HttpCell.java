package io.seawall.it.http;

import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.it.support.Eventually;
import io.seawall.it.support.http.FaultServer;
import io.seawall.it.support.http.Wire;
import io.seawall.it.support.matrix.Cell;
import io.seawall.it.support.matrix.Result;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** One client, used in one way, meeting one fault. */
record HttpCell(Client client, HttpFault fault, Wire wire, boolean async, String style)
    implements Cell {
  static final int TIMEOUT_MILLIS = 1000;
  static final int PATIENCE_MILLIS = TIMEOUT_MILLIS + 3000;

  /** The server learns of a close only once it has read all of an upload that came before. */
  private static final int STOP_MILLIS = 2500;

  /** Less than the JDK client's selector sleeps, which keeps a closed socket connecting. */
  private static final int CONNECT_STOP_MILLIS = 1000;

  static List<HttpCell> all(Client client, HttpFault fault) {
    List<String> styles = client.family().styles();
    List<HttpCell> cells = new ArrayList<>();
    for (String style :
        fault.strikesInBody() ? styles : styles.subList(0, Math.min(2, styles.size()))) {
      for (Wire wire : client.family().wires()) {
        for (boolean async : client.family().async()) {
          if (fault.appliesTo(client.family(), wire, async)) {
            cells.add(new HttpCell(client, fault, wire, async, style));
          }
        }
      }
    }
    return cells;
  }

  /** Runs it with the client's own timeouts set to this, or left alone if it is 0. */
  Result run(App app, int ownTimeouts) throws IOException, InterruptedException {
    try (FaultServer server = fault.startServer(wire)) {
      if (fault.needsConnection(wire)) {
        order(app, server, "/warm-up", ownTimeouts).call().isOk();
      }
      Order order = order(app, server, "/matrix", ownTimeouts).with("style", style);
      fault.setup.apply(server, order);
      Pending call = order.start();
      Optional<HttpOutcome> outcome = call.within(PATIENCE_MILLIS);

      app.open(HttpFault.gate(server));
      server.readUploads();
      int stopMillis = fault == HttpFault.CONNECT_HANG ? CONNECT_STOP_MILLIS : STOP_MILLIS;
      boolean stopped =
          fault.reachesServer()
              ? outcome.isPresent() && Eventually.within(stopMillis, server::isIdle)
              : !Eventually.within(TIMEOUT_MILLIS, () -> !server.requests().isEmpty());

      server.heal();
      Optional<HttpOutcome> next =
          order(app, server, "/warm-up", ownTimeouts).start().within(PATIENCE_MILLIS);
      boolean recovered = next.filter(it -> it.status() == 200 && !it.failed()).isPresent();
      return new Result(this, outcome, stopped, recovered, problems(outcome, stopped, recovered));
    }
  }

  private List<String> problems(Optional<HttpOutcome> outcome, boolean stopped, boolean recovered) {
    List<String> problems = new ArrayList<>();
    if (outcome.isEmpty()) {
      problems.add("the caller is still blocked");
    }
    try {
      outcome.ifPresent(this::checkFailure);
    } catch (AssertionError e) {
      problems.add(e.getMessage());
    }
    if (!stopped) {
      problems.add("the work goes on");
    }
    if (!recovered) {
      problems.add("the next call fails");
    }
    return problems;
  }

  private void checkFailure(HttpOutcome outcome) {
    if (!fault.endsAtTheTimeout()) {
      assertThat(outcome.causedBy(IOException.class)).as("an I/O error in %s", outcome).isTrue();
    } else if (outcome.status() != 0
        && List.of("stream", "ofLines").contains(style)
        && client.family().equals(Client.Family.JDK)) {
      outcome.isTimeoutInBody(client).took(TIMEOUT_MILLIS);
    } else {
      outcome.isTimeout(client).took(TIMEOUT_MILLIS);
    }
  }

  private Order order(App app, FaultServer server, String path, int ownTimeouts) {
    return app.get(server, path)
        .with("async", async)
        .with("ownRetries", "usual")
        .with("ownTimeouts", ownTimeouts > 0 ? ownTimeouts : "");
  }

  @Override
  public String familyName() {
    return client.family().name();
  }

  @Override
  public String clientName() {
    return client.name();
  }

  @Override
  public long timeoutMillis() {
    return TIMEOUT_MILLIS;
  }

  @Override
  public String toString() {
    return String.join(
        ", ", client.name(), fault.title(), wire.name(), async ? "async" : "blocking", style);
  }
}
