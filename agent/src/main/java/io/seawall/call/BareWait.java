package io.seawall.call;

import static java.util.Objects.requireNonNull;

import io.seawall.guard.Guard;
import io.seawall.guard.Requester;
import io.seawall.guard.WaitPhase;
import io.seawall.guard.Waiter;
import io.seawall.guard.Waiters;
import java.lang.ref.WeakReference;
import java.util.concurrent.atomic.AtomicLongFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * Lists a thread's wait that is no attempt, such as that for a row. Most of these are over at once,
 * so it reads no clock, and a thread keeps its slot from one to the next.
 */
public final class BareWait implements Waiter, Requester {
  private static final AtomicLongFieldUpdater<BareWait> SINCE =
      AtomicLongFieldUpdater.newUpdater(BareWait.class, "since");

  /** A pooled connection keeps its last caller's context, and a thread keeps a class loader. */
  private final WeakReference<Thread> thread = new WeakReference<>(Thread.currentThread());

  /** There may be millions of virtual threads, each for a moment. */
  private final boolean keepsSlot = !ThreadContext.isOnAVirtualThread();

  private volatile long since = NOT_WAITING;

  // Published by the write of since.
  private @Nullable Guard guard;
  private @Nullable WaitPhase phase;

  private @Nullable Waiters listedIn;
  private int slot = Waiters.NO_SLOT;

  BareWait() {}

  /** To be followed by {@link #end} in a {@code finally}. */
  public void begin(Guard under, WaitPhase waitsFor) {
    // Storing a reference costs a write barrier, and these are most often there already.
    if (guard != under || phase != waitsFor) {
      guard = under;
      phase = waitsFor;
    }
    if (listedIn != under.waiters) {
      listedIn = under.waiters;
      slot = keepsSlot ? under.waiters.addWeakly(this) : under.waiters.add(this);
    }
    SINCE.lazySet(this, under.watchdog.noEarlierThanNow());
  }

  public void end() {
    SINCE.lazySet(this, NOT_WAITING);
    if (!keepsSlot && listedIn != null) {
      listedIn.remove(slot);
      listedIn = null;
    }
  }

  @Override
  public long waitingSince() {
    return since;
  }

  @Override
  public Guard waitsUnder() {
    return requireNonNull(guard);
  }

  @Override
  public @Nullable WaitPhase phase() {
    return phase;
  }

  @Override
  public Requester requester() {
    return this;
  }

  @Override
  public @Nullable Thread blockedThread() {
    return thread.get();
  }
}
