package io.seawall.guard;

import io.seawall.policy.settings.BudgetSettings;
import java.util.concurrent.atomic.AtomicLong;

/** A token bucket that successes fill and retries drain, so retries stop when they stop helping. */
final class RetryBudget {
  /** Whole numbers, so that ten refills of 10% are exactly one token. */
  private static final long TOKEN = 1_000_000;

  private final long capacity;
  private final long refill;
  private final AtomicLong balance;

  RetryBudget(BudgetSettings settings) {
    capacity = settings.burst * TOKEN;
    refill = Math.round(settings.refill * TOKEN);
    balance = new AtomicLong(capacity);
  }

  boolean tryTake() {
    while (true) {
      long seen = balance.get();
      if (seen < TOKEN) {
        return false;
      }
      if (balance.compareAndSet(seen, seen - TOKEN)) {
        return true;
      }
    }
  }

  void giveBack() {
    add(TOKEN);
  }

  void refill() {
    add(refill);
  }

  private void add(long amount) {
    long seen;
    do {
      seen = balance.get();
    } while (seen < capacity && !balance.compareAndSet(seen, Math.min(capacity, seen + amount)));
  }
}
