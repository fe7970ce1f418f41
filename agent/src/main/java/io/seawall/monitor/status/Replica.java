package io.seawall.monitor.status;

import static java.util.stream.Collectors.joining;

import io.seawall.guard.Count;
import io.seawall.monitor.report.Report;
import java.util.Collection;

/** One JVM among those whose reports are merged. */
final class Replica {
  private static final int MOST_NAMED = 5;

  final Report report;

  /** Its file, or its id in Redis. */
  final String source;

  final long ageSeconds;
  String name = "";

  Replica(Report report, String source, long ageSeconds) {
    this.report = report;
    this.source = source;
    this.ageSeconds = ageSeconds;
  }

  /** Such as {@code a, b and 3 more}. */
  static String names(Collection<Replica> replicas) {
    int unnamed = replicas.size() - MOST_NAMED;
    return replicas.stream().limit(MOST_NAMED).map(each -> each.name).collect(joining(", "))
        + (unnamed > 0 ? " and " + Overview.number(unnamed) + " more" : "");
  }

  /** As the JVM's own tools write it, such as {@code 7@web-1}. Empty if the report does not say. */
  String process() {
    return report.host.isEmpty()
        ? ""
        : (report.writersPid == 0 ? "" : report.writersPid + "@") + cut(report.host, 64);
  }

  String shortChecksum() {
    return cut(report.checksum, 12);
  }

  long count(Count count) {
    return report.traffic.stream().mapToLong(traffic -> traffic.count(count)).sum();
  }

  static String cut(String text, int length) {
    return text.substring(0, Math.min(text.length(), length));
  }
}
