package io.seawall.jvm;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Test;

class HelperPoolTest {
  private final List<Thread> threads = new CopyOnWriteArrayList<>();
  private final List<Throwable> uncaught = new CopyOnWriteArrayList<>();
  private final AtomicInteger refusals = new AtomicInteger();
  private volatile boolean atTheLimit;

  @Test
  void theThreadThatItKeepsRunsAllTasksInOrderAtTheLimitAndOutlivesTheirErrors() {
    HelperPool pool = pool(4, 4);
    pool.keepOne();
    assertThat(pool.tend()).isTrue();
    atTheLimit = true;
    List<Integer> ran = new CopyOnWriteArrayList<>();
    for (int i = 0; i < 5; i++) {
      int number = i;
      pool.execute(
          () -> {
            ran.add(number);
            throw new OutOfMemoryError();
          });
    }
    tendUntil(pool, () -> uncaught.size() == 5);
    assertThat(ran).containsExactly(0, 1, 2, 3, 4);
  }

  @Test
  void aTaskWaitsUntilAThreadCanBeStartedWhichIsNotTriedOften() {
    HelperPool pool = pool(4, 4);
    atTheLimit = true;
    AtomicInteger ran = new AtomicInteger();
    for (int i = 0; i < 100; i++) {
      pool.execute(ran::incrementAndGet);
    }
    assertThat(refusals).hasValueBetween(1, 10);
    atTheLimit = false;
    tendUntil(pool, () -> ran.get() == 100);
  }

  @Test
  void stuckThreadsAreMadeUpForToACapAndThenEnd() {
    HelperPool pool = pool(2, 5);
    CompletableFuture<?> release = new CompletableFuture<>();
    AtomicInteger begun = new AtomicInteger();
    for (int i = 0; i < 8; i++) {
      pool.execute(
          () -> {
            begun.incrementAndGet();
            release.join();
          });
    }
    assertThat(threads).hasSize(2);
    tendUntil(pool, () -> begun.get() == 5);
    assertThat(pool.tend()).isFalse();

    release.complete(null);
    tendUntil(pool, () -> threads.stream().noneMatch(Thread::isAlive));
    assertThat(begun).hasValue(8);
    assertThat(threads).hasSize(5);
  }

  @Test
  void aKeptThreadThatHasWorkedGivesWayToAFreshOne() {
    HelperPool pool = pool(1, 1);
    pool.keepOne();
    pool.tend();
    pool.execute(() -> {});
    tendUntil(pool, () -> !threads.get(0).isAlive());
    assertThat(threads).hasSize(2).last().matches(Thread::isAlive);
  }

  private HelperPool pool(int usual, int most) {
    return new HelperPool(this::newThread, usual, most, MILLISECONDS.toNanos(20));
  }

  private Thread newThread(Runnable task) {
    if (atTheLimit) {
      refusals.incrementAndGet();
      throw new OutOfMemoryError("unable to create native thread");
    }
    Thread thread = new Thread(task);
    thread.setDaemon(true);
    thread.setUncaughtExceptionHandler((failed, thrown) -> uncaught.add(thrown));
    threads.add(thread);
    return thread;
  }

  private static void tendUntil(HelperPool pool, BooleanSupplier condition) {
    long start = System.nanoTime();
    while (!condition.getAsBoolean()) {
      assertThat(System.nanoTime() - start).as("the wait").isLessThan(SECONDS.toNanos(30));
      pool.tend();
      LockSupport.parkNanos(MILLISECONDS.toNanos(5));
    }
  }
}
