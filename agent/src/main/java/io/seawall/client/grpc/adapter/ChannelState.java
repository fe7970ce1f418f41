package io.seawall.client.grpc.adapter;

import io.seawall.client.grpc.Silence;
import io.seawall.guard.route.Route;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** What the agent keeps for one channel. It refers to the channel only through calls that wait. */
final class ChannelState {
  final Route route;
  final Silence silence = new Silence();

  /** The calls that have waited for a permit or a backoff, until they end. */
  final Set<GrpcCall<?, ?>> held = ConcurrentHashMap.newKeySet();

  ChannelState(Route route) {
    this.route = route;
  }

  /** A shutdown lets the calls that have begun go on, but the channel knows none of these. */
  void shuttingDown() {
    for (GrpcCall<?, ?> call : held) {
      call.stopWaiting();
    }
  }
}
