package io.seawall.it.http;

import io.seawall.it.support.http.FaultServer;
import io.seawall.it.support.http.Wire;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** One client, used in one way, meeting one fault. */
record Cell(Client client, Fault fault, Wire wire, boolean async, String style) {
  static final int TIMEOUT_MILLIS = 1000;
  static final int PATIENCE_MILLIS = TIMEOUT_MILLIS + 3000;

  /**
   * @param outcome empty if the caller was still waiting when patience ran out
   * @param stopped whether the server had no work left, and got none later
   * @param recovered whether the next call after healing succeeded
   */
  record Result(Cell cell, Optional<Outcome> outcome, boolean stopped, boolean recovered) {}

  static List<Cell> all(Client client, Fault fault) {
    List<String> styles = client.family().styles();
    List<Cell> cells = new ArrayList<>();
    for (String style :
        fault.strikesInBody() ? styles : styles.subList(0, Math.min(2, styles.size()))) {
      for (Wire wire : client.family().wires()) {
        for (boolean async : client.family().async()) {
          if (fault.appliesTo(client.family(), wire, async)) {
            cells.add(new Cell(client, fault, wire, async, style));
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
      Optional<Outcome> outcome = call.within(PATIENCE_MILLIS);

      app.open(Fault.gate(server));
      server.readUploads();
      boolean stopped =
          fault.reachesServer()
              ? outcome.isPresent() && Eventually.within(Outcome.SLACK_MILLIS, server::isIdle)
              : !Eventually.within(TIMEOUT_MILLIS, () -> !server.requests().isEmpty());

      server.heal();
      Optional<Outcome> next =
          order(app, server, "/warm-up", ownTimeouts).start().within(PATIENCE_MILLIS);
      return new Result(
          this,
          outcome,
          stopped,
          next.filter(it -> it.status() == 200 && !it.failed()).isPresent());
    }
  }

  private Order order(App app, FaultServer server, String path, int ownTimeouts) {
    return app.get(server, path)
        .with("async", async)
        .with("ownRetries", "usual")
        .with("ownTimeouts", ownTimeouts > 0 ? ownTimeouts : "");
  }

  /** No client can be woken from a name look-up on the caller's own thread. */
  boolean isKnownToHang() {
    return fault == Fault.BLOCKED_LOOK_UP && !async;
  }

  @Override
  public String toString() {
    return String.join(
        ", ", client.name(), fault.title, wire.name(), async ? "async" : "blocking", style);
  }
}
