package io.seawall.monitor.status;

import io.seawall.jvm.log.Text;
import io.seawall.monitor.report.Traffic;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Function;

/** A report for the terminal. */
public final class StatusText {
  /** Past the longest name that an agent writes, a cell is out of line and widens no other. */
  private static final int WIDEST_COLUMN = 400;

  private static final int MOST_CALLERS = 5;

  /** Of the lines that grow with a fleet. The page has them all. */
  private static final int MOST_OF_REPLICAS = 20;

  private final PrintWriter out;

  private StatusText(PrintWriter out) {
    this.out = out;
  }

  public static void print(Overview overview, PrintWriter out) {
    StatusText status = new StatusText(out);
    status.line(overview.heading());
    overview.notices().forEach(status::line);
    status.list("Differences", Overview.atMost(MOST_OF_REPLICAS, overview.differences()));
    status.list("Waiting calls", WaitingText.lines(overview.report.waiting));
    status.table(Overview.COLUMNS, overview.traffic, Overview::row);
    status.replicas(overview.replicaRows());
    List<String> callers = new ArrayList<>();
    for (Traffic traffic : overview.traffic) {
      List<String> names = Overview.callers(traffic);
      if (!names.isEmpty()) {
        callers.add(Overview.title(traffic));
        Overview.atMost(MOST_CALLERS, names).forEach(name -> callers.add("  " + name));
      }
    }
    status.list("Callers", callers);
    overview.findings().forEach(status::list);
  }

  private void replicas(List<List<String>> rows) {
    List<List<String>> shown = rows.subList(0, Math.min(rows.size(), MOST_OF_REPLICAS));
    table(Overview.REPLICA_COLUMNS, shown, row -> row);
    if (rows.size() > shown.size()) {
      line("and " + Overview.number(rows.size() - shown.size()) + " more, which --html lists");
    }
  }

  /** A row is made twice and not kept, since a report can have tens of thousands. */
  private <T> void table(List<String> columns, List<T> items, Function<T, List<String>> rowOf) {
    if (items.isEmpty()) {
      return;
    }
    int[] widths = columns.stream().mapToInt(String::length).toArray();
    for (T each : items) {
      List<String> row = rowOf.apply(each);
      Arrays.setAll(widths, i -> Math.max(widths[i], Math.min(row.get(i).length(), WIDEST_COLUMN)));
    }
    StringJoiner format = new StringJoiner("  ");
    for (int i = 0; i < widths.length; i++) {
      format.add((i < Overview.FIRST_NUMBER ? "%-" : "%") + widths[i] + "s");
    }
    line("");
    line(String.format(format.toString(), columns.toArray()));
    items.forEach(each -> line(String.format(format.toString(), rowOf.apply(each).toArray())));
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
