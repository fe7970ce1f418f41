package io.seawall.it.support.matrix;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import io.seawall.it.support.rig.Outcome;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;

/** A matrix's results as Markdown: a table for each family of clients, then the margins. */
final class MatrixReport {
  private final StringBuilder text = new StringBuilder();

  private MatrixReport() {}

  static String of(List<Result> alone, List<Result> withSeawall) {
    MatrixReport report = new MatrixReport();
    Map<String, List<Result>> familiesAlone = groups(alone, Cell::familyName);
    groups(withSeawall, Cell::familyName)
        .forEach(
            (family, results) ->
                report.faultTable(family, familiesAlone.getOrDefault(family, List.of()), results));
    report.marginTable(withSeawall);
    report.misses(withSeawall);
    return report.text.toString();
  }

  /** In the order in which the cells were listed. */
  static Map<String, List<Result>> groups(List<Result> results, Function<Cell, String> name) {
    return results.stream()
        .collect(groupingBy(result -> name.apply(result.cell()), LinkedHashMap::new, toList()));
  }

  private void faultTable(String family, List<Result> alone, List<Result> withSeawall) {
    heading(family, "Fault", "Cells", "Alone", "With Seawall");
    Map<String, List<Result>> rowsAlone = groups(alone, cell -> cell.fault().title());
    groups(withSeawall, cell -> cell.fault().title())
        .forEach(
            (fault, results) ->
                row(
                    fault,
                    "" + results.size(),
                    describe(rowsAlone.getOrDefault(fault, List.of())),
                    describe(results)));
  }

  private void marginTable(List<Result> withSeawall) {
    heading("Margins", "Client", "Cells", "On time", "Median lateness", "99th percentile", "Worst");
    groups(withSeawall, Cell::clientName).forEach(this::margin);
    margin("All", withSeawall);
  }

  private void margin(String client, List<Result> results) {
    Lateness lateness = Lateness.of(results);
    if (lateness.count() > 0) {
      row(
          client,
          "" + results.size(),
          "" + results.stream().filter(Result::isOnTime).count(),
          lateness.median() + " ms",
          lateness.percentile99() + " ms",
          lateness.worst() + " ms");
    }
  }

  private void misses(List<Result> withSeawall) {
    text.append("\n### Cells that miss the target\n\n");
    for (Result result : withSeawall) {
      if (!result.isOnTime()) {
        List<String> parts = new ArrayList<>(List.of(describe(List.of(result))));
        parts.addAll(result.problems());
        text.append("- " + result.cell() + ": " + String.join("; ", parts) + "\n");
      }
    }
  }

  private static String describe(List<Result> results) {
    List<String> parts = new ArrayList<>();
    noteSlowest(parts, "fails", results, Outcome::failed);
    noteSlowest(parts, "returns", results, Outcome::succeeded);
    note(parts, "hangs", results, result -> result.outcome().isEmpty());
    note(parts, "work goes on", results, it -> it.outcome().isPresent() && !it.stopped());
    note(parts, "next call fails", results, it -> it.outcome().isPresent() && !it.recovered());
    return String.join("; ", parts);
  }

  private static void noteSlowest(
      List<String> parts, String verb, List<Result> results, Predicate<Outcome> test) {
    results.stream()
        .flatMap(result -> result.outcome().stream())
        .filter(test)
        .mapToLong(Outcome::millis)
        .max()
        .ifPresent(millis -> parts.add(verb + " within " + millis + " ms"));
  }

  private static void note(
      List<String> parts, String what, List<Result> results, Predicate<Result> test) {
    long count = results.stream().filter(test).count();
    if (count > 0) {
      parts.add("**" + what + "**" + (count < results.size() ? " in " + count : ""));
    }
  }

  private void heading(String title, String... columns) {
    text.append("\n### ").append(title).append("\n\n");
    row(columns);
    text.append("|---".repeat(columns.length)).append("|\n");
  }

  private void row(String... cells) {
    text.append("| ").append(String.join(" | ", cells)).append(" |\n");
  }
}
