package io.seawall.client.reactor.adapter;

import io.netty.channel.Channel;
import reactor.netty.Connection;
import reactor.netty.channel.AbortedException;
import reactor.netty.channel.ChannelOperations;
import reactor.netty.http.client.HttpClientResponse;

/** An attempt's response. Once its last byte has come, its channel may serve another request. */
final class Response {
  private final ReactorAttempt attempt;
  private final ChannelOperations<?, ?> exchange;
  private final Wire wire;
  private boolean discarded;

  Response(ReactorAttempt attempt, Connection connection, Wire wire) {
    this.attempt = attempt;
    exchange = (ChannelOperations<?, ?>) connection;
    this.wire = wire;
  }

  HttpClientResponse head() {
    return (HttpClientResponse) exchange;
  }

  boolean isOn(Connection connection) {
    return exchange.equals(connection);
  }

  /** It waits for a retry. If that is refused, the application gets it long after its end. */
  void hold() {
    if (attempt.call.internals.responseKeepsItsChannel) {
      exchange.markPersistent(false);
    }
  }

  boolean wasClosedOnPurpose(Channel channel) {
    return !exchange.equals(ChannelOperations.get(channel)) || exchange.isInboundCancelled();
  }

  boolean hasNoReaderLeft() {
    return exchange.isInboundDisposed() || exchange.isInboundCancelled();
  }

  /** The application will never see it. */
  synchronized void discard() {
    if (!discarded) {
      discarded = true;
      wire.onItsLoop(this::free);
    }
  }

  private void free() {
    if (wire.follows(attempt) || attempt.call.opensAWebSocket()) {
      attempt.bodyEnded(null);
      exchange.dispose();
      if (!attempt.call.isCancelled()) {
        attempt.report(new AbortedException("seawall: the rest of the response is not wanted"));
      }
    } else {
      // In 1.0 a dispose would close the channel, whoever has it by now.
      exchange.receiveObject().subscribe(part -> {}, failure -> {});
    }
  }
}
