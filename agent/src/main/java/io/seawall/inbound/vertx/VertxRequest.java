package io.seawall.inbound.vertx;

import io.seawall.inbound.TargetRequest;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.net.SocketAddress;
import org.jspecify.annotations.Nullable;

/** One request to a Vert.x server. */
final class VertxRequest extends TargetRequest {
  private final HttpServerRequest request;

  VertxRequest(HttpServerRequest request) {
    // A CONNECT over HTTP/2 has no target.
    super(request.uri() == null ? "" : request.uri());
    this.request = request;
  }

  @Override
  public String method() {
    return request.method().name();
  }

  @Override
  public int port() {
    SocketAddress local = request.localAddress();
    return local == null ? -1 : local.port();
  }

  @Override
  public @Nullable String header(String name) {
    return request.getHeader(name);
  }
}
