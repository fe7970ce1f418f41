package io.seawall.guard;

import io.seawall.policy.destination.Destination;
import org.jspecify.annotations.Nullable;

/**
 * One waiting call, as it was seen at one moment. It refers to the call, so it is not to be kept.
 */
public final class Wait {
  public final Waiter waiter;
  public final Destination destination;
  public final @Nullable WaitPhase phase;
  public final long since;
  public final long waitedNanos;

  /** Null if it blocks none. */
  public final @Nullable Thread thread;

  Wait(Waiter waiter, long since, long now, @Nullable Thread thread) {
    this.waiter = waiter;
    this.since = since;
    this.thread = thread;
    destination = waiter.waitsUnder().destination;
    phase = waiter.phase();
    waitedNanos = Math.max(0, now - since);
  }

  public boolean goesOn() {
    return waiter.waitingSince() == since;
  }
}
