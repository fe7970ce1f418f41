package io.seawall.guard;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;

/** Counts the calls that wait on one destination, and queues those that wait for a permit. */
final class Bulkhead {
  /** A call in the queue. */
  interface Waiter {
    /** Offers it a permit. Returns false if it has given up. */
    boolean accept();
  }

  private final int limit;
  private final AtomicInteger inUse = new AtomicInteger();
  private final Queue<Waiter> waiters = new ConcurrentLinkedQueue<>();

  Bulkhead(int limit) {
    this.limit = limit;
  }

  int limit() {
    return limit;
  }

  int inUse() {
    return inUse.get();
  }

  /** Does not overtake the queue. */
  boolean tryAcquire() {
    return waiters.isEmpty() && takeFreePermit();
  }

  void acquireRegardless() {
    inUse.incrementAndGet();
  }

  void release() {
    inUse.decrementAndGet();
    serveQueue();
  }

  void enqueue(Waiter waiter) {
    waiters.add(waiter);
    serveQueue();
  }

  void dequeue(Waiter waiter) {
    waiters.remove(waiter);
  }

  private void serveQueue() {
    while (!waiters.isEmpty() && takeFreePermit()) {
      Waiter waiter = waiters.poll();
      if (waiter == null || !waiter.accept()) {
        inUse.decrementAndGet();
      }
    }
  }

  private boolean takeFreePermit() {
    while (true) {
      int seen = inUse.get();
      if (seen >= limit) {
        return false;
      }
      if (inUse.compareAndSet(seen, seen + 1)) {
        return true;
      }
    }
  }
}
