package io.seawall.monitor.status;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import io.seawall.monitor.report.Latency;
import io.seawall.monitor.report.WaitingCalls;
import java.util.LinkedHashMap;
import java.util.List;

/** The waiting calls on a page, by destination. */
final class WaitingSection {
  /** A healthy service always has calls in flight, and they should not look like trouble. */
  static final long STUCK_MILLIS = 1_000;

  private WaitingSection() {}

  static void print(List<WaitingCalls> waiting, Html html) {
    html.element("h2", "Waiting calls");
    if (waiting.isEmpty()) {
      html.element("p", "quiet", "None.");
    }
    waiting.stream()
        .collect(groupingBy(group -> group.destination, LinkedHashMap::new, toList()))
        .forEach((destination, groups) -> destination(destination, groups, html));
  }

  private static void destination(String name, List<WaitingCalls> groups, Html html) {
    boolean isStuck = groups.stream().anyMatch(group -> group.oldestMillis >= STUCK_MILLIS);
    long count = groups.stream().mapToLong(group -> group.count).sum();
    html.markup(isStuck ? "<section class='stuck troubled'>" : "<section class=stuck>");
    html.element("h3", name + ": " + Overview.number(count) + " waiting");
    row(html, "'waits quiet'", "Calls", "Oldest", "Phase", "Called by", "Threads");
    for (WaitingCalls group : groups) {
      row(
          html,
          "waits",
          Overview.number(group.count),
          group.oldestMillis < 0 ? "-" : Latency.format(1000 * group.oldestMillis),
          group.phase.isEmpty() ? "-" : group.phase,
          group.caller,
          threads(group));
    }
    html.markup("</section>\n");
  }

  private static String threads(WaitingCalls group) {
    long unnamed = group.threadCount - group.threads.size();
    return group.threadCount == 0
        ? "no thread"
        : String.join(", ", group.threads)
            + (unnamed > 0 ? " and " + Overview.number(unnamed) + " more" : "");
  }

  private static void row(Html html, String styleClass, String... cells) {
    html.markup("<div class=" + styleClass + ">");
    for (String cell : cells) {
      html.element("span", cell);
    }
    html.markup("</div>");
  }
}
