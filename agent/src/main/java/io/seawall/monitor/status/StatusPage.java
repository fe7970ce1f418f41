package io.seawall.monitor.status;

import io.seawall.monitor.report.Report;
import io.seawall.monitor.report.Traffic;
import java.io.PrintWriter;

/** A report as one HTML page that runs no script and loads nothing. */
public final class StatusPage {
  private final Html html;
  private final Report report;
  private final Overview overview;

  StatusPage(Report report, Html html) {
    this.html = html;
    this.report = report;
    overview = new Overview(report);
  }

  public static void print(Report report, PrintWriter out) {
    Html html = new Html(out);
    html.begin();
    html.markup(
        "<meta http-equiv=Content-Security-Policy content=\"default-src 'none'; style-src 'unsafe-inline'\">");
    StatusPage page = new StatusPage(report, html);
    page.top();
    page.totals();
    page.histograms();
    html.markup("</html>\n");
  }

  /** What the report is of, and what is stuck. */
  void top() {
    html.element("h1", "Seawall status");
    html.element("p", "quiet", overview.heading());
    overview.notices().forEach(notice -> html.element("p", "notice", notice));
    WaitingSection.print(report.waiting, html);
  }

  void totals() {
    if (!overview.traffic.isEmpty()) {
      html.element("h2", "Since " + report.since);
      html.markup("<div class=wide><table><tr>");
      Overview.COLUMNS.forEach(column -> html.element("th", column));
      for (Traffic traffic : overview.traffic) {
        html.markup(traffic.breaker.contains("open") ? "<tr class=alarm>" : "<tr>");
        Overview.row(traffic).forEach(cell -> html.element("td", cell));
      }
      html.markup("</table></div>\n");
    }
    overview.findings().forEach((heading, items) -> html.list("h2", heading, items));
  }

  private void histograms() {
    if (!overview.traffic.isEmpty()) {
      html.element("h2", "Latency of successful tries, on logarithmic scales");
      html.markup("<div class=cards>");
      overview.traffic.forEach(this::card);
      html.markup("</div>");
    }
  }

  private void card(Traffic traffic) {
    html.markup("<section>");
    html.element("h3", Overview.title(traffic));
    if (traffic.latency.count() == 0) {
      html.element(
          "p",
          traffic.mode.equals("off")
              ? "Calls under a policy that is off are not timed."
              : "No try has succeeded.");
    } else {
      html.markup(LatencyPlot.of(traffic.latency, traffic.timeoutMicros));
    }
    html.list("h4", "Callers", Overview.callers(traffic));
    html.list("h4", "Breaker history", traffic.breakerHistory);
    html.markup("</section>\n");
  }
}
