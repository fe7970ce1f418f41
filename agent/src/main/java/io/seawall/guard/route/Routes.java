package io.seawall.guard.route;

import static java.util.Objects.requireNonNull;

import io.seawall.guard.Environment;
import io.seawall.guard.Guard;
import io.seawall.policy.InboundPolicy;
import io.seawall.policy.destination.Address;
import io.seawall.policy.destination.Destination;
import io.seawall.policy.destination.Protocol;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;

/** The route to each destination that is in use. Their number is bounded. */
public final class Routes {
  static final int MOST_ROUTES = 10_000;

  /**
   * On average. An eviction that needs fewer saves the rest, up to one round: in a second, even a
   * route in constant use would seem idle.
   */
  static final int LOOKS_PER_EVICTION = 8;

  volatile Rules rules;
  private volatile InboundRoute[] inboundRoutes = {};
  private volatile boolean hasDeadlines;
  private volatile int revision;
  private volatile Map<Protocol, InboundRoute[]> inboundByProtocol = Collections.emptyMap();
  public final Environment environment;
  private final ConcurrentMap<Destination, Route> routes = new ConcurrentHashMap<>();
  private Iterator<Route> hand = Collections.emptyIterator();
  private int looksLeft = MOST_ROUTES;

  public Routes(Rules rules, Environment environment) {
    this.rules = rules;
    this.environment = environment;
    apply(rules);
  }

  /** Calls in flight end under the rules that they began with. */
  public synchronized void apply(Rules next) {
    Map<String, Candidate> earlier = new HashMap<>();
    for (InboundRoute inboundRoute : inboundRoutes) {
      earlier.put(inboundRoute.candidate.policy.name, inboundRoute.candidate);
    }
    List<InboundRoute> opened = new ArrayList<>();
    boolean deadlines = false;
    for (InboundPolicy policy : next.inbound) {
      deadlines |= policy.hasDeadline();
      Candidate candidate =
          Candidate.of(policy.limits, Destination.INBOUND, next, earlier.get(policy.limits.name));
      opened.add(new InboundRoute(policy, candidate, environment));
    }
    if (next.drillsInbound != null) {
      Candidate unmeasured = new Candidate(next.drillsInbound.limits, Destination.INBOUND, null);
      opened.add(new InboundRoute(next.drillsInbound, unmeasured, environment));
    }
    inboundRoutes = opened.toArray(new InboundRoute[0]);
    hasDeadlines = deadlines;
    inboundByProtocol = byProtocol(opened);
    rules = next;
    revision++;
  }

  /** Changes with each reload, for those who keep a guard. */
  public int revision() {
    return revision;
  }

  /** Whether a report or metrics are on, and do not yet show this server under another protocol. */
  public boolean wantsListed(Address server) {
    MeterSource meters = rules.meters;
    return meters != null && !meters.hasCallsTo(server);
  }

  private static Map<Protocol, InboundRoute[]> byProtocol(List<InboundRoute> all) {
    Map<Protocol, InboundRoute[]> sorted = new HashMap<>();
    for (Protocol protocol : Protocol.all()) {
      List<InboundRoute> covering = new ArrayList<>();
      for (InboundRoute inboundRoute : all) {
        if (inboundRoute.policy.limits.match.protocols.contains(protocol)) {
          covering.add(inboundRoute);
        }
      }
      sorted.put(protocol, covering.toArray(new InboundRoute[0]));
    }
    return sorted;
  }

  public boolean hasInboundRoutes(Protocol protocol) {
    return requireNonNull(inboundByProtocol.get(protocol)).length > 0;
  }

  /** Whether any policy matches by the calling class. */
  public boolean namesAnyClass() {
    return rules.namesAnyClass();
  }

  public boolean hasInboundRoutes() {
    return inboundRoutes.length > 0;
  }

  public boolean hasDeadlines() {
    return hasDeadlines;
  }

  /** The limits that a request must pass, or else its one exemption, or nothing. */
  public List<InboundRoute> inboundRoutesOf(RoutableRequest request) {
    return InboundRouteChoice.of(
        requireNonNull(inboundByProtocol.get(request.protocol())), request);
  }

  /** The guards that calls have used under the policies now in force. */
  public List<Guard> guards() {
    List<Guard> guards = new ArrayList<>();
    for (Route route : routes.values()) {
      route.addGuardsTo(guards);
    }
    for (InboundRoute inboundRoute : inboundRoutes) {
      Guard guard = inboundRoute.candidate.guardIfAny();
      if (guard != null) {
        guards.add(guard);
      }
    }
    return guards;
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

  /**
   * Clock eviction: goes round the routes until one is worth nothing. Where all are worth
   * something, as when every host fails, the looks run out and the least of those seen goes.
   */
  private synchronized void evict() {
    while (routes.size() >= MOST_ROUTES) {
      looksLeft = Math.min(looksLeft + LOOKS_PER_EVICTION, MOST_ROUTES);
      Route least = null;
      int leastWorth = Integer.MAX_VALUE;
      for (; looksLeft > 0 && leastWorth > 0; looksLeft--) {
        if (!hand.hasNext()) {
          hand = routes.values().iterator();
        }
        Route route = hand.next();
        int worth = route.checkWorth();
        if (worth < leastWorth) {
          least = route;
          leastWorth = worth;
        }
      }
      routes.remove(requireNonNull(least).destination, least);
      least.evicted = true;
    }
  }
}
