package io.seawall.policy.settings;

import java.util.Collections;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The {@code retry} section. */
public final class RetrySettings {
  /** The first attempt included. */
  public final int attempts;

  public final long backoffNanos;
  private final double multiplier;
  public final long maxBackoffNanos;
  public final boolean jitter;
  public final long maxRetryAfterNanos;
  public final Statuses statuses;

  /** In upper case. */
  public final Set<String> methods;

  public final @Nullable String idempotencyHeader;
  public final boolean statements;
  public final @Nullable BudgetSettings budget;

  public RetrySettings(Section retry) {
    attempts = retry.count("attempts");
    backoffNanos = retry.nanos("backoff");
    multiplier = retry.number("multiplier");
    maxBackoffNanos = retry.nanos("max-backoff");
    jitter = retry.text("jitter").equals("full");
    maxRetryAfterNanos = retry.nanos("max-retry-after");
    statuses = retry.statuses("statuses");
    methods = Collections.unmodifiableSet(new HashSet<>(retry.list("methods")));
    idempotencyHeader = retry.textOrNull("idempotency-header");
    statements = retry.isOn("statements");
    budget = retry.isOn("budget") ? new BudgetSettings(retry.get("budget")) : null;
  }

  /** The pause after this many attempts, before jitter shortens it. */
  public double longestPauseNanos(int made) {
    return Math.min(backoffNanos * Math.pow(multiplier, made - 1), (double) maxBackoffNanos);
  }
}
