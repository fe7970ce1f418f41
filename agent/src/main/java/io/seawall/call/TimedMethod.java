package io.seawall.call;

import io.seawall.guard.Problem;
import io.seawall.guard.Watchdog;
import org.jspecify.annotations.Nullable;

/**
 * The named method that a thread is in, for a call that has no timeout of its own but knows a
 * gentler end than a closed socket. It is the thread's {@link ThreadContext#socketListener}.
 */
public interface TimedMethod {
  Watchdog watchdog();

  /**
   * A call begins.
   *
   * @param cancel runs on a timer's thread, at most once, and perhaps just after the call
   * @param isDelicate whether it is to be left alone unless it is stuck
   */
  void callBegins(Runnable cancel, boolean isDelicate);

  /** Returns the timeout for which the call was cancelled, if any. */
  @Nullable Problem callEnds();

  /** The timeout that forbids new work, since it may repeat what was cancelled. */
  @Nullable Problem objection();
}
