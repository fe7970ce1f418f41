package io.seawall.it.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.seawall.it.jdbc.Trial.Result;
import io.seawall.it.jdbc.app.Step;
import io.seawall.it.support.DatabaseServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.regex.Pattern;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.parallel.Isolated;

/**
 * Every JDBC fault through every driver and pool. By default it runs a subset.
 *
 * <ul>
 *   <li>{@code -Dmatrix=full} runs all cells, also without the agent, and writes
 *       target/jdbc-matrix.md.
 *   <li>{@code -Dcell=lock-wait/mysql} runs the cells whose names hold this regular expression.
 *   <li>{@code -Dtraces=true} prints the application's stderr, with each failure's stack trace.
 * </ul>
 */
@Isolated // Its load could hold up the cancels of other tests past their grace.
final class FaultMatrixIT {
  private static final boolean FULL = "full".equals(System.getProperty("matrix"));
  private static final int SIDE_BY_SIDE = 10;

  /** Without the agent nearly every cell just hangs, and no margin is measured. */
  private static final int SIDE_BY_SIDE_ALONE = 30;

  private static final String POLICY =
      """
      policies:
        - name: databases
          match: {protocol: jdbc}
          timeout: %dms
      """
          .formatted(Cell.TIMEOUT_MILLIS);

  @TestFactory
  List<DynamicTest> freesTheCallerStopsTheWorkAndRecovers() throws Exception {
    List<Cell> cells = chosenCells();
    List<Result> results;
    String stderr;
    try (Application application = Application.under(POLICY)) {
      results = run(cells, application, SIDE_BY_SIDE);
      stderr = application.stderr();
    }
    if (Boolean.getBoolean("traces")) {
      System.err.println(stderr);
    }
    if (FULL) {
      try (Application application = Application.alone()) {
        String report = MatrixReport.of(run(cells, application, SIDE_BY_SIDE_ALONE), results);
        Files.writeString(Path.of("target/jdbc-matrix.md"), report);
      }
    }
    List<DynamicTest> tests = new ArrayList<>();
    for (Result result : results) {
      String name = result.cell().toString();
      tests.add(dynamicTest(name, () -> assertThat(result.problems()).as(name).isEmpty()));
    }
    tests.add(
        dynamicTest(
            "no fault in the agent", () -> assertThat(stderr).doesNotContain("internal fault")));
    tests.add(
        dynamicTest(
            "no password in any output",
            () -> assertThat(stderr + results).doesNotContain(DatabaseServer.PASSWORD)));
    return tests;
  }

  @Test
  void theSubsetHasEveryPairOfFaultDriverAndPool() {
    List<Cell> subset = Cell.all().stream().filter(Cell::inSubset).toList();
    assertThat(pairs(subset)).containsAll(pairs(Cell.all()));
  }

  private static Set<List<Object>> pairs(List<Cell> cells) {
    Set<List<Object>> pairs = new HashSet<>();
    for (Cell cell : cells) {
      pairs.add(List.of(cell.fault(), cell.driver()));
      pairs.add(List.of(cell.fault(), cell.pool()));
      if (cell.driver().hasServer()) {
        pairs.add(List.of(cell.driver(), cell.pool()));
      }
    }
    return pairs;
  }

  private static List<Cell> chosenCells() {
    String filter = System.getProperty("cell");
    if (filter == null) {
      return Cell.all().stream().filter(cell -> FULL || cell.inSubset()).toList();
    }
    Pattern pattern = Pattern.compile(filter);
    List<Cell> cells =
        Cell.all().stream().filter(cell -> pattern.matcher(cell.toString()).find()).toList();
    assertThat(cells).as("cells that match %s among %s", filter, Cell.all()).isNotEmpty();
    return cells;
  }

  private static List<Result> run(List<Cell> cells, Application application, int sideBySide)
      throws Exception {
    warmUp(cells, application);
    List<Callable<Result>> trials = new ArrayList<>();
    cells.forEach(cell -> trials.add(() -> runOrExplain(cell, application)));
    ExecutorService threads = Executors.newFixedThreadPool(sideBySide);
    try {
      List<Result> results = new ArrayList<>();
      for (Future<Result> trial : threads.invokeAll(trials)) {
        results.add(trial.get());
      }
      return results;
    } finally {
      threads.shutdown();
    }
  }

  /** A scene that could not be set fails its own cell and spares the others. */
  private static Result runOrExplain(Cell cell, Application application) throws Exception {
    try {
      return Trial.run(cell, application);
    } catch (AssertionError e) {
      return new Result(cell, Optional.empty(), false, List.of("set-up: " + e.getMessage()));
    }
  }

  /** Loads each driver's and pool's classes, which on a busy machine can outlast the timeout. */
  private static void warmUp(List<Cell> cells, Application application) throws Exception {
    Set<Object> warm = new HashSet<>();
    for (Cell cell : cells) {
      if (cell.driver().hasServer() && warm.addAll(List.of(cell.driver(), cell.pool()))) {
        try (Scene scene = new Scene(cell, application)) {
          scene.session.attempt(Step.BORROW);
          scene.session.attempt(Step.EXECUTE, scene.increment());
          scene.session.attempt(Step.CLOSE);
        }
      }
    }
  }
}
