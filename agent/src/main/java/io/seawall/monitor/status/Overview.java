package io.seawall.monitor.status;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import io.seawall.guard.Count;
import io.seawall.monitor.report.Gauge;
import io.seawall.monitor.report.Latency;
import io.seawall.monitor.report.Report;
import io.seawall.monitor.report.Traffic;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** What the terminal and the page both say of a report. Its texts are as the report has them. */
public class Overview {
  /** By heading. Sums, such as that of the refusals, come after the single counts. */
  private static final List<Map.Entry<String, List<Count>>> COUNTS =
      Arrays.stream(Count.values())
          .filter(count -> count.column != null)
          .collect(groupingBy(count -> count.column, LinkedHashMap::new, toList()))
          .entrySet()
          .stream()
          .sorted(Comparator.comparingInt(column -> column.getValue().size()))
          .collect(toList());

  static final List<String> COLUMNS = new ArrayList<>(cells(new Traffic()).keySet());

  /** The columns before this one hold names, and the others numbers. */
  static final int FIRST_NUMBER = 4;

  static final List<String> REPLICA_COLUMNS =
      Arrays.asList("Replica", "Checksum", "Mode", "Redis", "Calls", "Failed", "Since", "Age");

  /** Begins the row of a replica that differs from the others. */
  static final String DIFFERS = "* ";

  /** An agent writes its report every 10 s. */
  static final long STALE_SECONDS = 30;

  final Report report;

  /** The busiest first. */
  final List<Traffic> traffic;

  public Overview(Report report) {
    this.report = report;
    traffic = new ArrayList<>(report.traffic);
    traffic.sort(Comparator.comparingLong((Traffic each) -> each.count(Count.CALLS)).reversed());
  }

  String heading() {
    String jvm = report.pid == 0 ? "" : "JVM " + report.pid + ", ";
    if (!report.isCounted) {
      String agent =
          report.mode.isEmpty() ? "" : report.policyFile + ", mode " + report.mode + ", ";
      return jvm + agent + "at " + report.written;
    }
    return jvm
        + report.policyFile
        + ", mode "
        + report.mode
        + ", from "
        + report.since
        + " to "
        + report.written;
  }

  String period() {
    return "Since " + report.since;
  }

  boolean knowsWaitingCalls() {
    return true;
  }

  String noSuccesses() {
    return "No try has succeeded.";
  }

  /** How replicas differ, where it is of several. */
  List<String> differences() {
    return Collections.emptyList();
  }

  /** Those that differ come first. */
  List<List<String>> replicaRows() {
    return Collections.emptyList();
  }

  List<String> notices() {
    List<String> notices = new ArrayList<>(report.remarks);
    long age = ageInSeconds(report);
    if (age > STALE_SECONDS) {
      notices.add(
          "This report is stale: it was written "
              + roughly(age)
              + " ago. A running agent writes one every 10 s; 'status PID' shows a JVM as it is now.");
    }
    if (!report.fleetName.isEmpty()) {
      notices.add(
          "Fleet "
              + report.fleetName
              + (report.fleetConnected
                  ? ": this JVM reaches Redis. Replicas: " + number(report.fleetReplicas) + "."
                  : ": this JVM does not reach Redis, so the fleet's total may pass its limits."));
    }
    if (!report.fileIsValid) {
      notices.add(
          "The policy file on disk is invalid. The last good one is in force, and a restart would fail.");
    }
    if (traffic.isEmpty() && report.isCounted) {
      notices.add("No calls yet.");
    }
    if (traffic.stream().anyMatch(each -> each.mode.equals("observe") && !each.isUnmatched())) {
      notices.add(
          "In observe mode, timeouts, retries and refusals are those that would have happened.");
    }
    return notices;
  }

  /** 0 if the report does not say when it was written. */
  static long ageInSeconds(Report report) {
    try {
      return Instant.now().getEpochSecond() - Instant.parse(report.written).getEpochSecond();
    } catch (DateTimeParseException noTime) {
      return 0;
    }
  }

  static String roughly(long seconds) {
    if (seconds < 120) {
      return seconds + (seconds == 1 ? " second" : " seconds");
    }
    long hours = seconds / 3600;
    return hours < 2
        ? seconds / 60 + " minutes"
        : hours < 48 ? hours + " hours" : hours / 24 + " days";
  }

  static List<String> row(Traffic traffic) {
    return new ArrayList<>(cells(traffic).values());
  }

  /** By heading. */
  private static Map<String, String> cells(Traffic traffic) {
    Map<String, String> cells = new LinkedHashMap<>();
    cells.put("Destination", traffic.destination);
    cells.put("Policy", traffic.policy);
    cells.put("Mode", traffic.isUnmatched() ? "-" : traffic.mode);
    cells.put("Breaker", traffic.breaker.isEmpty() ? "-" : traffic.breaker);
    for (Map.Entry<String, List<Count>> column : COUNTS) {
      long sum = 0;
      for (Count count : column.getValue()) {
        sum += traffic.count(count);
      }
      cells.put(column.getKey(), number(sum));
    }
    for (Gauge gauge : Gauge.values()) {
      if (gauge.column != null) {
        String value = Long.toString(traffic.gauge(gauge));
        if (gauge.isSet(traffic.gauge(gauge))) {
          cells.merge(gauge.column, value, (first, next) -> first + "/" + next);
        }
        cells.putIfAbsent(gauge.column, "-");
      }
    }
    cells.put("p50", time(traffic.latency.perMille(500)));
    cells.put("p99.9", time(traffic.latency.perMille(999)));
    cells.put("Max", time(traffic.latency.max()));
    cells.put("Timeout", time(traffic.timeoutMicros));
    return cells;
  }

  static String title(Traffic traffic) {
    return traffic.destination
        + (traffic.isUnmatched()
            ? ", no policy"
            : ", " + traffic.policy + " (" + traffic.mode + ")");
  }

  /**
   * The most frequent first, each with its share of the sampled calls. A migration tool, which is
   * named by its package, makes many calls but only at the start, and so comes last.
   */
  static List<String> callers(Traffic traffic) {
    double samples =
        Math.max(1, traffic.callers.values().stream().mapToLong(caller -> caller.samples).sum());
    return traffic.callers.entrySet().stream()
        .filter(entry -> entry.getValue().samples > 0)
        .sorted(Comparator.comparingLong(entry -> -entry.getValue().samples))
        .sorted(Comparator.comparing(entry -> entry.getKey().endsWith(".*")))
        .map(
            entry ->
                entry.getKey() + " " + Math.round(100 * entry.getValue().samples / samples) + "%")
        .collect(toList());
  }

  /** The lists that call for attention, by heading. None is empty. */
  Map<String, List<String>> findings() {
    Map<String, List<String>> findings = new LinkedHashMap<>();
    findings.put("Breakers", report.otherBreakers);
    findings.put("Open connections to servers", report.openConnections);
    findings.put(
        "Calls that matched no policy",
        traffic.stream()
            .filter(Traffic::isUnmatched)
            .filter(each -> each.callsBeforePolicy == 0 || each.uses() > each.callsBeforePolicy)
            .map(each -> each.destination + ": " + number(each.uses() - each.callsBeforePolicy))
            .collect(toList()));
    findings.put("Not covered by Seawall", report.unprotected);
    findings.put("Unused policies", report.unusedPolicies);
    findings.values().removeIf(List::isEmpty);
    return findings;
  }

  static List<String> atMost(int most, List<String> lines) {
    List<String> first = new ArrayList<>(lines.subList(0, Math.min(most, lines.size())));
    if (lines.size() > most) {
      first.add("and " + number(lines.size() - most) + " more");
    }
    return first;
  }

  static String number(long value) {
    return value < 1000 && value >= 0
        ? Long.toString(value)
        : String.format(Locale.ROOT, "%,d", value);
  }

  private static String time(long micros) {
    return micros == 0 ? "-" : Latency.format(micros);
  }
}
