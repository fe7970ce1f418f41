package io.seawall.guard;

import org.jspecify.annotations.Nullable;

/** An entry in {@link Waiters}. It is asked from other threads, and only when someone looks. */
public interface Waiter {
  long NOT_WAITING = Long.MIN_VALUE;

  /**
   * When the application began to wait, on the watchdog's clock and leaving out the times when it
   * did not wait. Or {@link #NOT_WAITING}, as between two reads of a body.
   */
  long waitingSince();

  Guard waitsUnder();

  /** Null while the application's own code runs, such as an interceptor. */
  @Nullable WaitPhase phase();

  Requester requester();
}
