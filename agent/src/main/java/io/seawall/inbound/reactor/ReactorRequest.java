package io.seawall.inbound.reactor;

import io.seawall.inbound.Rejection;
import io.seawall.inbound.TargetRequest;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import org.jspecify.annotations.Nullable;
import reactor.netty.Connection;
import reactor.netty.http.server.HttpServerRequest;
import reactor.netty.http.server.HttpServerResponse;

/** One request to Reactor Netty's server, where one object is request, response and connection. */
final class ReactorRequest extends TargetRequest {
  private final Object exchange;

  ReactorRequest(Object exchange) {
    super(((HttpServerRequest) exchange).uri());
    this.exchange = exchange;
  }

  @Override
  public String method() {
    return ((HttpServerRequest) exchange).method().name();
  }

  /** Not {@code hostAddress}, which a client can choose with a Forwarded header. */
  @Override
  public int port() {
    SocketAddress local = ((Connection) exchange).channel().localAddress();
    return local instanceof InetSocketAddress ? ((InetSocketAddress) local).getPort() : -1;
  }

  @Override
  public @Nullable String header(String name) {
    return ((HttpServerRequest) exchange).requestHeaders().get(name);
  }

  void reject(Rejection rejection) {
    ((HttpServerResponse) exchange)
        .status(rejection.status)
        .header("Retry-After", rejection.retryAfterSeconds)
        .send()
        .subscribe(((Connection) exchange).disposeSubscriber());
  }
}
