package io.seawall.it.http;

import io.seawall.it.support.http.FaultServer;
import io.seawall.it.support.http.Reply;
import io.seawall.it.support.http.Wire;
import io.seawall.it.support.matrix.Fault;
import java.io.IOException;

/** The rows of the matrix: each sets its fault up on a server and an order. */
enum HttpFault implements Fault {
  CONNECT_HANG("Connect hangs", (server, order) -> {}),
  HANDSHAKE_HANG("TLS handshake hangs", (server, order) -> server.ignoreHandshakes()),
  NO_ANSWER("No answer", Reply.SILENCE),
  HEADER_DRIP("Headers drip", (Reply) exchange -> exchange.dripHead(200)),
  BODY_STALL(
      "Body stalls", Reply.status(200, "start\n", "Content-Length: 1000000").then(Reply.SILENCE)),
  UNFRAMED_STALL(
      "Body with no length stalls",
      Reply.status(200, "start\n", "Connection: close").then(Reply.SILENCE)),
  BODY_DRIP("Body drips", Reply.status(200, "start\n").then(Reply.drip("x\n", 1000, 200))),
  UNREAD_UPLOAD(
      "Upload is not read",
      (server, order) -> {
        server.script(Reply.SILENCE).ignoreUploads();
        order.with("method", "PUT").with("large", true);
      }),
  BLOCKED_SOCKET(
      "HTTP/2 upload blocks in the socket",
      (server, order) -> {
        server.script(Reply.SILENCE).blockUploads();
        order.with("method", "PUT").with("large", true);
      }),
  RESET_BEFORE_BODY("Reset before the answer", Reply.RESET),
  RESET_IN_BODY("Reset in the body", Reply.status(200, "start\n").then(Reply.RESET.after(100))),
  DEAD_CONNECTION("Pooled connection is dead", (server, order) -> server.silenceOpenConnections()),
  SLOW_REDIRECTS("Slow redirects", Reply.status(302, "", "Location: /matrix").after(700)),
  REDIRECT_STALL(
      "A redirect's body stalls",
      (server, order) ->
          server.script(
              Reply.status(302, "start", "Location: /matrix", "Content-Length: 1000")
                  .then(Reply.SILENCE),
              Reply.SILENCE)),
  CLIENT_QUEUE("Stuck in the client's queue", (server, order) -> order.with("busy", gate(server))),
  BLOCKED_LOOK_UP(
      "Name look-up blocks",
      (server, order) -> order.with("url", server.url(gate(server), "/matrix")));

  interface Setup {
    void apply(FaultServer server, Order order);
  }

  private final String title;

  @SuppressWarnings("ImmutableEnumChecker") // The lambdas above hold no state.
  final Setup setup;

  HttpFault(String title, Reply reply) {
    this(title, (server, order) -> server.script(reply));
  }

  HttpFault(String title, Setup setup) {
    this.title = title;
    this.setup = setup;
  }

  /** Where a call waits inside the application, and so never reaches the server. Ports recur. */
  static String gate(FaultServer server) {
    return "blocked-" + server.port() + "-" + System.identityHashCode(server) + ".seawall.test";
  }

  boolean appliesTo(Client.Family family, Wire wire, boolean async) {
    return switch (this) {
      case HANDSHAKE_HANG -> wire.tls();
      case UNFRAMED_STALL -> !wire.http2();
      case BLOCKED_SOCKET -> wire.http2();
      case CLIENT_QUEUE -> async || family.isApache();
      default -> true;
    };
  }

  FaultServer startServer(Wire wire) throws IOException {
    return this == CONNECT_HANG ? FaultServer.unreachable(wire) : FaultServer.start(wire);
  }

  /** On HTTP/2 the fault meets a connection in use, unless it strikes before there is one. */
  boolean needsConnection(Wire wire) {
    return this == DEAD_CONNECTION
        || (wire.http2() && reachesServer() && this != CONNECT_HANG && this != HANDSHAKE_HANG);
  }

  boolean reachesServer() {
    return this != CLIENT_QUEUE && this != BLOCKED_LOOK_UP;
  }

  /** Whether the way in which the application reads the body can make a difference. */
  boolean strikesInBody() {
    return this == BODY_STALL
        || this == UNFRAMED_STALL
        || this == BODY_DRIP
        || this == RESET_IN_BODY;
  }

  boolean isUpload() {
    return this == UNREAD_UPLOAD || this == BLOCKED_SOCKET;
  }

  @Override
  public String title() {
    return title;
  }

  @Override
  public boolean endsAtTheTimeout() {
    return this != RESET_BEFORE_BODY && this != RESET_IN_BODY;
  }
}
