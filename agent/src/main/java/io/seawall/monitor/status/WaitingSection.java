package io.seawall.monitor.status;

import io.seawall.monitor.report.WaitingCalls;
import java.util.ArrayList;
import java.util.List;

/** The waiting calls on a page, by destination. */
final class WaitingSection {
  private static final long STUCK_MILLIS = 1_000;

  private WaitingSection() {}

  static void print(List<WaitingCalls> waiting, Html html) {
    html.element("h2", "Waiting calls");
    List<String> brief = new ArrayList<>();
    WaitingText.byDestination(waiting)
        .forEach(
            (destination, groups) -> {
              if (groups.stream().anyMatch(WaitingSection::isStuck)) {
                destination(destination, groups, html);
              } else {
                brief.add(WaitingText.title(destination, groups));
              }
            });
    if (waiting.isEmpty()) {
      html.element("p", "quiet", "None.");
    } else if (!brief.isEmpty()) {
      html.element("p", "quiet", "For less than 1 s: " + String.join("; ", brief));
    }
  }

  /** A healthy service always has calls in flight, and the page should not jump about for them. */
  static boolean isStuck(WaitingCalls group) {
    return group.oldestMillis >= STUCK_MILLIS || group.oldestMillis == WaitingCalls.UNKNOWN_AGE;
  }

  private static void destination(String name, List<WaitingCalls> groups, Html html) {
    html.markup("<section class='stuck troubled'>");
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
