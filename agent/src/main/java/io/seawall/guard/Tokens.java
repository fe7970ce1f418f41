package io.seawall.guard;

import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;

/** This JVM's stock of a fleet's rate limit. Calls only take from it, and the fleet fills it. */
public final class Tokens extends Gate {
  private final AtomicLong taken = new AtomicLong();
  private final LongAdder missed = new LongAdder();
  private volatile long supplied;
  private volatile int longestQueue;

  /** Since it was made, like the next two. */
  public long taken() {
    return taken.get();
  }

  /** The calls that got no token, at once or after a wait. */
  public long missed() {
    return missed.sum();
  }

  public long supplied() {
    return supplied;
  }

  /** Lets calls pass until {@link #taken} reaches {@code total}. */
  public void supplyUpTo(long total) {
    supplied = total;
    serveQueue();
  }

  /** Further calls are rejected at once, since no token would reach them in time. */
  public void limitQueue(int calls) {
    longestQueue = calls;
  }

  boolean isEmpty() {
    return taken.get() >= supplied;
  }

  boolean hasRoomInQueue() {
    return queued() < longestQueue;
  }

  void noteMiss() {
    missed.increment();
  }

  @Override
  boolean take() {
    while (true) {
      long seen = taken.get();
      if (seen >= supplied) {
        return false;
      }
      if (taken.compareAndSet(seen, seen + 1)) {
        return true;
      }
    }
  }

  @Override
  void putBack() {
    taken.decrementAndGet();
  }
}
