package io.seawall.guard.route;

import io.seawall.jvm.Callers;
import io.seawall.policy.Policy;
import io.seawall.policy.destination.Destination;
import io.seawall.policy.match.Match;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The policies of one set of rules that can apply to one destination, in order. */
final class Plan {
  final Rules rules;
  final Candidate[] candidates;
  final boolean dependsOnTheCaller;

  /** The position of each candidate in the policy file. */
  private final int[] positions;

  /** The first candidate if it matches every call, as it does in most files. */
  private final @Nullable Candidate forAll;

  Plan(Rules rules, Destination destination, @Nullable Plan previous) {
    this.rules = rules;
    Map<String, Candidate> earlier = new HashMap<>();
    for (Candidate candidate : previous == null ? new Candidate[0] : previous.candidates) {
      earlier.put(candidate.policy.name, candidate);
    }
    List<Candidate> covering = new ArrayList<>();
    int[] found = new int[rules.policies.size()];
    for (int position = 0; position < found.length; position++) {
      Policy policy = rules.policies.get(position);
      if (policy.match.coversDestination(destination)) {
        found[covering.size()] = position;
        covering.add(Candidate.of(policy, destination, rules, earlier.get(policy.name)));
        if (matchesAll(policy)) {
          break;
        }
      }
    }
    candidates = covering.toArray(new Candidate[0]);
    positions = Arrays.copyOf(found, candidates.length);
    dependsOnTheCaller = candidates.length > 0 && candidates[0].policy.match.namesClasses();
    forAll = candidates.length == 1 && matchesAll(candidates[0].policy) ? candidates[0] : null;
  }

  private static boolean matchesAll(Policy policy) {
    return !policy.match.namesRequests() && !policy.match.namesClasses();
  }

  /**
   * The first that matches a call. If its callers are not given, they are on this thread's stack,
   * which is walked at most once.
   */
  @Nullable Candidate first(
      String method, String path, @Nullable String site, Class<?> @Nullable [] callers) {
    return forAll != null ? forAll : search(method, path, site, callers);
  }

  private @Nullable Candidate search(
      String method, String path, @Nullable String site, Class<?> @Nullable [] callers) {
    BitSet called = null;
    int index = 0;
    while (index < candidates.length) {
      Match match = candidates[index].policy.match;
      if (match.namesRequests() && !match.coversRequest(method, path)) {
        index = indexFrom(rules.nextForPath(path, positions[index] + 1));
        continue;
      }
      if (!match.namesClasses() || (called == null && site != null && match.coversClass(site))) {
        return candidates[index];
      }
      if (called == null) {
        called = rules.namingAnyOf(callers != null ? callers : Callers.onThisThread());
      }
      if (called.get(positions[index])) {
        return candidates[index];
      }
      index = indexFrom(rules.nextForCallers(called, positions[index] + 1));
    }
    return null;
  }

  private int indexFrom(int position) {
    int found = Arrays.binarySearch(positions, position);
    return found >= 0 ? found : -found - 1;
  }
}
