package io.seawall.it.http;

import io.seawall.it.http.Cell.Result;
import java.util.ArrayList;
import java.util.Collection;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Predicate;

/**
 * The matrix's results as Markdown: a table for each family of clients, then each version's
 * margins.
 */
final class MatrixReport {
  private static final int TARGET_MILLIS = 250;

  final Queue<Result> alone = new ConcurrentLinkedQueue<>();
  final Queue<Result> withSeawall = new ConcurrentLinkedQueue<>();
  private final StringBuilder text = new StringBuilder();

  String toMarkdown() {
    Client.ALL.stream().map(Client::family).distinct().forEach(this::faultTable);
    marginTable();
    text.append("\n### Cells that miss the target, blocked look-ups apart\n\n");
    withSeawall.stream()
        .filter(result -> !meetsTarget(result) && !result.cell().isKnownToHang())
        .map(result -> "- " + result.cell() + ": " + describe(List.of(result)) + "\n")
        .sorted()
        .forEach(text::append);
    return text.toString();
  }

  private void faultTable(Client.Family family) {
    heading(family.name(), "Fault", "Cells", "Alone", "With Seawall");
    for (Fault fault : Fault.values()) {
      Predicate<Result> inRow =
          result ->
              result.cell().fault() == fault && result.cell().client().family().equals(family);
      List<Result> guarded = select(withSeawall, inRow);
      if (!guarded.isEmpty()) {
        row(fault.title, "" + guarded.size(), describe(select(alone, inRow)), describe(guarded));
      }
    }
  }

  private void marginTable() {
    heading("Margins", "Client", "Cells", "On target", "Median past the timeout", "Worst");
    for (Client client : Client.ALL) {
      List<Result> results = select(withSeawall, result -> result.cell().client().equals(client));
      List<Integer> margins =
          results.stream()
              .filter(result -> !result.cell().fault().isReset())
              .flatMap(result -> result.outcome().stream())
              .map(outcome -> outcome.millis() - Cell.TIMEOUT_MILLIS)
              .sorted()
              .toList();
      if (!margins.isEmpty()) {
        row(
            client.name(),
            "" + results.size(),
            "" + select(results, MatrixReport::meetsTarget).size(),
            margins.get(margins.size() / 2) + " ms",
            margins.get(margins.size() - 1) + " ms");
      }
    }
  }

  private static boolean meetsTarget(Result result) {
    return result.stopped()
        && result.recovered()
        && result
            .outcome()
            .filter(it -> it.failed() && it.millis() <= Cell.TIMEOUT_MILLIS + TARGET_MILLIS)
            .isPresent();
  }

  private static String describe(List<Result> results) {
    List<String> parts = new ArrayList<>();
    IntSummaryStatistics failures =
        results.stream()
            .flatMap(result -> result.outcome().stream())
            .filter(Outcome::failed)
            .mapToInt(Outcome::millis)
            .summaryStatistics();
    if (failures.getCount() > 0) {
      parts.add("fails within " + failures.getMax() + " ms");
    }
    note(parts, "hangs", results, result -> result.outcome().isEmpty());
    note(
        parts,
        "returns late",
        results,
        result -> result.outcome().filter(it -> !it.failed()).isPresent());
    note(
        parts,
        "work goes on",
        results,
        result -> result.outcome().isPresent() && !result.stopped());
    note(
        parts,
        "next call fails",
        results,
        result -> result.outcome().isPresent() && !result.recovered());
    return String.join("; ", parts);
  }

  private static void note(
      List<String> parts, String what, List<Result> results, Predicate<Result> test) {
    int count = select(results, test).size();
    if (count > 0) {
      parts.add("**" + what + "**" + (count < results.size() ? " in " + count : ""));
    }
  }

  private static List<Result> select(Collection<Result> results, Predicate<Result> test) {
    return results.stream().filter(test).toList();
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
