package io.seawall.it.support.matrix;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.regex.Pattern;
import org.junit.jupiter.api.DynamicTest;
import org.opentest4j.TestAbortedException;

/**
 * Runs one protocol's cells side by side, and makes a test of each and of each client's median
 * lateness. By default it runs the protocol's subset.
 *
 * <ul>
 *   <li>{@code -Dmatrix=full} runs all cells, also without the agent, and writes
 *       target/PROTOCOL-matrix.md.
 *   <li>{@code -Dcells=REGEX} runs the cells whose names hold this regular expression.
 * </ul>
 */
public abstract class FaultMatrix<C extends Cell> {
  protected static final boolean ALL_CELLS = "full".equals(System.getProperty("matrix"));

  /** The median of fewer cells is as easily upset as a single timing. */
  private static final int ENOUGH_FOR_A_MEDIAN = 5;

  private final String protocol;

  protected FaultMatrix(String protocol) {
    this.protocol = protocol;
  }

  protected abstract List<C> allCells();

  /** The cells of an ordinary run. */
  protected abstract List<C> subset();

  /** How many cells run at once. */
  protected abstract int sideBySide(boolean withSeawall);

  /** Starts and warms up what this cell needs, so that none of that happens beside a timed call. */
  protected abstract void prepare(C cell, boolean withSeawall) throws Exception;

  protected abstract Result run(C cell, boolean withSeawall) throws Exception;

  /** Runs the cells. The tests that it returns only judge the results. */
  protected final List<DynamicTest> runCells() throws IOException, InterruptedException {
    List<C> cells = chosenCells();
    List<DynamicTest> tests = new ArrayList<>();
    List<Result> results = runAll(cells, true, tests);
    for (Result result : results) {
      String name = result.cell().toString();
      tests.add(dynamicTest(name, () -> assertThat(result.problems()).as(name).isEmpty()));
    }
    MatrixReport.groups(results, Cell::clientName)
        .forEach((client, group) -> addMedianTest(client, group, tests));
    addMedianTest("All clients", results, tests);
    if (ALL_CELLS) {
      String report = MatrixReport.of(runAll(cells, false, tests), results);
      Files.writeString(Path.of("target", protocol + "-matrix.md"), report);
    }
    return tests;
  }

  private List<C> chosenCells() {
    String filter = System.getProperty("cells");
    if (filter == null) {
      return ALL_CELLS ? allCells() : subset();
    }
    Pattern pattern = Pattern.compile(filter);
    List<C> cells =
        allCells().stream().filter(cell -> pattern.matcher(cell.toString()).find()).toList();
    assertThat(cells).as("cells that match %s among %s", filter, allCells()).isNotEmpty();
    return cells;
  }

  private static void addMedianTest(String group, List<Result> results, List<DynamicTest> tests) {
    Lateness lateness = Lateness.of(results);
    if (lateness.count() >= ENOUGH_FOR_A_MEDIAN) {
      System.out.printf(
          "%s: %d timeouts, late by %d ms in the median, %d ms at the 99th percentile and %d ms at worst%n",
          group, lateness.count(), lateness.median(), lateness.percentile99(), lateness.worst());
      tests.add(
          dynamicTest(
              group + ": median lateness", () -> lateness.assertMedianIsWithinTheBound(group)));
    }
  }

  /** A cell that throws gives no result but a test that throws the same, and spares the others. */
  private List<Result> runAll(List<C> cells, boolean withSeawall, List<DynamicTest> tests)
      throws InterruptedException {
    ExecutorService threads = Executors.newFixedThreadPool(sideBySide(withSeawall));
    try {
      List<C> prepared = new ArrayList<>();
      for (C cell : cells) {
        try {
          prepare(cell, withSeawall);
          prepared.add(cell);
        } catch (Exception | AssertionError e) {
          tests.add(throwing(cell, e));
        }
      }
      List<Future<Result>> runs = new ArrayList<>();
      for (C cell : prepared) {
        runs.add(threads.submit(() -> run(cell, withSeawall)));
        if (runs.size() < sideBySide(withSeawall)) {
          // Started together, the first cells would all time out in one instant and fill the cores.
          Thread.sleep(200);
        }
      }
      List<Result> results = new ArrayList<>();
      for (int i = 0; i < runs.size(); i++) {
        try {
          results.add(runs.get(i).get());
        } catch (ExecutionException e) {
          tests.add(throwing(prepared.get(i), e.getCause()));
        }
      }
      return results;
    } finally {
      threads.shutdownNow();
    }
  }

  private static DynamicTest throwing(Cell cell, Throwable cause) {
    return dynamicTest(
        cell.toString(),
        () -> {
          throw cause instanceof TestAbortedException
              ? cause
              : new AssertionError(cell + ": " + cause.getMessage(), cause);
        });
  }
}
