package io.seawall.jvm.trace;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.seawall.jvm.log.Log;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Runs the tracing agent's code in order on another thread, where it may fail or hang. */
final class Errands {
  static final int MOST_WAITING = 1_000;
  private static final long PATIENCE_MILLIS = 200;

  interface Errand {
    void run() throws ReflectiveOperationException;
  }

  private final Executor inOrder;
  private final AtomicInteger waiting = new AtomicInteger();

  /** The last one that someone has waited for in vain. Until it is done, nobody else waits. */
  private volatile CountDownLatch overdue = new CountDownLatch(0);

  Errands(Executor inOrder) {
    this.inOrder = inOrder;
  }

  static void failed(Throwable fault) {
    Log.fault("traces may lack Seawall's events", fault);
  }

  /** Returns what opens when it is done, or null if it is dropped since too many wait. */
  @Nullable CountDownLatch submit(Errand errand) {
    if (waiting.get() >= MOST_WAITING) {
      return null;
    }
    CountDownLatch done = new CountDownLatch(1);
    inOrder.execute(
        () -> {
          try {
            errand.run();
          } catch (ReflectiveOperationException | RuntimeException fault) {
            failed(fault);
          } finally {
            waiting.decrementAndGet();
            done.countDown();
          }
        });
    waiting.incrementAndGet();
    return done;
  }

  void await(CountDownLatch done) {
    if (done.getCount() == 0 || overdue.getCount() > 0) {
      return;
    }
    try {
      if (!done.await(PATIENCE_MILLIS, MILLISECONDS)) {
        overdue = done;
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } catch (Error mayNotBlock) {
      // No memory to wait with, or BlockHound on an event loop. The event most often arrives
      // anyway.
    }
  }
}
