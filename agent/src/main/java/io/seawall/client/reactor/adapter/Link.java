package io.seawall.client.reactor.adapter;

import static io.seawall.policy.settings.TimeoutSettings.NONE;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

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
  private volatile @Nullable ReactorAttempt attempt;

  /** How long each further address gets, once the attempt has timed out. */
  private volatile long laterConnectNanos = NONE;

  Link(ReactorAttempt attempt) {
    this.attempt = attempt;
  }

  void cut() {
    attempt = null;
  }

  /**
   * The client goes on to a name's next address when we end a connect. That one may finish, for the
   * pool, or else a silent first address would cost every call.
   */
  void limitLaterConnects(long nanos) {
    laterConnectNanos = nanos;
  }

  /** A new channel is about to connect. */
  void opens(Channel channel, @Nullable SocketAddress remote) {
    ReactorAttempt linked = attempt;
    if (linked != null) {
      linked.opens(channel, remote);
    }
    limitConnect(channel, laterConnectNanos);
  }

  /** Returns whether this is shorter than the client's own limit, and so has replaced it. */
  static boolean limitConnect(Channel channel, long nanos) {
    long millis = Math.max(1, NANOSECONDS.toMillis(nanos));
    int own = channel.config().getConnectTimeoutMillis();
    boolean shorter = millis < (own > 0 ? own : Integer.MAX_VALUE);
    if (shorter) {
      channel.config().setConnectTimeoutMillis((int) millis);
    }
    return shorter;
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
