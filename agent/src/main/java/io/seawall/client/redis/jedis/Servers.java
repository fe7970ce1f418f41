package io.seawall.client.redis.jedis;

import io.seawall.guard.Guard;
import io.seawall.guard.route.Route;
import io.seawall.guard.route.Routes;
import io.seawall.policy.destination.Destination;
import java.net.Socket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.Connection;

/** The servers of pools and connections. */
final class Servers {
  private static final int MOST_DOUBTED = 1000;

  final Internals internals;
  final ColdTls coldTls = new ColdTls();
  private final Routes routes;

  /** A command has timed out at these, and nothing has been answered since. */
  private final Set<Destination> doubted = ConcurrentHashMap.newKeySet();

  Servers(Routes routes, Internals internals) {
    this.routes = routes;
    this.internals = internals;
  }

  /** Null if neither the settings nor the socket name a server. */
  @Nullable Route routeOf(Object poolOrConnection, @Nullable Socket socket) {
    Destination named = internals.serverOf(poolOrConnection);
    Destination server = named != null ? named : Internals.peerOf(socket);
    return server == null ? null : routes.to(server);
  }

  @Nullable Guard guardOf(Object poolOrConnection) {
    Route route = routeOf(poolOrConnection, null);
    return route == null ? null : route.guard("", "", null);
  }

  /** The least time that a connect must be given. */
  long graceFor(Connection connection, Guard guard) {
    return coldTls.isCold() && internals.usesTls(connection) ? coldTls.graceLeft(guard) : 0;
  }

  void doubt(Route route) {
    if (doubted.size() >= MOST_DOUBTED) {
      doubted.clear();
    }
    doubted.add(route.destination);
  }

  boolean isDoubted(Route route) {
    return doubted.contains(route.destination);
  }

  void trust(Route route) {
    if (isDoubted(route)) {
      doubted.remove(route.destination);
    }
  }
}
