package io.seawall.guard;

/**
 * Measures one policy's calls to one destination. Its methods run on the path of calls, from any
 * thread, so they must be quick and must not throw.
 */
public interface Meter {
  /** A call that succeeds after this long is taken to be long on purpose. */
  long LONG_NANOS = 5_000_000_000L;

  /** A call begins, on the application's thread. */
  void called(Role role);

  /** This many calls of the role's kind now wait on the destination. */
  void waiting(Role role, int calls);

  /** A try has ended. A stream is one that is meant to go on, so its time says nothing. */
  void ended(Role role, Outcome outcome, long waitedNanos, boolean stream);

  /** A body is still being read long after its try began, and may never end. Once for a try. */
  void stillReading();

  /** Counts what a guard did or, in observe mode, would have done. */
  void count(Count count);

  void breakerChanged(BreakerState state);
}
