package io.seawall.it.http;

import io.seawall.it.support.Contract;
import io.seawall.it.support.http.Wire;
import io.seawall.it.support.matrix.FaultMatrix;
import io.seawall.it.support.matrix.Result;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Every HTTP client against every fault. The subset has each pair on HTTP/1.1 and on HTTP/2. */
@Contract
final class FaultMatrixIT extends FaultMatrix<HttpCell> {
  /** Many 16 MB uploads at once would measure the wait for a processor. */
  private static final Semaphore UPLOADS = new Semaphore(4);

  /** A collection that is the first to touch its pages takes 200 ms, which no timeout counts. */
  private static final String[] TOUCHED_HEAP = {"-Xms256m", "-XX:+AlwaysPreTouch"};

  @RegisterExtension
  static final HttpRig RIG =
      new HttpRig("- {name: matrix, timeout: " + HttpCell.TIMEOUT_MILLIS + "ms}", Wire.values())
          .withOptions(ALL_CELLS ? TOUCHED_HEAP : new String[0]);

  FaultMatrixIT() {
    super("http");
  }

  @TestFactory
  List<DynamicTest> theCallerIsFreedTheWorkStopsAndTheNextCallSucceeds() throws Exception {
    return runCells();
  }

  @Override
  protected List<HttpCell> allCells() {
    return variantsOfEachPair().flatMap(List::stream).toList();
  }

  @Override
  protected List<HttpCell> subset() {
    return variantsOfEachPair()
        .flatMap(FaultMatrixIT::oneForEachHttpVersion)
        // The oldest of these have AsyncApacheIT, and the full matrix.
        .filter(
            cell ->
                !cell.client().family().isPushing() || Client.CONTRACT_ONLY.contains(cell.client()))
        .toList();
  }

  /** Shuffled, so that the subset has all wires and styles, and alike in each tier. */
  private static Stream<List<HttpCell>> variantsOfEachPair() {
    List<List<HttpCell>> pairs = new ArrayList<>();
    Random random = new Random(1);
    for (Client client : Client.ALL) {
      for (HttpFault fault : HttpFault.values()) {
        List<HttpCell> variants = HttpCell.all(client, fault);
        Collections.shuffle(variants, random);
        if (client.isInTier()) {
          pairs.add(variants);
        }
      }
    }
    return pairs.stream();
  }

  private static Stream<HttpCell> oneForEachHttpVersion(List<HttpCell> variants) {
    return Stream.of(false, true)
        .flatMap(http2 -> variants.stream().filter(cell -> cell.wire().http2() == http2).limit(1));
  }

  @Override
  protected int sideBySide(boolean withSeawall) {
    return 16;
  }

  @Override
  protected void prepare(HttpCell cell, boolean withSeawall) {
    RIG.app(cell.client(), withSeawall);
  }

  @Override
  protected Result run(HttpCell cell, boolean withSeawall) throws Exception {
    int turns = cell.fault().isUpload() ? 1 : 0;
    UPLOADS.acquire(turns);
    try {
      App app = RIG.app(cell.client(), withSeawall);
      return cell.run(app, withSeawall ? 0 : HttpCell.TIMEOUT_MILLIS);
    } finally {
      UPLOADS.release(turns);
    }
  }
}
