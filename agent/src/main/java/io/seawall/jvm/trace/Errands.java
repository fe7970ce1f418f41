package io.seawall.jvm.trace;

import io.seawall.jvm.log.Log;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;

/** Runs the tracing agent's code in order on another thread, where it may fail or hang. */
final class Errands {
  static final int MOST_WAITING = 1_000;

  interface Errand {
    void run() throws ReflectiveOperationException;
  }

  private final Executor inOrder;
  private final AtomicInteger waiting = new AtomicInteger();

  Errands(Executor inOrder) {
    this.inOrder = inOrder;
  }

  static void failed(Throwable fault) {
    Log.fault("traces may lack Seawall's events", fault);
  }

  /** Runs it on this thread, which no fault of it reaches. */
  static void run(Errand errand) {
    try {
      errand.run();
    } catch (ReflectiveOperationException | RuntimeException | Error fault) {
      failed(fault);
    }
  }

  /** It is dropped if too many wait. */
  void submit(Errand errand) {
    if (waiting.get() >= MOST_WAITING) {
      return;
    }
    inOrder.execute(
        () -> {
          run(errand);
          waiting.decrementAndGet();
        });
    waiting.incrementAndGet();
  }
}
