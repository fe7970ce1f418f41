package io.seawall.route;

import io.seawall.guard.Environment;
import io.seawall.guard.Watchdog;
import io.seawall.policy.Destination;
import io.seawall.policy.Policy;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;

/** The route to each destination that is in use. Their number is bounded. */
public final class Routes {
  static final int MOST_ROUTES = 10_000;

  /** One eviction looks at this many routes at most, and then takes the next whatever its state. */
  private static final int MOST_CHANCES = 2 * MOST_ROUTES;

  final List<Policy> policies;
  final Environment environment;
  private final ConcurrentMap<Destination, Route> routes = new ConcurrentHashMap<>();
  private Iterator<Route> hand = Collections.emptyIterator();

  public Routes(List<Policy> policies, Environment environment) {
    this.policies = policies;
    this.environment = environment;
  }

  public Watchdog watchdog() {
    return environment.watchdog;
  }

  /** The route may be kept, as it is for a connection. */
  public Route to(Destination destination) {
    Route route = routes.get(destination);
    if (route != null) {
      return route;
    }
    if (routes.size() >= MOST_ROUTES) {
      evict();
    }
    Route created = new Route(this, destination);
    Route existing = routes.putIfAbsent(destination, created);
    return existing != null ? existing : created;
  }

  int size() {
    return routes.size();
  }

  /** Goes round the routes, and spares those that are busy or were used since the last round. */
  private synchronized void evict() {
    for (int chances = MOST_CHANCES; routes.size() >= MOST_ROUTES; chances--) {
      if (!hand.hasNext()) {
        hand = routes.values().iterator();
      }
      Route route = hand.next();
      if (chances <= 0 || !route.deservesAnotherRound()) {
        routes.remove(route.destination, route);
        route.evicted = true;
      }
    }
  }
}
