package io.seawall.it.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.seawall.it.support.http.Wire;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * Every client against every fault. By default each pair runs in two of its variants. With
 * -Dmatrix=full all run, alone too, and target/http-matrix.md gets the results.
 */
final class FaultMatrixIT {
  private static final boolean FULL = "full".equals(System.getProperty("matrix"));
  private static final MatrixReport REPORT = new MatrixReport();

  /** Many 16 MB uploads at once would measure the wait for a processor. */
  private static final Semaphore UPLOADS = new Semaphore(4);

  @RegisterExtension
  static final Rig RIG =
      new Rig("- {name: matrix, timeout: " + Cell.TIMEOUT_MILLIS + "ms}", Wire.values());

  @TestFactory
  Stream<DynamicTest> theCallerIsFreedTheWorkStopsAndTheNextCallSucceeds() {
    List<Cell> cells = new ArrayList<>();
    Random random = new Random(1);
    for (Client client : Client.ALL) {
      for (Fault fault : Fault.values()) {
        List<Cell> variants = Cell.all(client, fault);
        Collections.shuffle(variants, random);
        cells.addAll(FULL ? variants : oneForEachProtocol(variants));
      }
    }
    return cells.stream()
        .filter(cell -> cell.toString().matches(".*" + System.getProperty("cells", "") + ".*"))
        .map(cell -> dynamicTest(cell.toString(), () -> runInTurn(cell)));
  }

  private static void runInTurn(Cell cell) throws IOException, InterruptedException {
    int turns = FULL && cell.fault().title.contains("pload") ? 1 : 0;
    UPLOADS.acquire(turns);
    try {
      run(cell);
    } finally {
      UPLOADS.release(turns);
    }
  }

  private static List<Cell> oneForEachProtocol(List<Cell> variants) {
    return Stream.of(false, true)
        .flatMap(http2 -> variants.stream().filter(cell -> cell.wire().http2() == http2).limit(1))
        .toList();
  }

  private static void run(Cell cell) throws IOException, InterruptedException {
    if (FULL) {
      REPORT.alone.add(cell.run(RIG.app(cell.client(), false), Cell.TIMEOUT_MILLIS));
    }
    Cell.Result result = cell.run(RIG.app(cell.client(), true), 0);
    REPORT.withSeawall.add(result);

    if (!cell.isKnownToHang() || result.outcome().isPresent()) {
      assertThat(result.outcome()).as("%s: the caller is free", cell).isPresent();
      try {
        checkFailure(cell, result.outcome().get());
      } catch (AssertionError e) {
        throw new AssertionError(cell + ": " + e.getMessage(), e);
      }
    }
    assertThat(result.stopped()).as("%s: the work has stopped", cell).isTrue();
    assertThat(result.recovered()).as("%s: the next call succeeds", cell).isTrue();
  }

  private static void checkFailure(Cell cell, Outcome outcome) {
    if (cell.fault().isReset()) {
      assertThat(outcome.causedBy(IOException.class)).as("an I/O error in %s", outcome).isTrue();
    } else if (outcome.status() != 0
        && List.of("stream", "ofLines").contains(cell.style())
        && cell.client().family().equals(Client.Family.JDK)) {
      outcome.isTimeoutInBody(cell.client()).took(Cell.TIMEOUT_MILLIS);
    } else {
      outcome.isTimeout(cell.client()).took(Cell.TIMEOUT_MILLIS);
    }
  }

  @AfterAll
  static void writeReport() throws IOException {
    if (FULL) {
      Files.writeString(Path.of("target", "http-matrix.md"), REPORT.toMarkdown());
    }
  }
}
