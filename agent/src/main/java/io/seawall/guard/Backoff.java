package io.seawall.guard;

import io.seawall.policy.RetrySettings;
import java.util.function.DoubleSupplier;

/** The pause before a retry. */
final class Backoff {
  private Backoff() {}

  static long nanosAfter(int attempt, RetrySettings retry, DoubleSupplier random) {
    double grown = retry.backoffNanos * Math.pow(retry.multiplier, attempt - 1);
    double capped = Math.min(grown, (double) retry.maxBackoffNanos);
    return (long) (retry.jitter ? capped * random.getAsDouble() : capped);
  }
}
