package io.seawall.guard.route;

import io.seawall.guard.Guard;
import io.seawall.policy.Mode;
import io.seawall.policy.Policy;
import io.seawall.policy.destination.Destination;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The way to the guards of one destination, across reloads. */
public final class Route {
  // The reasons to keep a route. The greatest counts.
  private static final int BREAKER_IS_OPEN = 1;
  private static final int USED = 2;
  private static final int HOLDS_A_PERMIT = 3;

  public final Destination destination;

  private final Routes routes;
  private volatile Plan plan;
  private boolean used;
  volatile boolean evicted;

  Route(Routes routes, Destination destination) {
    this.routes = routes;
    this.destination = destination;
    plan = new Plan(routes.rules, destination, null);
  }

  /**
   * The guard for a call that this thread is making, or null if the call is to be left alone.
   *
   * @param method empty, like {@code path}, where the protocol has none
   * @param site the class that makes the call, if known; trying it first can save a stack walk
   */
  public @Nullable Guard guard(String method, String path, @Nullable String site) {
    return Guard.unlessOff(match(method, path, site));
  }

  /** Like {@link #guard}, for a call whose callers were noted earlier. Null means this stack. */
  public @Nullable Guard guardFor(Class<?> @Nullable [] callers, String method, String path) {
    return Guard.unlessOff(match(method, path, null, callers));
  }

  /** Like {@link #guard}, but also returns the guard of a matching policy that is off. */
  public @Nullable Guard match(String method, String path, @Nullable String site) {
    return match(method, path, site, null);
  }

  private @Nullable Guard match(
      String method, String path, @Nullable String site, Class<?> @Nullable [] callers) {
    if (evicted) {
      return routes.to(destination).match(method, path, site, callers);
    }
    if (!used) {
      used = true;
    }
    Candidate candidate = plan().first(method, path, site, callers);
    if (candidate == null) {
      return null;
    }
    Guard guard = candidate.guard(routes.environment);
    if (candidate.policy.mode == Mode.OFF) {
      guard.passedOver();
    }
    return guard;
  }

  /** Whether two calls can match differently only because other classes make them. */
  public boolean dependsOnTheCaller() {
    if (evicted) {
      return routes.to(destination).dependsOnTheCaller();
    }
    return plan().dependsOnTheCaller;
  }

  /** The first policy of the file that any call could match. Asking counts as no use of it. */
  public @Nullable Policy firstPolicy() {
    if (evicted) {
      return routes.to(destination).firstPolicy();
    }
    Candidate[] current = plan().candidates;
    return current.length == 0 || current[0].policy == Policy.UNMATCHED ? null : current[0].policy;
  }

  /** The guard of the first enforced policy that any call could match, whoever makes it. */
  public @Nullable Guard anyEnforced() {
    if (evicted) {
      return routes.to(destination).anyEnforced();
    }
    for (Candidate candidate : plan().candidates) {
      if (candidate.policy.mode == Mode.ENFORCE) {
        return candidate.guard(routes.environment);
      }
    }
    return null;
  }

  /** Counts as a use, for one who keeps its guard. Returns false once the route is evicted. */
  public boolean keep() {
    if (!used) {
      used = true;
    }
    return !evicted;
  }

  /** How much would be lost with this route, or 0 for nothing. Asking resets its recent use. */
  int checkWorth() {
    int worth = used ? USED : 0;
    used = false;
    for (Candidate candidate : plan.candidates) {
      Guard guard = candidate.guardIfAny();
      if (guard != null && guard.isBusy()) {
        worth = Math.max(worth, guard.permitsInUse() > 0 ? HOLDS_A_PERMIT : BREAKER_IS_OPEN);
      }
    }
    return worth;
  }

  void addGuardsTo(List<Guard> guards) {
    for (Candidate candidate : plan().candidates) {
      Guard guard = candidate.guardIfAny();
      if (guard != null) {
        guards.add(guard);
      }
    }
  }

  private Plan plan() {
    Plan current = plan;
    return current.rules == routes.rules ? current : replan();
  }

  private synchronized Plan replan() {
    plan = new Plan(routes.rules, destination, plan);
    return plan;
  }
}
