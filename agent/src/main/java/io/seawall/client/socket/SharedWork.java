package io.seawall.client.socket;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.seawall.call.ThreadContext;
import io.seawall.instrument.hook.Action;
import io.seawall.jvm.HelperThreads;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import org.jspecify.annotations.Nullable;

/**
 * Runs work that may block on a thread of ours, once for all who want it at the same time. Nothing
 * queues, since work that hangs would then hold up work that does not.
 */
public final class SharedWork {
  private static final int IDLE_SECONDS = 10;

  private final Executor threads;
  private final Map<Object, Set<Share>> running = new HashMap<>();

  public SharedWork(String purpose, int mostThreads) {
    threads =
        new ThreadPoolExecutor(
            0,
            mostThreads,
            IDLE_SECONDS,
            SECONDS,
            new SynchronousQueue<>(),
            new HelperThreads(purpose));
  }

  /**
   * Starts the work, unless that of an equal key is running. Cancelling the result leaves the work
   * to the others. Returns null if there is no thread for it.
   */
  public synchronized @Nullable CompletableFuture<@Nullable Object> join(Object key, Action work) {
    Set<Share> shares = running.get(key);
    if (shares == null) {
      try {
        threads.execute(
            new Runnable() {
              @Override
              public void run() {
                runFor(key, work);
              }
            });
      } catch (RejectedExecutionException | OutOfMemoryError noThread) {
        return null;
      }
      shares = new HashSet<>();
      running.put(key, shares);
    }
    Share share = new Share(key);
    shares.add(share);
    return share;
  }

  private void runFor(Object key, Action work) {
    // The thread may have been made within a login, and is no part of it.
    ThreadContext.current().swapSockets(null);
    Object result = null;
    Throwable failure = null;
    try {
      result = work.proceed();
    } catch (Throwable thrown) {
      failure = thrown;
    }
    for (Share share : finish(key)) {
      if (failure == null) {
        share.complete(result);
      } else {
        share.completeExceptionally(failure);
      }
    }
  }

  private synchronized Set<Share> finish(Object key) {
    Set<Share> shares = running.remove(key);
    return shares != null ? shares : new HashSet<>();
  }

  private synchronized void withdraw(Share share) {
    Set<Share> shares = running.get(share.key);
    if (shares != null) {
      shares.remove(share);
    }
  }

  private final class Share extends CompletableFuture<@Nullable Object> {
    final Object key;

    Share(Object key) {
      this.key = key;
    }

    @Override
    public boolean cancel(boolean interrupt) {
      withdraw(this);
      return super.cancel(interrupt);
    }
  }
}
