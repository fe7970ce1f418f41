package io.seawall.client.reactor.adapter;

import io.netty.channel.Channel;
import java.net.SocketAddress;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import reactor.netty.Connection;
import reactor.netty.channel.AbortedException;
import reactor.netty.http.client.HttpClientRequest;

/**
 * How the client reaches an attempt that has no response yet. It is cut after that, since a pool
 * keeps the first request's configuration for life, and a connection its latest context.
 */
final class Link implements BiConsumer<HttpClientRequest, Connection> {
  private final Connects connects;
  private volatile @Nullable ReactorAttempt attempt;

  Link(ReactorAttempt attempt, Connects connects) {
    this.attempt = attempt;
    this.connects = connects;
  }

  void cut() {
    attempt = null;
  }

  /** A new channel is about to connect. */
  void opens(Channel channel, @Nullable SocketAddress remote) {
    ReactorAttempt linked = attempt;
    if (linked != null) {
      linked.opens(channel, remote);
    } else {
      connects.beginLate(channel);
    }
  }

  /** This, with the application's {@code doOnRequest}, which runs again for each attempt. */
  BiConsumer<HttpClientRequest, Connection> around(BiConsumer<HttpClientRequest, Connection> own) {
    return (request, connection) -> {
      accept(request, connection);
      own.accept(request, connection);
      ReactorAttempt linked = attempt;
      if (linked != null && linked.call.sent != null) {
        linked.call.sent.countHandlers(connection.channel());
      }
    };
  }

  /** A request has a connection, and the application's body function is about to run. */
  @Override
  public void accept(HttpClientRequest request, Connection connection) {
    ReactorAttempt linked = attempt;
    if (linked == null || !linked.begins(request, connection.channel())) {
      // It was stopped as it got its connection, and may have been retried as never sent.
      connection.dispose();
      throw new AbortedException("seawall: the attempt is over");
    }
  }
}
