package io.seawall.client.redis.lettuce;

import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Holds a command that waits for its permit, and all that come after it. Applications rely on one
 * connection's commands running in order, as with an asynchronous SET and a GET.
 */
final class Outbox {
  private static final class Entry {
    final BooleanSupplier isDecided;
    final Runnable write;

    Entry(BooleanSupplier isDecided, Runnable write) {
      this.isDecided = isDecided;
      this.write = write;
    }
  }

  private final Queue<Entry> entries = new ArrayDeque<>(1);
  private volatile boolean empty = true;
  private boolean draining;

  boolean isEmpty() {
    return empty;
  }

  /** {@link #drain} must be called whenever an entry becomes decided. */
  void add(BooleanSupplier isDecided, Runnable write) {
    synchronized (this) {
      entries.add(new Entry(isDecided, write));
      empty = false;
    }
    drain();
  }

  /** Writes what is ready, unless another thread is at it. It holds no lock in Lettuce. */
  void drain() {
    for (Entry next = empty ? null : take(); next != null; next = take()) {
      try {
        next.write.run();
      } finally {
        written();
      }
    }
  }

  private synchronized @Nullable Entry take() {
    Entry first = entries.peek();
    if (draining || first == null || !first.isDecided.getAsBoolean()) {
      return null;
    }
    draining = true;
    return first;
  }

  private synchronized void written() {
    entries.remove();
    empty = entries.isEmpty();
    draining = false;
  }
}
