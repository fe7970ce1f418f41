package io.seawall.guard;

import io.seawall.policy.settings.BulkheadSettings;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Counts the calls that wait on one destination, and queues those that wait for a permit. */
public final class Bulkhead extends Gate {
  private final LongSupplier cpuNanos;
  private volatile int limit;
  private volatile @Nullable AutoLimit auto;
  private final AtomicInteger inUse = new AtomicInteger();

  /** Races may lose a step of it, which the next reading makes up for. */
  private volatile int demand;

  Bulkhead(LongSupplier cpuNanos) {
    this.cpuNanos = cpuNanos;
  }

  /** One whose limit is a share of the fleet's. */
  public Bulkhead() {
    this(() -> 0);
  }

  /** Permits that are held count against it, and it may be 0. */
  public void setShare(int permits) {
    limit = permits;
    serveQueue();
  }

  /** The most permits that were wanted at once since it was last asked, by rejected calls too. */
  public int takeDemand() {
    int most = Math.max(demand, inUse.get() + queued());
    demand = inUse.get();
    return most;
  }

  void noteRejection() {
    demand = (int) Math.min(Integer.MAX_VALUE, Math.max(demand, inUse.get()) + 1L);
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
  public int limit() {
    AutoLimit finder = auto;
    return finder == null ? limit : finder.limit();
  }

  public int inUse() {
    return inUse.get();
  }

  /** Does not overtake the queue. */
  boolean tryAcquire(RequestKind request, long now) {
    AutoLimit finder = auto;
    if (finder == null) {
      return takeInTurn();
    }
    boolean admitted = finder.admit(request, now, inUse, hasQueue());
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

  @Override
  void putBack() {
    inUse.decrementAndGet();
  }

  @Override
  boolean take() {
    while (true) {
      int seen = inUse.get();
      if (seen >= limit()) {
        return false;
      }
      if (inUse.compareAndSet(seen, seen + 1)) {
        if (seen >= demand) {
          demand = seen + 1;
        }
        return true;
      }
    }
  }
}
