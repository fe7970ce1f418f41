package io.seawall.monitor.status;

import io.seawall.jvm.log.Text;
import io.seawall.monitor.report.Report;
import io.seawall.monitor.report.Traffic;
import java.io.PrintWriter;
import java.util.List;

/** A report as one HTML page that runs no script and loads nothing. */
public final class StatusPage {
  private static final String HEAD =
      "<!DOCTYPE html><html lang=en><meta charset=utf-8><title>Seawall status</title>"
          + "<meta name=viewport content='width=device-width,initial-scale=1'>"
          + "<meta http-equiv=Content-Security-Policy content=\"default-src 'none'; style-src 'unsafe-inline'\">"
          + "<style>body{font:14px/1.5 system-ui,sans-serif;color:#1c2733;max-width:1200px;margin:auto;padding:0 16px 32px}"
          + "h1{margin-bottom:0}h2{font-size:17px;margin:24px 0 6px}h3{font-size:14px;margin:0}h4{margin:6px 0 0}"
          + "li,h3,p{overflow-wrap:anywhere}ul{margin:0;padding-left:20px}"
          + ".wide{overflow-x:auto}table{border-collapse:collapse;width:100%}"
          + "td,th{padding:4px 8px;border-bottom:1px solid #d8dee4;text-align:right;white-space:nowrap}"
          + "td:nth-child(-n+4),th:nth-child(-n+4){text-align:left}"
          + ".notice{background:#fff4d6;padding:6px 10px}.alarm{background:#fde4e1}"
          + ".cards{display:grid;grid-template-columns:repeat(auto-fill,minmax(min(360px,100%),1fr));gap:12px}"
          + "section{border:1px solid #d8dee4;border-radius:6px;padding:10px}"
          + "svg{width:100%;font-size:11px}rect{fill:#2b6cb0}rect.cut,text.cut{fill:#c53030}"
          + "line{stroke:#d8dee4}line.cut{stroke:#c53030;stroke-dasharray:4 2}</style>\n";

  private final PrintWriter html;

  private StatusPage(PrintWriter html) {
    this.html = html;
  }

  public static void print(Report report, PrintWriter out) {
    Overview overview = new Overview(report);
    StatusPage page = new StatusPage(out.append(HEAD));
    page.element("h1", "", "Seawall status");
    page.element("p", "", overview.heading());
    overview.notices().forEach(notice -> page.element("p", " class=notice", notice));
    if (!overview.traffic.isEmpty()) {
      page.table(overview.traffic);
    }
    overview.findings().forEach((heading, items) -> page.list("h2", heading, items));
    if (!overview.traffic.isEmpty()) {
      page.element("h2", "", "Latency of successful tries, on logarithmic scales");
      page.html.append("<div class=cards>");
      overview.traffic.forEach(page::card);
      page.html.append("</div>");
    }
    page.html.append("</html>\n");
  }

  private void table(List<Traffic> all) {
    html.append("<div class=wide><table><tr>");
    Overview.COLUMNS.forEach(column -> element("th", "", column));
    for (Traffic traffic : all) {
      html.append(traffic.breaker.contains("open") ? "<tr class=alarm>" : "<tr>");
      Overview.row(traffic).forEach(cell -> element("td", "", cell));
    }
    html.append("</table></div>\n");
  }

  private void card(Traffic traffic) {
    html.append("<section>");
    element("h3", "", Overview.title(traffic));
    if (traffic.latency.count() == 0) {
      element(
          "p",
          "",
          traffic.mode.equals("off")
              ? "Calls under a policy that is off are not timed."
              : "No try has succeeded.");
    } else {
      html.append(LatencyPlot.of(traffic.latency, traffic.timeoutMicros));
    }
    list("h4", "Callers", Overview.callers(traffic));
    list("h4", "Breaker history", traffic.breakerHistory);
    html.append("</section>\n");
  }

  private void list(String headingTag, String heading, List<String> items) {
    if (!items.isEmpty()) {
      element(headingTag, "", heading);
      html.append("<ul>");
      items.forEach(item -> element("li", "", item));
      html.append("</ul>\n");
    }
  }

  /** The only way by which a report's text gets into the page. */
  private void element(String tag, String attributes, String text) {
    String escaped =
        Text.printable(text).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
    html.append("<" + tag + attributes + ">" + escaped + "</" + tag + ">");
  }
}
