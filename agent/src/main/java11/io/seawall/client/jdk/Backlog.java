package io.seawall.client.jdk;

import io.seawall.client.Causes;
import io.seawall.jvm.JdkInternals;
import java.util.concurrent.Executor;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ThreadPoolExecutor;
import org.jspecify.annotations.Nullable;

/** Tells when the client itself is too busy for a request, which says nothing of the server. */
final class Backlog {
  private static final String WRAPPER = "java.util.concurrent.Executors$DelegatedExecutorService";

  private Backlog() {}

  /** Every step of an exchange goes through the executor, so a response may be waiting in it. */
  static boolean isIn(@Nullable Executor clients) {
    Executor executor = unwrapped(clients);
    if (executor instanceof ForkJoinPool) {
      return ((ForkJoinPool) executor).hasQueuedSubmissions();
    }
    if (executor instanceof ThreadPoolExecutor) {
      ThreadPoolExecutor pool = (ThreadPoolExecutor) executor;
      return !pool.getQueue().isEmpty() && pool.getActiveCount() >= pool.getPoolSize();
    }
    return false;
  }

  /** The client has no queue for HTTP/2 streams, and fails a request that finds none free. */
  static boolean hasRefused(Throwable failure) {
    return Causes.aroseIn(failure, "reserveStream");
  }

  /** {@code newSingleThreadExecutor} hides its pool. */
  private static @Nullable Executor unwrapped(@Nullable Executor executor) {
    try {
      Class<?> wrapper = JdkInternals.bootClass(WRAPPER);
      return wrapper.isInstance(executor)
          ? (Executor) JdkInternals.field(wrapper, "e").get(executor)
          : executor;
    } catch (ReflectiveOperationException anotherJdk) {
      return executor;
    }
  }
}
