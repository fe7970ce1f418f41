package io.seawall.monitor.status;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import io.seawall.guard.BreakerState;
import io.seawall.monitor.report.Traffic;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** How some replicas differ from the others. Those that differ alike share a line. */
final class Differences {
  private static final int[] PER_MILLE_COMPARED = {500, 900, 990};

  final List<String> lines = new ArrayList<>();
  final Set<Replica> replicas = new HashSet<>();

  private final Totals totals;

  /** The destinations come in the order in which their lines should. */
  Differences(Totals totals, List<Traffic> destinations, long staleAfterSeconds) {
    this.totals = totals;
    add(
        "Stale, so stopped or cut off, with no news for over "
            + Overview.roughly(staleAfterSeconds),
        where(each -> each.ageSeconds > staleAfterSeconds));
    add(
        "Does not reach Redis, so the fleet's total may pass its limits",
        where(each -> !each.report.fleetName.isEmpty() && !each.report.fleetConnected));
    add(
        "The policy file on disk is invalid, so a restart would fail",
        where(each -> !each.report.fileIsValid));
    compareFiles();
    destinations.forEach(this::compareBreakers);
    destinations.forEach(this::compareLatency);
  }

  private void compareFiles() {
    List<List<Replica>> groups =
        new ArrayList<>(
            totals.replicas.stream()
                .collect(groupingBy(each -> each.report.checksum, LinkedHashMap::new, toList()))
                .values());
    if (groups.size() < 2) {
      return;
    }
    groups.sort(Comparator.comparingInt(group -> -group.size()));
    String usual = "";
    if (groups.get(0).size() > groups.get(1).size()) {
      List<Replica> most = groups.remove(0);
      usual = ", where " + Overview.number(most.size()) + " have " + most.get(0).shortChecksum();
    }
    for (List<Replica> group : groups) {
      add("Policy file with checksum " + group.get(0).shortChecksum() + usual, group);
    }
  }

  /** An open breaker turns half-open between calls, so those two states are no difference. */
  private void compareBreakers(Traffic sum) {
    List<Replica> closed = totals.withBreaker(sum, BreakerState.CLOSED);
    List<Replica> open = totals.withBreaker(sum, BreakerState.OPEN);
    List<Replica> halfOpen = totals.withBreaker(sum, BreakerState.HALF_OPEN);
    int notClosed = open.size() + halfOpen.size();
    String breaker = " for " + Overview.title(sum);
    if (2 * notClosed > totals.replicas.size()) {
      add("Breaker closed" + breaker + ", though " + sum.breaker, closed);
    } else {
      add("Breaker open" + breaker, open);
      add("Breaker half-open" + breaker, halfOpen);
    }
  }

  private void compareLatency(Traffic sum) {
    if (sum.destination.equals(Traffic.OVERFLOW)) {
      // It stands for other destinations on each replica.
      return;
    }
    Map<Replica, Traffic> parts = totals.parts.getOrDefault(sum, Collections.emptyMap());
    Set<Replica> named = new HashSet<>();
    for (int perMille : PER_MILLE_COMPARED) {
      LatencyOutliers outliers = new LatencyOutliers(parts, perMille);
      for (boolean slower : new boolean[] {true, false}) {
        List<Replica> found = slower ? outliers.slower : outliers.faster;
        found.removeIf(replica -> !named.add(replica));
        if (!found.isEmpty()) {
          add(
              (slower ? "Slower for " : "Faster for ")
                  + Overview.title(sum)
                  + (", p" + perMille / 10 + " " + outliers.timesOf(found))
                  + (" against " + outliers.usual()),
              found);
        }
      }
    }
  }

  private List<Replica> where(Predicate<Replica> test) {
    return totals.replicas.stream().filter(test).collect(toList());
  }

  private void add(String difference, List<Replica> those) {
    if (!those.isEmpty()) {
      lines.add(difference + ": " + Replica.names(those));
      replicas.addAll(those);
    }
  }
}
