package io.seawall.guard;

import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * The calls in flight. A call takes a slot with one compare-and-set, in a cache line that its
 * thread's id picks, and gives it back with a plain write. Only those who look go through them all.
 * Calls that find no room there take a random slot in ever larger tables.
 */
public final class Waiters {
  /** The slot of a call that is not listed, for lack of room or memory. */
  public static final int NO_SLOT = -1;

  private static final int FIRST_SIZE = 4096;
  private static final int TABLES = 5;
  private static final int INDEX_BITS = 24;
  private static final int SLOTS_IN_A_LINE = 16;
  private static final int TRIES = 4;

  /** A slot holds a {@link Waiter} or a {@link Weak}. */
  private final AtomicReferenceArray<@Nullable Object> first =
      new AtomicReferenceArray<>(FIRST_SIZE);

  private final AtomicReferenceArray<@Nullable AtomicReferenceArray<@Nullable Object>> tables =
      new AtomicReferenceArray<>(TABLES);

  Waiters() {
    tables.set(0, first);
  }

  /** For a waiter that is sure to be removed, as by a {@code finally}. Returns its slot. */
  public int add(Waiter waiter) {
    return place(waiter, 0);
  }

  /** For one that may be abandoned, as a body can be. It goes when it is collected. */
  public int addWeakly(Waiter waiter) {
    try {
      return place(new Weak(waiter), TRIES);
    } catch (OutOfMemoryError unlisted) {
      return NO_SLOT;
    }
  }

  /** At most once for each adding, since the slot may then be another call's. */
  public void remove(int slot) {
    if (slot != NO_SLOT) {
      AtomicReferenceArray<@Nullable Object> table =
          slot < FIRST_SIZE ? first : tables.get(slot >>> INDEX_BITS);
      if (table != null) {
        table.lazySet(slot & ((1 << INDEX_BITS) - 1), null);
      }
    }
  }

  /**
   * Those that wait now, the oldest first. It reads no stack. A thread that is in several calls, as
   * in a query within a named method, is listed once, with the innermost.
   */
  public List<Wait> at(long now) {
    List<Wait> youngestFirst = new ArrayList<>();
    for (Waiter waiter : entries()) {
      long since = waiter.waitingSince();
      if (since != Waiter.NOT_WAITING) {
        youngestFirst.add(new Wait(waiter, since, now, waiter.requester().blockedThread()));
      }
    }
    youngestFirst.sort(Comparator.comparingLong(wait -> now - wait.since));
    Set<Thread> listed = Collections.newSetFromMap(new IdentityHashMap<>());
    List<Wait> waits = new ArrayList<>();
    for (Wait wait : youngestFirst) {
      if (wait.thread == null || listed.add(wait.thread)) {
        waits.add(wait);
      } else if (wait.waiter.requester().isAsynchronous()) {
        waits.add(new Wait(wait.waiter, wait.since, now, null));
      }
    }
    Collections.reverse(waits);
    return waits;
  }

  /** All that have a slot, waiting or not. */
  public List<Waiter> entries() {
    List<Waiter> entries = new ArrayList<>();
    for (int level = 0; level < TABLES; level++) {
      AtomicReferenceArray<@Nullable Object> table = tables.get(level);
      for (int i = 0; table != null && i < table.length(); i++) {
        Waiter waiter = waiterIn(table.get(i));
        if (waiter != null) {
          entries.add(waiter);
        }
      }
    }
    return entries;
  }

  private int place(Object entry, int offset) {
    int home =
        (((int) Thread.currentThread().getId() * SLOTS_IN_A_LINE) & (FIRST_SIZE - 1)) + offset;
    for (int index = home; index < home + TRIES; index++) {
      if (take(first, index, entry)) {
        return index;
      }
    }
    try {
      return placeAnywhere(entry);
    } catch (OutOfMemoryError unlisted) {
      return NO_SLOT;
    }
  }

  private int placeAnywhere(Object entry) {
    for (int level = 1; level < TABLES; level++) {
      if (tables.get(level) == null) {
        tables.compareAndSet(level, null, new AtomicReferenceArray<>(FIRST_SIZE << (2 * level)));
      }
      AtomicReferenceArray<@Nullable Object> table = tables.get(level);
      for (int tries = 0; table != null && tries < 2 * TRIES; tries++) {
        int index = ThreadLocalRandom.current().nextInt(table.length());
        if (take(table, index, entry)) {
          return (level << INDEX_BITS) | index;
        }
      }
    }
    return NO_SLOT;
  }

  private static boolean take(
      AtomicReferenceArray<@Nullable Object> table, int index, Object entry) {
    Object seen = table.get(index);
    return waiterIn(seen) == null && table.compareAndSet(index, seen, entry);
  }

  private static @Nullable Waiter waiterIn(@Nullable Object entry) {
    return entry instanceof Weak ? ((Weak) entry).get() : (Waiter) entry;
  }

  private static final class Weak extends WeakReference<Waiter> {
    Weak(Waiter waiter) {
      super(waiter);
    }
  }
}
