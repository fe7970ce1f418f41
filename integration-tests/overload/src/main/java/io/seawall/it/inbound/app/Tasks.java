package io.seawall.it.inbound.app;

import static java.util.concurrent.CompletableFuture.supplyAsync;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.PriorityBlockingQueue;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.Supplier;

/** The ways in which an application hands work to another thread. */
final class Tasks {
  private static final ExecutorService POOL = Executors.newFixedThreadPool(1);
  private static final ExecutorService BY_PRIORITY =
      new ThreadPoolExecutor(0, 1, 1, SECONDS, new PriorityBlockingQueue<>());
  private static final ScheduledExecutorService TIMER = Executors.newScheduledThreadPool(1);
  private static final ForkJoinPool FORK_JOIN = new ForkJoinPool(1);

  /** One that the agent knows nothing of. */
  private static final Executor OWN_THREADS = task -> Elsewhere.start(task::run);

  private Tasks() {}

  /** Its queue casts it, so a wrapper would fail. */
  private abstract static class Ranked implements Runnable, Comparable<Ranked> {
    @Override
    public int compareTo(Ranked other) {
      return 0;
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The task reports its own result.
  static CompletableFuture<String> start(String way, Supplier<String> work) {
    CompletableFuture<String> result = new CompletableFuture<>();
    Runnable task = () -> result.complete(work.get());
    switch (way) {
      case "execute":
        POOL.execute(task);
        break;
      case "new-pool":
        ExecutorService once = Executors.newCachedThreadPool();
        once.execute(task);
        once.shutdown();
        break;
      case "priority":
        BY_PRIORITY.execute(
            new Ranked() {
              @Override
              public void run() {
                task.run();
              }
            });
        break;
      case "submit":
        POOL.submit(task);
        break;
      case "schedule":
        TIMER.schedule(task, 1, MILLISECONDS);
        break;
      case "periodic":
        // An exception ends the repeats.
        TIMER.scheduleAtFixedRate(
            () -> {
              task.run();
              throw new IllegalStateException();
            },
            1,
            1,
            MILLISECONDS);
        break;
      case "fork-join":
        FORK_JOIN.execute(task);
        break;
      case "nested":
        POOL.execute(() -> FORK_JOIN.execute(task));
        break;
      case "supply":
        return supplyAsync(work);
      case "supply-elsewhere":
        return supplyAsync(work, OWN_THREADS);
      case "stage":
        CompletableFuture<String> stage = result.thenApply(first -> work.get());
        OWN_THREADS.execute(() -> result.complete(""));
        // Behind a further future, since a thread that waits for a stage may run it.
        CompletableFuture<String> copy = new CompletableFuture<>();
        stage.thenAccept(copy::complete);
        return copy;
      case "async-stage":
        CompletableFuture<String> later = result.thenApplyAsync(first -> work.get(), POOL);
        OWN_THREADS.execute(() -> result.complete(""));
        return later;
      case "virtual":
        virtualThreads().execute(task);
        break;
      case "thread":
        OWN_THREADS.execute(task);
        break;
      default:
        throw new IllegalArgumentException(way);
    }
    return result;
  }

  private static Executor virtualThreads() {
    try {
      return (Executor) Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }
}
