package io.seawall.command.status;

import io.seawall.jvm.log.Text;
import io.seawall.monitor.report.Report;
import io.seawall.monitor.report.Traffic;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** A report for the terminal. */
public final class StatusText {
  private final StringBuilder text = new StringBuilder();

  private StatusText() {}

  public static String of(Report report) {
    Overview overview = new Overview(report);
    StatusText status = new StatusText();
    status.line(overview.heading());
    overview.notices().forEach(status::line);
    if (!overview.traffic.isEmpty()) {
      status.table(overview.traffic);
    }
    List<String> callers = new ArrayList<>();
    for (Traffic traffic : overview.traffic) {
      if (!traffic.callers.isEmpty()) {
        callers.add(Overview.title(traffic) + ": " + String.join(", ", Overview.callers(traffic)));
      }
    }
    status.list("Callers", callers);
    overview.findings().forEach(status::list);
    return status.text.toString();
  }

  private void table(List<Traffic> traffic) {
    List<List<String>> rows = new ArrayList<>();
    rows.add(Overview.COLUMNS);
    traffic.forEach(each -> rows.add(Overview.row(each)));
    StringJoiner format = new StringJoiner("  ");
    for (int i = 0; i < Overview.COLUMNS.size(); i++) {
      int width = 0;
      for (List<String> row : rows) {
        width = Math.max(width, row.get(i).length());
      }
      format.add((i < Overview.FIRST_NUMBER ? "%-" : "%") + width + "s");
    }
    line("");
    rows.forEach(row -> line(String.format(format.toString(), row.toArray())));
  }

  private void list(String heading, List<String> items) {
    if (!items.isEmpty()) {
      line("");
      line(heading);
      items.forEach(item -> line("  " + item));
    }
  }

  private void line(String line) {
    text.append(Text.printable(line)).append('\n');
  }
}
