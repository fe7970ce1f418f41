package io.seawall.benchmarks;

import java.util.List;

/** Prints results as Markdown. */
final class Table {
  private Table() {}

  static void heading(String... columns) {
    System.out.println();
    row(columns);
    System.out.println("|---".repeat(columns.length) + "|");
  }

  static void row(String... cells) {
    System.out.println("| " + String.join(" | ", cells) + " |");
  }

  static double median(List<Double> values) {
    return values.stream().sorted().toList().get(values.size() / 2);
  }
}
