package io.seawall.inbound;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.seawall.guard.Problem;
import io.seawall.guard.Watchdog;
import io.seawall.policy.InboundPolicy;

/** The answer to a request that is shed. */
public final class Rejection implements Verdict {
  public final int status;
  public final String retryAfterSeconds;
  final Watchdog watchdog;

  Rejection(Problem problem, InboundPolicy policy, Watchdog watchdog) {
    status = problem.reason == Problem.Reason.RATE_LIMIT ? 429 : 503;
    retryAfterSeconds = Long.toString((NANOSECONDS.toMillis(policy.retryAfterNanos) + 999) / 1000);
    this.watchdog = watchdog;
  }
}
