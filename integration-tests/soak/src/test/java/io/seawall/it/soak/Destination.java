package io.seawall.it.soak;

import io.seawall.it.support.FaultProxy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** A server behind a proxy, and the ways in which the two can fail. */
final class Destination {
  interface Step {
    void run() throws Exception;
  }

  final FaultProxy proxy;

  private final List<Step> faults = new ArrayList<>();
  private final List<Step> cures = new ArrayList<>();

  /** Its faults so far only hold bytes back, and end no connection. */
  Destination(FaultProxy proxy) {
    this.proxy = proxy;
    with(proxy::heal, proxy::stall, proxy::stopReading);
  }

  Destination withLosses() {
    faults.add(proxy::blackHole);
    faults.add(proxy::blackHoleOpenConnections);
    faults.add(proxy::dropReplies);
    faults.add(proxy::reset);
    faults.add(
        () -> {
          proxy.acceptSilently();
          proxy.reset();
        });
    faults.add(
        () -> {
          proxy.delayNewConnections(Duration.ofMillis(800));
          proxy.dropReplies();
        });
    return this;
  }

  Destination with(Step cure, Step... more) {
    cures.add(cure);
    faults.addAll(List.of(more));
    return this;
  }

  void fail(Random random) throws Exception {
    faults.get(random.nextInt(faults.size())).run();
  }

  void heal() throws Exception {
    for (Step cure : cures) {
      cure.run();
    }
  }
}
