package io.seawall.client.socket;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.seawall.guard.Problem;
import io.seawall.guard.TimeoutKind;
import io.seawall.instrument.hook.Action;
import java.net.UnknownHostException;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Nothing can end a name look-up, so one that misses the JVM's cache runs on a thread of ours,
 * while its callers wait in a way that a timeout can end. Its late answer still fills the cache.
 */
final class LookUps {
  private final SharedWork work;

  LookUps(int mostThreads) {
    work = new SharedWork("look-up", mostThreads);
  }

  /**
   * Returns null if the caller must do it itself, as it would with no agent.
   *
   * @param name the JDK's one object for a name that is being looked up
   * @throws ExecutionException if the resolver throws anything else
   */
  @Nullable Object run(Object name, Action lookUp, Dialer dialer)
      throws UnknownHostException, ExecutionException {
    // Clients ask again at once, and each wait would add to the last.
    Problem timeout = dialer.timeOutAgain(name);
    if (timeout != null) {
      throw new UnknownHostException(timeout.message());
    }
    CompletableFuture<?> answer = dialer.isTimed() ? work.join(name, lookUp) : null;
    if (answer == null) {
      return null;
    }
    dialer.await(answer);
    try {
      return await(answer, dialer);
    } catch (TimeoutException overdue) {
      answer.cancel(false);
      timeout = dialer.guard.timedOut(TimeoutKind.CONNECT);
      dialer.waitedInVain(name, timeout);
      throw new UnknownHostException(timeout.message());
    } catch (CancellationException stopped) {
      throw new UnknownHostException("seawall: the call has ended during a name look-up");
    } catch (ExecutionException failed) {
      if (failed.getCause() instanceof UnknownHostException) {
        throw copyOf(failed.getCause());
      }
      throw failed;
    } finally {
      dialer.ended(answer, timeout);
    }
  }

  /** Like a real look-up, it is deaf to interrupts. */
  private static @Nullable Object await(CompletableFuture<?> answer, Dialer dialer)
      throws ExecutionException, TimeoutException {
    long start = dialer.guard.watchdog.now();
    boolean interrupted = false;
    try {
      while (true) {
        try {
          long spent = dialer.guard.watchdog.now() - start;
          return answer.get(dialer.limitNanos() - spent, NANOSECONDS);
        } catch (InterruptedException e) {
          interrupted = true;
        }
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /** Each caller gets its own, with its own trace, since clients add suppressed exceptions. */
  private static UnknownHostException copyOf(Throwable shared) {
    UnknownHostException own = new UnknownHostException(shared.getMessage());
    if (shared.getCause() != null) {
      own.initCause(shared.getCause());
    }
    return own;
  }
}
