package io.seawall.monitor.status;

import static java.util.stream.Collectors.toList;

import io.seawall.guard.Count;
import io.seawall.monitor.report.Report;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/** What the terminal and the page both say of several replicas. */
final class MergedOverview extends Overview {
  /** A replica publishes every 5 s, so it has missed two. */
  private static final long SUMMARY_STALE_SECONDS = 12;

  private static final int MOST_PROBLEMS = 5;

  private final String fleet;
  private final List<Replica> replicas;
  private final List<String> problems;
  private final Differences differences;
  private final long newestAge;

  /** The fleet's name is empty where the reports are files. */
  MergedOverview(String fleet, Totals totals, List<String> problems) {
    super(totals.report);
    this.fleet = fleet;
    this.problems = problems;
    replicas = totals.replicas;
    newestAge = replicas.stream().mapToLong(each -> each.ageSeconds).min().orElse(0);
    // Files that were copied together grow old together, and that sets none of them apart.
    long fileStaleSeconds = STALE_SECONDS + (newestAge > STALE_SECONDS ? newestAge : 0);
    differences =
        new Differences(
            totals, traffic, fleet.isEmpty() ? fileStaleSeconds : SUMMARY_STALE_SECONDS);
  }

  @Override
  String heading() {
    return (fleet.isEmpty() ? "" : "Fleet " + fleet + ", ")
        + number(replicas.size())
        + (replicas.size() == 1 ? " replica" : " replicas");
  }

  @Override
  String period() {
    return "Since each replica's start";
  }

  @Override
  boolean knowsWaitingCalls() {
    return fleet.isEmpty();
  }

  @Override
  String noSuccesses() {
    return fleet.isEmpty() ? super.noSuccesses() : "No try has succeeded in the last minute.";
  }

  @Override
  List<String> notices() {
    List<String> notices = new ArrayList<>(atMost(MOST_PROBLEMS, problems));
    if (replicas.isEmpty()) {
      return notices;
    }
    if (fleet.isEmpty() && newestAge > STALE_SECONDS) {
      notices.add(
          "These reports are stale: the newest was written "
              + roughly(newestAge)
              + " ago. A running agent writes one every 10 s.");
    }
    notices.add(
        "Counts are sums since each replica's start. "
            + (fleet.isEmpty() ? "" : "Latency is of the last one to two minutes. ")
            + "Peaks, limits and timeouts are the highest of any one replica.");
    List<Replica> cut =
        replicas.stream().filter(each -> each.report.destinationsLeftOut > 0).collect(toList());
    if (!cut.isEmpty()) {
      notices.add(
          "Some summaries had no room for their quietest destinations, which count as (other): "
              + Replica.names(cut));
    }
    notices.addAll(super.notices());
    return notices;
  }

  @Override
  List<String> differences() {
    return differences.lines.isEmpty() && replicas.size() > 1
        ? Collections.singletonList("None in policy files, breakers or latency.")
        : differences.lines;
  }

  @Override
  List<List<String>> replicaRows() {
    return replicas.stream()
        .sorted(Comparator.comparing(each -> !differences.replicas.contains(each)))
        .map(this::cellsOf)
        .collect(toList());
  }

  private List<String> cellsOf(Replica replica) {
    Report own = replica.report;
    return Arrays.asList(
        (differences.replicas.contains(replica) ? DIFFERS : "") + replica.name,
        replica.shortChecksum(),
        Replica.cut(own.mode, 10),
        own.fleetName.isEmpty() ? "-" : own.fleetConnected ? "reached" : "lost",
        number(replica.count(Count.CALLS)),
        number(replica.count(Count.FAILURES)),
        Replica.cut(own.since, 20),
        roughly(Math.max(0, replica.ageSeconds)));
  }
}
