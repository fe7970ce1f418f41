package io.seawall.client.okhttp.adapter;

import io.seawall.client.WeakIdentityMap;
import io.seawall.client.http.HttpCall;
import io.seawall.jvm.HelperThreads;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;

/**
 * Keeps one thread of a dispatcher's executor busy while we hold calls that it would have been
 * running. Otherwise {@code awaitTermination} returns, or the JVM exits, before they are sent.
 */
final class ExecutorLease {
  private static final WeakIdentityMap<ExecutorService, ExecutorLease> LEASES =
      new WeakIdentityMap<>();

  private final Set<HttpCall<?>> held = new HashSet<>();
  private boolean hasThread;

  private ExecutorLease() {}

  static ExecutorLease on(ExecutorService executor) {
    return LEASES.getOrCreate(executor, ExecutorLease::new);
  }

  synchronized void add(HttpCall<?> call, ExecutorService executor) {
    held.add(call);
    if (hasThread) {
      return;
    }
    try {
      if (!borrowThread(executor)) {
        // That executor may terminate early, but the JVM at least stays.
        Thread own = new HelperThreads("held-calls").newThread(this::awaitHeldCalls);
        own.setDaemon(false);
        own.start();
      }
      hasThread = true;
    } catch (OutOfMemoryError atTheThreadLimit) {
      // The call matters more than the lease, which the next call asks for again.
    }
  }

  private boolean borrowThread(ExecutorService executor) {
    if (!hasThreadsToSpare(executor)) {
      return false;
    }
    try {
      executor.execute(this::awaitHeldCalls);
      return true;
    } catch (RejectedExecutionException shutDown) {
      return false;
    }
  }

  synchronized void remove(HttpCall<?> call) {
    if (held.remove(call) && held.isEmpty()) {
      notifyAll();
    }
  }

  /**
   * True of OkHttp's default executor. In a bounded pool we could take the thread that the calls
   * need.
   */
  private static boolean hasThreadsToSpare(ExecutorService executor) {
    if (executor.getClass().getName().equals("java.util.concurrent.ThreadPerTaskExecutor")) {
      return true;
    }
    return executor instanceof ThreadPoolExecutor
        && ((ThreadPoolExecutor) executor).getMaximumPoolSize() == Integer.MAX_VALUE
        && ((ThreadPoolExecutor) executor).getQueue() instanceof SynchronousQueue;
  }

  private void awaitHeldCalls() {
    leftAtShutdownNow().forEach(HttpCall::withdraw);
  }

  private synchronized List<HttpCall<?>> leftAtShutdownNow() {
    try {
      while (!held.isEmpty()) {
        wait();
      }
    } catch (InterruptedException shutdownNow) {
      Thread.currentThread().interrupt();
    }
    hasThread = false;
    return new ArrayList<>(held);
  }
}
