package io.seawall.it.support;

import java.io.IOException;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;

/** Polls for what another process brings about. */
public final class Eventually {
  private static final long PATIENCE_MILLIS = 10_000;
  private static final long LONG_PATIENCE_MILLIS = 60_000;
  private static final long INTERVAL_MILLIS = 25;
  private static final long SLOW_INTERVAL_MILLIS = 100;

  private Eventually() {}

  /** Whether the condition came to hold in this time. */
  public static boolean within(long millis, Callable<Boolean> condition) {
    return poll(millis, INTERVAL_MILLIS, condition);
  }

  /** Fails unless the condition comes to hold soon. */
  public static void holds(String what, Callable<Boolean> condition) {
    if (!within(PATIENCE_MILLIS, condition)) {
      throw notWithin(PATIENCE_MILLIS, what, null);
    }
  }

  /** Returns the first value that is accepted, and fails unless one comes soon. */
  public static <T> T gets(String what, Callable<T> source, Predicate<T> accepted) {
    AtomicReference<T> last = new AtomicReference<>();
    holds(
        what,
        () -> {
          last.set(source.call());
          return accepted.test(last.get());
        });
    return last.get();
  }

  /**
   * For what takes seconds, such as a server's start or a periodic report. An {@link IOException}
   * means "not yet", since the port or the file may not exist so far.
   */
  public static void patiently(String what, Callable<Boolean> condition) {
    AtomicReference<IOException> lastFailure = new AtomicReference<>();
    Callable<Boolean> tolerant =
        () -> {
          try {
            return condition.call();
          } catch (IOException notYet) {
            lastFailure.set(notYet);
            return false;
          }
        };
    if (!poll(LONG_PATIENCE_MILLIS, SLOW_INTERVAL_MILLIS, tolerant)) {
      throw notWithin(LONG_PATIENCE_MILLIS, what, lastFailure.get());
    }
  }

  private static boolean poll(long millis, long intervalMillis, Callable<Boolean> condition) {
    long deadline = System.nanoTime() + millis * 1_000_000;
    try {
      while (!condition.call()) {
        if (System.nanoTime() - deadline > 0) {
          return false;
        }
        Thread.sleep(intervalMillis);
      }
      return true;
    } catch (RuntimeException e) {
      throw e;
    } catch (Exception e) {
      if (e instanceof InterruptedException) {
        Thread.currentThread().interrupt();
      }
      throw new AssertionError("The wait for a condition failed", e);
    }
  }

  private static AssertionError notWithin(long millis, String what, Throwable cause) {
    return new AssertionError("Not within " + millis / 1000 + " s: " + what, cause);
  }
}
