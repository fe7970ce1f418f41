package io.seawall.monitor.status;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import io.seawall.monitor.report.Latency;
import io.seawall.monitor.report.WaitingCalls;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Waiting calls in words. */
final class WaitingText {
  private WaitingText() {}

  /** The destination with the oldest call comes first. */
  static Map<String, List<WaitingCalls>> byDestination(List<WaitingCalls> waiting) {
    return waiting.stream()
        .collect(groupingBy(group -> group.destination, LinkedHashMap::new, toList()));
  }

  static List<String> lines(List<WaitingCalls> waiting) {
    List<String> lines = new ArrayList<>();
    byDestination(waiting)
        .forEach(
            (destination, groups) -> {
              lines.add(title(destination, groups));
              for (WaitingCalls group : groups) {
                lines.add("  " + summary(group));
                if (group.threadCount > 0) {
                  lines.add("    threads: " + threads(group));
                }
              }
            });
    return lines;
  }

  static String title(String destination, List<WaitingCalls> groups) {
    long count = groups.stream().mapToLong(group -> group.count).sum();
    return destination + ": " + Overview.number(count) + " waiting";
  }

  static String oldest(WaitingCalls group) {
    return group.oldestMillis < 0 ? "-" : Latency.format(1000 * group.oldestMillis);
  }

  static String threads(WaitingCalls group) {
    long unnamed = group.threadCount - group.threads.size();
    return group.threadCount == 0
        ? "no thread"
        : String.join(", ", group.threads)
            + (unnamed > 0 ? " and " + Overview.number(unnamed) + " more" : "");
  }

  private static String summary(WaitingCalls group) {
    return Overview.number(group.count)
        + (group.count == 1 ? " call" : " calls")
        + (group.oldestMillis < 0 ? "" : ", oldest " + oldest(group))
        + (group.phase.isEmpty() ? "" : ", phase " + group.phase)
        + ", called by "
        + group.caller;
  }
}
