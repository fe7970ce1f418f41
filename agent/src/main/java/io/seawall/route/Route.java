package io.seawall.route;

import io.seawall.guard.Guard;
import io.seawall.jvm.Callers;
import io.seawall.policy.Destination;
import io.seawall.policy.Match;
import io.seawall.policy.Mode;
import io.seawall.policy.Policy;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The policies that can apply to one destination, in order, and their guards. */
public final class Route {
  public final Destination destination;

  private final Routes routes;
  private volatile Candidate[] candidates = {};
  private volatile @Nullable Rules plannedFor;
  private boolean used;
  volatile boolean evicted;

  Route(Routes routes, Destination destination) {
    this.routes = routes;
    this.destination = destination;
  }

  /**
   * The guard for a call that this thread is making, or null if the call is to be left alone.
   *
   * @param site the class that makes the call, if known; trying it first can save a stack walk
   */
  public @Nullable Guard guard(String method, String path, @Nullable String site) {
    Guard guard = match(method, path, site);
    return guard == null || guard.policy.mode == Mode.OFF ? null : guard;
  }

  /** Like {@link #guard}, but also returns the guard of a matching policy that is off. */
  public @Nullable Guard match(String method, String path, @Nullable String site) {
    if (evicted) {
      return routes.to(destination).match(method, path, site);
    }
    if (!used) {
      used = true;
    }
    Class<?>[] callers = null;
    for (Candidate candidate : candidates()) {
      Match match = candidate.policy.match;
      if (match.namesRequests() && !match.coversRequest(method, path)) {
        continue;
      }
      if (match.namesClasses() && (site == null || !match.coversClass(site))) {
        callers = callers != null ? callers : Callers.onThisThread();
        if (!coversAny(match, callers)) {
          continue;
        }
      }
      Guard guard = candidate.guard(routes.environment);
      if (candidate.policy.mode == Mode.OFF) {
        guard.passedOver();
      }
      return guard;
    }
    return null;
  }

  /** Whether two calls can match differently only because other classes make them. */
  public boolean dependsOnTheCaller() {
    if (evicted) {
      return routes.to(destination).dependsOnTheCaller();
    }
    Candidate[] current = candidates();
    return current.length > 0 && current[0].policy.match.namesClasses();
  }

  boolean deservesAnotherRound() {
    boolean deserves = used;
    used = false;
    for (Candidate candidate : candidates) {
      Guard guard = candidate.guardIfAny();
      deserves |= guard != null && guard.isBusy();
    }
    return deserves;
  }

  void addGuardsTo(List<Guard> guards) {
    for (Candidate candidate : candidates()) {
      Guard guard = candidate.guardIfAny();
      if (guard != null) {
        guards.add(guard);
      }
    }
  }

  private Candidate[] candidates() {
    if (plannedFor != routes.rules) {
      plan();
    }
    return candidates;
  }

  private synchronized void plan() {
    Rules rules = routes.rules;
    Map<String, Candidate> earlier = new HashMap<>();
    for (Candidate candidate : candidates) {
      earlier.put(candidate.policy.name, candidate);
    }
    List<Candidate> covering = new ArrayList<>();
    for (Policy policy : rules.policies) {
      Match match = policy.match;
      if (match.coversDestination(destination)) {
        covering.add(Candidate.of(policy, destination, rules, earlier.get(policy.name)));
        if (!match.namesRequests() && !match.namesClasses()) {
          break;
        }
      }
    }
    candidates = covering.toArray(new Candidate[0]);
    plannedFor = rules;
  }

  private static boolean coversAny(Match match, Class<?>[] callers) {
    for (Class<?> caller : callers) {
      if (match.coversClass(caller.getName())) {
        return true;
      }
    }
    return false;
  }
}
