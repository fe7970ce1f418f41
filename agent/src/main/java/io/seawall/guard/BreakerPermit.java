package io.seawall.guard;

/**
 * A breaker's permission for one attempt. It belongs to the breaker's phase at that moment, so a
 * call that began before an outage and fails after it cannot open the breaker again.
 */
interface BreakerPermit {
  /** For a guard with no breaker, and for a call that passes an open one. */
  BreakerPermit UNCOUNTED =
      new BreakerPermit() {
        @Override
        public void record(Outcome outcome, long start, long now) {}
      };

  /** Called once. */
  void record(Outcome outcome, long start, long now);

  /**
   * In the place of {@link #record}: the caller's deadline ended the attempt early, so it only
   * shows that the destination did not answer within this time.
   */
  default void recordCutShort(long start, long now) {
    record(Outcome.IGNORED, start, now);
  }

  /** Records a success if that needs the time only roughly. Returns whether it did. */
  default boolean recordQuietSuccess(long roughlyNow) {
    return false;
  }

  /** In the place of {@link #record}: a login or a borrow succeeded, which proves little. */
  default void recordConnected() {}

  /**
   * Good headers have come, and the application may never read the body. Returns the permit that is
   * to hear the outcome, if there ever is one.
   */
  default BreakerPermit answered(long now) {
    return this;
  }

  /** The application starts or stops waiting for the response. */
  default void waiting(boolean waits) {}

  /** The application may never ask for the response. If it does, the outcome still counts. */
  default void neglected() {}
}
