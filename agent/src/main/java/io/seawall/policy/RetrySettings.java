package io.seawall.policy;

import java.util.Collections;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The {@code retry} section. */
public final class RetrySettings {

  /** The first try included. */
  public final int attempts;

  public final long backoffNanos;
  public final double multiplier;
  public final long maxBackoffNanos;
  public final boolean jitter;
  public final long maxRetryAfterNanos;
  public final Statuses statuses;

  /** In upper case. */
  public final Set<String> methods;

  public final @Nullable String idempotencyHeader;
  public final boolean statements;
  public final @Nullable BudgetSettings budget;

  public RetrySettings(
      int attempts,
      long backoffNanos,
      double multiplier,
      long maxBackoffNanos,
      boolean jitter,
      long maxRetryAfterNanos,
      Statuses statuses,
      Set<String> methods,
      @Nullable String idempotencyHeader,
      boolean statements,
      @Nullable BudgetSettings budget) {
    this.attempts = attempts;
    this.backoffNanos = backoffNanos;
    this.multiplier = multiplier;
    this.maxBackoffNanos = maxBackoffNanos;
    this.jitter = jitter;
    this.maxRetryAfterNanos = maxRetryAfterNanos;
    this.statuses = statuses;
    this.methods = Collections.unmodifiableSet(new HashSet<>(methods));
    this.idempotencyHeader = idempotencyHeader;
    this.statements = statements;
    this.budget = budget;
  }
}
