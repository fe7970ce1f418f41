package io.seawall.guard;

import io.seawall.policy.settings.BulkheadSettings;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Counts the calls that wait on one destination, and queues those that wait for a permit. */
final class Bulkhead {
  /** A call in the queue. */
  interface Waiter {
    /** Offers it a permit. Returns false if it has given up. */
    boolean accept();
  }

  private final LongSupplier cpuNanos;
  private volatile int limit;
  private volatile @Nullable AutoLimit auto;
  private final AtomicInteger inUse = new AtomicInteger();
  private final Queue<Waiter> waiters = new ConcurrentLinkedQueue<>();

  Bulkhead(LongSupplier cpuNanos) {
    this.cpuNanos = cpuNanos;
  }

  /** Permits that are held count against the new limit. */
  void configure(int maxConcurrent, long timeoutNanos, long now) {
    AutoLimit finder = auto;
    if (maxConcurrent > 0) {
      limit = maxConcurrent;
      auto = null;
    } else if (finder == null) {
      boolean inbound = maxConcurrent == BulkheadSettings.AUTO_BY_LATENCY;
      auto = new AutoLimit(inbound, timeoutNanos, cpuNanos, now);
    } else {
      finder.setTimeout(timeoutNanos);
    }
    serveQueue();
  }

  boolean isAuto() {
    return auto != null;
  }

  /** Shows an automatic limit how a call went, while the call still holds its permit. */
  void sample(long start, long now, boolean failed) {
    AutoLimit finder = auto;
    if (finder != null) {
      finder.sample(start, now, failed, inUse.get());
      serveQueue();
    }
  }

  /** {@link AutoLimit#NO_LIMIT} if there is none now. */
  int limit() {
    AutoLimit finder = auto;
    return finder == null ? limit : finder.limit();
  }

  int inUse() {
    return inUse.get();
  }

  /** Does not overtake the queue. */
  boolean tryAcquire(RequestKind request, long now) {
    AutoLimit finder = auto;
    if (finder == null) {
      return waiters.isEmpty() && takeFreePermit();
    }
    boolean admitted = finder.admit(request, now, inUse, !waiters.isEmpty());
    serveQueue();
    return admitted;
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
      if (seen >= limit()) {
        return false;
      }
      if (inUse.compareAndSet(seen, seen + 1)) {
        return true;
      }
    }
  }
}
