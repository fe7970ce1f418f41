package io.seawall.guard;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;

/** Hands out permits or tokens, and queues the calls that wait for one. */
abstract class Gate {
  /** A call in the queue. */
  interface Waiter {
    /** Offers it what it waits for. Returns false if it has given up. */
    boolean accept();
  }

  private final Queue<Waiter> waiters = new ConcurrentLinkedQueue<>();
  private final AtomicInteger queued = new AtomicInteger();

  Gate() {}

  abstract boolean take();

  abstract void putBack();

  public final int queued() {
    return queued.get();
  }

  /** Does not overtake the queue. */
  final boolean takeInTurn() {
    return !hasQueue() && take();
  }

  final boolean hasQueue() {
    // The count is the cheaper to read. A waiter that it misses has yet to serve the queue itself.
    return queued.get() != 0 && !waiters.isEmpty();
  }

  final void enqueue(Waiter waiter) {
    waiters.add(waiter);
    queued.incrementAndGet();
    serveQueue();
  }

  final void dequeue(Waiter waiter) {
    if (waiters.remove(waiter)) {
      queued.decrementAndGet();
    }
  }

  final void serveQueue() {
    while (hasQueue() && take()) {
      Waiter waiter = waiters.poll();
      if (waiter != null) {
        queued.decrementAndGet();
      }
      if (waiter == null || !waiter.accept()) {
        putBack();
      }
    }
  }
}
