package io.seawall.route;

import io.seawall.guard.Guard;
import io.seawall.jvm.Callers;
import io.seawall.policy.Destination;
import io.seawall.policy.Match;
import io.seawall.policy.Mode;
import io.seawall.policy.Policy;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The policies that can apply to one destination, in order, and their guards. */
public final class Route {
  public final Destination destination;

  private final Routes routes;
  private final Candidate[] candidates;
  private boolean used;
  volatile boolean evicted;

  private final class Candidate {
    final Policy policy;
    volatile @Nullable Guard guard;

    Candidate(Policy policy) {
      this.policy = policy;
    }

    Guard guard() {
      Guard existing = guard;
      return existing != null ? existing : createGuard();
    }

    private synchronized Guard createGuard() {
      if (guard == null) {
        guard = new Guard(policy, destination, routes.environment);
      }
      return guard;
    }
  }

  Route(Routes routes, Destination destination) {
    this.routes = routes;
    this.destination = destination;
    List<Candidate> covering = new ArrayList<>();
    for (Policy policy : routes.policies) {
      Match match = policy.match;
      if (match.coversDestination(destination)) {
        covering.add(new Candidate(policy));
        if (!match.namesRequests() && !match.namesClasses()) {
          break;
        }
      }
    }
    candidates = covering.toArray(new Candidate[0]);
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
    for (Candidate candidate : candidates) {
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
      return candidate.guard();
    }
    return null;
  }

  /** Whether two calls can match differently only because other classes make them. */
  public boolean dependsOnTheCaller() {
    if (evicted) {
      return routes.to(destination).dependsOnTheCaller();
    }
    return candidates.length > 0 && candidates[0].policy.match.namesClasses();
  }

  boolean deservesAnotherRound() {
    boolean deserves = used;
    used = false;
    for (Candidate candidate : candidates) {
      Guard guard = candidate.guard;
      deserves |= guard != null && guard.isBusy();
    }
    return deserves;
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
