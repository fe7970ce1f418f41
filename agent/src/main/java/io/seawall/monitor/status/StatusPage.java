package io.seawall.monitor.status;

import io.seawall.monitor.report.Traffic;
import java.io.PrintWriter;
import java.util.List;

/** A report as one HTML page that runs no script and loads nothing. */
public final class StatusPage {
  private final Html html;
  private final Overview overview;

  StatusPage(Overview overview, Html html) {
    this.html = html;
    this.overview = overview;
  }

  public static void print(Overview overview, PrintWriter out) {
    Html html = new Html(out);
    html.begin();
    html.markup(
        "<meta http-equiv=Content-Security-Policy content=\"default-src 'none'; style-src 'unsafe-inline'\">");
    StatusPage page = new StatusPage(overview, html);
    page.top();
    page.totals();
    page.histograms();
    page.replicas();
    html.markup("</html>\n");
  }

  /** What the report is of, and what is stuck. */
  void top() {
    html.element("h1", "Seawall status");
    html.element("p", "quiet", overview.heading());
    overview.notices().forEach(notice -> html.element("p", "notice", notice));
    html.list("h2", "Differences", overview.differences());
    if (overview.knowsWaitingCalls()) {
      WaitingSection.print(overview.report.waiting, html);
    }
  }

  void totals() {
    if (!overview.traffic.isEmpty()) {
      html.element("h2", overview.period());
      beginTable(Overview.COLUMNS);
      for (Traffic traffic : overview.traffic) {
        row(Overview.row(traffic), traffic.breaker.contains("open"));
      }
      html.markup("</table></div>\n");
    }
    overview.findings().forEach((heading, items) -> html.list("h2", heading, items));
  }

  private void replicas() {
    List<List<String>> rows = overview.replicaRows();
    if (!rows.isEmpty()) {
      html.element("h2", "Replicas");
      beginTable(Overview.REPLICA_COLUMNS);
      rows.forEach(cells -> row(cells, cells.get(0).startsWith(Overview.DIFFERS)));
      html.markup("</table></div>\n");
    }
  }

  private void beginTable(List<String> columns) {
    html.markup("<div class=wide><table><tr>");
    columns.forEach(column -> html.element("th", column));
  }

  private void row(List<String> cells, boolean alarms) {
    html.markup(alarms ? "<tr class=alarm>" : "<tr>");
    cells.forEach(cell -> html.element("td", cell));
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
              : overview.noSuccesses());
    } else {
      html.markup(LatencyPlot.of(traffic.latency, traffic.timeoutMicros));
    }
    html.list("h4", "Callers", Overview.callers(traffic));
    html.list("h4", "Breaker history", traffic.breakerHistory);
    html.markup("</section>\n");
  }
}
