package io.seawall.monitor.status;

import io.seawall.monitor.report.WaitingCalls;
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
    WaitingText.byDestination(waiting)
        .forEach((destination, groups) -> destination(destination, groups, html));
  }

  private static void destination(String name, List<WaitingCalls> groups, Html html) {
    boolean isStuck = groups.stream().anyMatch(group -> group.oldestMillis >= STUCK_MILLIS);
    html.markup(isStuck ? "<section class='stuck troubled'>" : "<section class=stuck>");
    html.element("h3", WaitingText.title(name, groups));
    row(html, "'waits quiet'", "Calls", "Oldest", "Phase", "Called by", "Threads");
    for (WaitingCalls group : groups) {
      row(
          html,
          "waits",
          Overview.number(group.count),
          WaitingText.oldest(group),
          group.phase.isEmpty() ? "-" : group.phase,
          group.caller,
          WaitingText.threads(group));
    }
    html.markup("</section>\n");
  }

  private static void row(Html html, String styleClass, String... cells) {
    html.markup("<div class=" + styleClass + ">");
    for (String cell : cells) {
      html.element("span", cell);
    }
    html.markup("</div>");
  }
}
