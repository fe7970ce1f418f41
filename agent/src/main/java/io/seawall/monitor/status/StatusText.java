package io.seawall.monitor.status;

import io.seawall.jvm.log.Text;
import io.seawall.monitor.report.Report;
import io.seawall.monitor.report.Traffic;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;

/** A report for the terminal. */
public final class StatusText {
  /** Past the longest name that an agent writes, a cell is out of line and widens no other. */
  private static final int WIDEST_COLUMN = 400;

  private static final int MOST_CALLERS = 5;

  private final PrintWriter out;

  private StatusText(PrintWriter out) {
    this.out = out;
  }

  public static void print(Report report, PrintWriter out) {
    Overview overview = new Overview(report);
    StatusText status = new StatusText(out);
    status.line(overview.heading());
    overview.notices().forEach(status::line);
    status.list("Waiting calls", WaitingText.lines(report.waiting));
    if (!overview.traffic.isEmpty()) {
      status.table(overview.traffic);
    }
    List<String> callers = new ArrayList<>();
    for (Traffic traffic : overview.traffic) {
      List<String> names = Overview.callers(traffic);
      if (!names.isEmpty()) {
        callers.add(Overview.title(traffic));
        names.stream().limit(MOST_CALLERS).forEach(name -> callers.add("  " + name));
      }
      if (names.size() > MOST_CALLERS) {
        callers.add("  and " + (names.size() - MOST_CALLERS) + " more");
      }
    }
    status.list("Callers", callers);
    overview.findings().forEach(status::list);
  }

  private void table(List<Traffic> traffic) {
    int[] widths = Overview.COLUMNS.stream().mapToInt(String::length).toArray();
    for (Traffic each : traffic) {
      List<String> row = Overview.row(each);
      Arrays.setAll(widths, i -> Math.max(widths[i], Math.min(row.get(i).length(), WIDEST_COLUMN)));
    }
    StringJoiner format = new StringJoiner("  ");
    for (int i = 0; i < widths.length; i++) {
      format.add((i < Overview.FIRST_NUMBER ? "%-" : "%") + widths[i] + "s");
    }
    line("");
    line(String.format(format.toString(), Overview.COLUMNS.toArray()));
    traffic.forEach(each -> line(String.format(format.toString(), Overview.row(each).toArray())));
  }

  private void list(String heading, List<String> items) {
    if (!items.isEmpty()) {
      line("");
      line(heading);
      items.forEach(item -> line("  " + item));
    }
  }

  private void line(String line) {
    out.append(Text.printable(line)).append('\n');
  }
}
