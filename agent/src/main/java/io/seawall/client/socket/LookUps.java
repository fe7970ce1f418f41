package io.seawall.client.socket;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.seawall.guard.Problem;
import io.seawall.guard.WaitPhase;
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
  private static final long SLICE_NANOS = MILLISECONDS.toNanos(100);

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
      return await(answer, dialer.limitNanos());
    } catch (TimeoutException overdue) {
      answer.cancel(false);
      timeout = dialer.timedOut(WaitPhase.LOOK_UP);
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

  /**
   * Like a real look-up, it is deaf to interrupts. It waits in slices and counts none as longer
   * than it was meant to be, since a pause of the JVM holds up the look-up too.
   */
  static @Nullable Object await(CompletableFuture<?> answer, long limitNanos)
      throws ExecutionException, TimeoutException {
    long left = limitNanos;
    boolean interrupted = false;
    try {
      while (true) {
        long slice = Math.min(left, SLICE_NANOS);
        long start = System.nanoTime();
        try {
          return answer.get(slice, NANOSECONDS);
        } catch (TimeoutException stillWaiting) {
          left -= slice;
          if (left <= 0) {
            throw stillWaiting;
          }
        } catch (InterruptedException e) {
          interrupted = true;
          left -= Math.min(slice, System.nanoTime() - start);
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
