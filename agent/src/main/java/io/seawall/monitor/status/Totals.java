package io.seawall.monitor.status;

import io.seawall.guard.BreakerState;
import io.seawall.monitor.report.Gauge;
import io.seawall.monitor.report.Report;
import io.seawall.monitor.report.Traffic;
import io.seawall.monitor.report.WaitingCalls;
import io.seawall.monitor.report.WaitingList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;

/** The replicas' reports added up to one. */
final class Totals {
  private static final int MOST_CHANGES = 50;

  final List<Replica> replicas;
  final Report report = new Report();

  /** For each destination of the {@link #report}, what each replica gave to it. */
  final Map<Traffic, Map<Replica, Traffic>> parts = new LinkedHashMap<>();

  Totals(List<Replica> replicas) {
    this.replicas = replicas;
    Map<List<String>, Traffic> sums = new HashMap<>();
    Set<String> unprotected = new LinkedHashSet<>();
    List<WaitingCalls> waiting = new ArrayList<>();
    for (Replica replica : replicas) {
      for (Traffic part : replica.report.traffic) {
        Traffic sum = sums.computeIfAbsent(part.key(), key -> part.namesake());
        add(part, replica, sum);
        parts.computeIfAbsent(sum, key -> new LinkedHashMap<>()).putIfAbsent(replica, part);
      }
      unprotected.addAll(replica.report.unprotected);
      waiting.addAll(replica.report.waiting);
    }
    parts.keySet().forEach(this::finish);
    report.unprotected.addAll(unprotected);
    if (!replicas.isEmpty()) {
      report.unusedPolicies.addAll(replicas.get(0).report.unusedPolicies);
      replicas.forEach(each -> report.unusedPolicies.retainAll(each.report.unusedPolicies));
    }
    WaitingList groups = new WaitingList();
    waiting.sort(Comparator.comparingLong(group -> -group.oldestMillis));
    waiting.forEach(groups::add);
    report.waiting.addAll(groups.groups());
  }

  /** The replicas whose breaker for this destination is in this state. */
  List<Replica> withBreaker(Traffic sum, BreakerState state) {
    List<Replica> found = new ArrayList<>();
    parts
        .getOrDefault(sum, Collections.emptyMap())
        .forEach(
            (replica, part) -> {
              if (part.breaker.equals(state.word())) {
                found.add(replica);
              }
            });
    return found;
  }

  private static void add(Traffic part, Replica replica, Traffic sum) {
    sum.addCounts(part);
    sum.callsBeforePolicy += part.callsBeforePolicy;
    sum.timeoutMicros = Math.max(sum.timeoutMicros, part.timeoutMicros);
    sum.latency.add(part.latency);
    // Peaks come at different times, and a limit binds one JVM.
    part.gauges.forEach(
        (gauge, value) ->
            sum.gauges.merge(gauge, value, gauge.kind == Gauge.Kind.LEVEL ? Long::sum : Math::max));
    part.callers.forEach((name, caller) -> sum.caller(name).add(caller));
    part.breakerHistory.forEach(change -> sum.breakerHistory.add(change + " on " + replica.name));
  }

  private void finish(Traffic sum) {
    StringJoiner states = new StringJoiner(", ", "", " of " + Overview.number(replicas.size()));
    states.setEmptyValue(
        withBreaker(sum, BreakerState.CLOSED).isEmpty() ? "" : BreakerState.CLOSED.word());
    for (BreakerState state : Arrays.asList(BreakerState.OPEN, BreakerState.HALF_OPEN)) {
      int count = withBreaker(sum, state).size();
      if (count > 0) {
        states.add(state.word() + " on " + Overview.number(count));
      }
    }
    sum.breaker = states.toString();
    // Each change begins with its time.
    Collections.sort(sum.breakerHistory);
    sum.breakerHistory.subList(0, Math.max(0, sum.breakerHistory.size() - MOST_CHANGES)).clear();
    report.traffic.add(sum);
  }
}
