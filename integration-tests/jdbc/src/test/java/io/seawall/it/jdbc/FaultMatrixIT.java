package io.seawall.it.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.seawall.it.jdbc.app.Step;
import io.seawall.it.support.Contract;
import io.seawall.it.support.DatabaseServer;
import io.seawall.it.support.matrix.FaultMatrix;
import io.seawall.it.support.matrix.Result;
import io.seawall.it.support.rig.Rig;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.parallel.Isolated;

/**
 * Every JDBC fault through every driver and pool. {@code -Dtraces=true} prints the application's
 * stderr, with each failure's stack trace.
 */
@Contract
@Isolated // Its load could hold up the cancels of other tests past their grace.
final class FaultMatrixIT extends FaultMatrix<JdbcCell> {
  private static final String POLICY =
      """
      policies:
        - name: databases
          match: {protocol: jdbc}
          timeout: %dms
      """
          .formatted(JdbcCell.TIMEOUT_MILLIS);

  private final Rig<Boolean, Application> rig =
      new Rig<>(
          withSeawall -> withSeawall ? Application.under(POLICY) : Application.alone(),
          (withSeawall, application) -> {});
  private final Set<List<Object>> warm = new HashSet<>();
  private final Queue<Result> results = new ConcurrentLinkedQueue<>();

  FaultMatrixIT() {
    super("jdbc");
  }

  @TestFactory
  List<DynamicTest> freesTheCallerStopsTheWorkAndRecovers() throws Exception {
    try (rig) {
      List<DynamicTest> tests = runCells();
      Application guarded = rig.application(true);
      if (Boolean.getBoolean("traces")) {
        System.err.println(guarded.stderr());
      }
      tests.add(dynamicTest("no fault and no password in the log", guarded::assertHealthy));
      tests.add(
          dynamicTest(
              "no password in an exception",
              () -> assertThat(results.toString()).doesNotContain(DatabaseServer.PASSWORD)));
      return tests;
    }
  }

  @Test
  void theSubsetHasEveryPairOfFaultDriverAndPool() {
    assertThat(pairs(subset())).containsAll(pairs(JdbcCell.all()));
  }

  private static Set<List<Object>> pairs(List<JdbcCell> cells) {
    Set<List<Object>> pairs = new HashSet<>();
    for (JdbcCell cell : cells) {
      pairs.add(List.of(cell.fault(), cell.driver()));
      pairs.add(List.of(cell.fault(), cell.pool()));
      if (cell.driver().hasServer()) {
        pairs.add(List.of(cell.driver(), cell.pool()));
      }
    }
    return pairs;
  }

  @Override
  protected List<JdbcCell> allCells() {
    return JdbcCell.all();
  }

  @Override
  protected List<JdbcCell> subset() {
    return JdbcCell.all().stream().filter(JdbcCell::inSubset).toList();
  }

  /** Without the agent nearly every cell just hangs, and no margin is measured. */
  @Override
  protected int sideBySide(boolean withSeawall) {
    return withSeawall ? 10 : 30;
  }

  /** Loads each driver's and pool's classes, which on a busy machine can outlast the timeout. */
  @Override
  protected void prepare(JdbcCell cell, boolean withSeawall) throws Exception {
    if (cell.driver().hasServer()
        && warm.addAll(
            List.of(List.of(withSeawall, cell.driver()), List.of(withSeawall, cell.pool())))) {
      try (Scene scene = new Scene(cell, rig.application(withSeawall))) {
        scene.session.attempt(Step.BORROW);
        scene.session.attempt(Step.EXECUTE, scene.increment());
        scene.session.attempt(Step.CLOSE);
      }
    }
  }

  @Override
  protected Result run(JdbcCell cell, boolean withSeawall) throws Exception {
    Result result = Trial.run(cell, rig.application(withSeawall));
    if (withSeawall) {
      results.add(result);
    }
    return result;
  }
}
