package io.seawall.client.redis.lettuce;

import io.seawall.client.redis.Verb;
import io.seawall.guard.Deadline;
import io.seawall.guard.Guard;
import io.seawall.guard.Role;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One connection's pipelines, transactions and blocking commands, none of which may be rejected.
 * Only the oldest that awaits its reply is timed, since a long pipeline is no hang. If that times
 * out, all behind it fail too, so that none is left out from the middle.
 */
final class Batch {
  /** From MULTI up to the EXEC or DISCARD that has yet to come. */
  private List<Tracked<?, ?, ?>> queued = new ArrayList<>(0);

  private final List<Tracked<?, ?, ?>> unflushed = new ArrayList<>(0);
  private final Deque<Tracked<?, ?, ?>> awaited = new ArrayDeque<>(1);
  private @Nullable Tracked<?, ?, ?> timed;
  private boolean inTransaction;
  private boolean watching;
  private boolean watchLost;
  private boolean brokenOff;

  /**
   * Follows the connection's transaction. Returns false for an EXEC that must not be sent, since
   * its WATCH or its MULTI has been lost.
   */
  synchronized boolean note(Verb verb) {
    boolean voided = verb == Verb.EXEC && (watchLost || brokenOff);
    if (verb == Verb.WATCH || verb == Verb.UNWATCH || verb.endsTransaction()) {
      watching = verb == Verb.WATCH;
      watchLost = false;
    }
    inTransaction = verb == Verb.MULTI || (inTransaction && !verb.endsTransaction());
    brokenOff &= inTransaction && verb != Verb.MULTI;
    return !voided;
  }

  /** Its clock waits for the end of the transaction. Returns false if it must not be sent. */
  synchronized boolean queue(Tracked<?, ?, ?> command) {
    command.isInBatch = true;
    queued.add(command);
    return !brokenOff;
  }

  /** Its clock waits for {@link #flushed}. */
  synchronized void add(Tracked<?, ?, ?> command) {
    command.isInBatch = true;
    if (command.verb.endsTransaction()) {
      command.transaction = queued;
      unflushed.addAll(queued);
      queued = new ArrayList<>(0);
    }
    unflushed.add(command);
  }

  void flushed(@Nullable Deadline deadline) {
    synchronized (this) {
      awaited.addAll(unflushed);
      unflushed.clear();
    }
    advance(deadline);
  }

  void advance() {
    advance(null);
  }

  /** Claims the enforced commands that have been flushed, other than those that block. */
  synchronized List<Tracked<?, ?, ?>> claimAll() {
    List<Tracked<?, ?, ?>> claimed = new ArrayList<>();
    for (Tracked<?, ?, ?> command : awaited) {
      if (command.isEnforced() && !command.blocks() && command.claim()) {
        claimed.add(command);
      }
    }
    return claimed;
  }

  /**
   * The connection is about to be closed. Claims all that could otherwise be split between it and
   * the next, where the rest of a transaction would run by itself.
   */
  synchronized List<Tracked<?, ?, ?>> breakOff() {
    List<Tracked<?, ?, ?>> claimed = claimAll();
    loseWatch();
    brokenOff = inTransaction;
    for (Tracked<?, ?, ?> command : queued) {
      if (command.claim()) {
        claimed.add(command);
      }
    }
    return claimed;
  }

  synchronized void multiFailed() {
    inTransaction = false;
    brokenOff = false;
  }

  /** Returns false if the transaction that relies on the WATCH has already been written. */
  synchronized boolean loseWatch() {
    watchLost |= watching;
    return watching;
  }

  /** Whether the application is in the middle of writing a transaction or a pipeline. */
  synchronized boolean isOpen() {
    return inTransaction || !unflushed.isEmpty();
  }

  private void advance(@Nullable Deadline deadline) {
    Tracked<?, ?, ?> next = nextToTime();
    Guard guard = next == null ? null : next.guard;
    if (next != null && guard != null) {
      // A deadline that has passed would reject it.
      boolean binds = guard.nanosUntil(deadline) > 0;
      new CommandCall(guard, next).begin(Role.CONTINUATION, binds ? deadline : null);
    }
  }

  @SuppressWarnings("ReferenceEquality")
  private synchronized @Nullable Tracked<?, ?, ?> nextToTime() {
    Tracked<?, ?, ?> first = awaited.peek();
    while (first != null && !first.isLive() && !first.blocks()) {
      awaited.remove();
      first = awaited.peek();
    }
    boolean isNew = first != timed;
    timed = first;
    return isNew && first != null && !first.blocks() ? first : null;
  }
}
