package io.seawall.monitor.status;

import io.seawall.jvm.log.Text;
import java.io.PrintWriter;
import java.util.List;

/** Writes a page. Markup goes through {@link #markup}, and a report's text never does. */
final class Html {
  static final String STYLE =
      "body{font:14px/1.5 system-ui,sans-serif;color:#1c2733;background:#fff;max-width:1280px;margin:auto;padding:0 16px 32px}"
          + "h1{font-size:24px;margin:16px 0 0}h2{font-size:17px;margin:24px 0 6px}h3{font-size:14px;margin:0}h4{margin:6px 0 0}"
          + "p{margin:4px 0}li,h3,p{overflow-wrap:anywhere}ul{margin:0;padding-left:20px}"
          + ".wide{overflow-x:auto}table{border-collapse:collapse;width:100%}"
          + "td,th{padding:4px 8px;border-bottom:1px solid #d8dee4;text-align:right;white-space:nowrap}"
          + "td:nth-child(-n+4),th:nth-child(-n+4){text-align:left}"
          + ".quiet{color:#566573}.notice{background:#fff4d6;padding:6px 10px}.alarm{background:#fde4e1}"
          + ".cards{display:grid;grid-template-columns:repeat(auto-fill,minmax(min(360px,100%),1fr));gap:12px}"
          + "section{border:1px solid #d8dee4;border-radius:6px;padding:10px}"
          + "section.troubled{border-color:#c53030;box-shadow:inset 0 3px #c53030}"
          + ".waits{display:grid;grid-template-columns:6em 6em 6em 3fr 4fr;gap:0 12px;padding:4px 0;border-top:1px solid #d8dee4;overflow-wrap:anywhere}"
          + ".stuck{margin-bottom:8px}.waits.quiet{border:0;padding-bottom:0}"
          + "@media(max-width:700px){.waits{grid-template-columns:repeat(3,1fr)}.waits :nth-child(n+4){grid-column:1/-1}.waits.quiet :nth-child(n+4){display:none}}"
          + "svg{display:block;width:100%;font-size:11px}text{fill:#566573}rect{fill:#2b6cb0}rect.cut,text.cut{fill:#c53030}"
          + "line{stroke:#d8dee4}line.cut{stroke:#c53030;stroke-dasharray:4 2}"
          + ".calls{fill:#8fb4dc}.failed,.open{fill:#c53030}.refused,.half-open{fill:#e8a317}.closed{fill:#a9d8b8}"
          + ".p50,.p99{fill:none;stroke:#1f4e82;stroke-width:2;stroke-linecap:round;stroke-linejoin:round}.p99{stroke:#b07cd6}";

  private final PrintWriter out;

  Html(PrintWriter out) {
    this.out = out;
  }

  /** The head is left open. */
  void begin() {
    markup("<!DOCTYPE html><html lang=en><meta charset=utf-8><title>Seawall status</title>");
    markup("<meta name=viewport content='width=device-width,initial-scale=1'>");
    markup("<style>" + STYLE + "</style>\n");
  }

  void markup(String markup) {
    out.append(markup);
  }

  void element(String tag, String text) {
    element(tag, "", text);
  }

  void element(String tag, String styleClass, String text) {
    String escaped =
        Text.printable(text).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
    markup("<" + tag + (styleClass.isEmpty() ? "" : " class=" + styleClass) + ">");
    markup(escaped + "</" + tag + ">");
  }

  void list(String headingTag, String heading, List<String> items) {
    if (!items.isEmpty()) {
      element(headingTag, heading);
      markup("<ul>");
      items.forEach(item -> element("li", item));
      markup("</ul>\n");
    }
  }
}
