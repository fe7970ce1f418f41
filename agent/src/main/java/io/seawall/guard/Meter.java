package io.seawall.guard;

/**
 * Measures one policy's calls to one destination. Its methods run on the path of calls, from any
 * thread, so they must be quick and must not throw.
 */
public interface Meter {
  /** A call that succeeds after this long is taken to be long on purpose. */
  long LONG_NANOS = 5_000_000_000L;

  /**
   * A call begins, on the application's thread. Returns whether that took time, as a walk of the
   * stack does, which must not count as the call's.
   */
  boolean called(Role role, long now);

  /** The same for a call that can tell who made it, and that wants to hear if it is sampled. */
  default boolean called(Role role, long now, Requester requester) {
    return called(role, now);
  }

  /** This many calls of the role's kind are now in flight. */
  void waiting(Role role, int calls);

  /**
   * An attempt has ended. A stream, such as a WebSocket, is meant to last, so it is not timed. One
   * that has failed after a timeout is left out, since each of {@link Count#TIMEOUTS} is a failure.
   */
  void ended(Role role, Outcome outcome, long waitedNanos, boolean stream);

  /**
   * A body is still being read {@link #LONG_NANOS} after its attempt began. Called at most once for
   * an attempt.
   */
  void stillReading();

  /** Like {@link #stillReading}, for another thread that is still blocked on its answer. */
  default void stillWaiting(Thread waiter) {
    stillReading();
  }

  /** Counts what a guard did or, in observe mode, would have done. */
  void count(Count count);

  void breakerChanged(BreakerState state);
}
