package io.seawall.guard;

import io.seawall.policy.BreakerSettings;
import io.seawall.policy.BulkheadSettings;
import io.seawall.policy.Destination;
import io.seawall.policy.Durations;
import io.seawall.policy.Policy;
import io.seawall.policy.RetrySettings;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** One policy's breaker, bulkhead and retry budget for one destination. */
public final class Guard {
  public final Policy policy;
  public final Destination destination;
  public final Watchdog watchdog;

  final Environment environment;
  final @Nullable Breaker breaker;
  final @Nullable RetryBudget budget;
  private final @Nullable Bulkhead calls;
  private final @Nullable Bulkhead connects;

  public Guard(Policy policy, Destination destination, Environment environment) {
    this.policy = policy;
    this.destination = destination;
    this.environment = environment;
    watchdog = environment.watchdog;
    RetrySettings retry = policy.retry;
    budget = retry == null || retry.budget == null ? null : new RetryBudget(retry.budget);
    BulkheadSettings bulkhead = policy.bulkhead;
    calls = bulkhead == null ? null : new Bulkhead(bulkhead.maxConcurrent);
    connects = bulkhead == null ? null : new Bulkhead(bulkhead.maxConcurrent);
    BreakerSettings settings = policy.breaker;
    breaker = settings == null ? null : new Breaker(this, settings, watchdog.now());
  }

  /** Starts a call, and with it the total timeout. Its first attempt must then be admitted. */
  public Attempt begin(Role role) {
    return new Attempt(this, role, 1, watchdog.now());
  }

  /** Reports a timeout. */
  public Problem timedOut(Limit limit) {
    String key = limit.name().toLowerCase(Locale.ROOT);
    String length = Durations.format(limit.nanosIn(policy.timeout));
    return report(Problem.Reason.TIMEOUT, "the " + key + " limit of " + length + " ran out");
  }

  /** Whether forgetting this guard would lose a permit or a breaker's verdict. */
  public boolean isBusy() {
    return (breaker != null && breaker.state() != BreakerState.CLOSED)
        || (calls != null && calls.inUse() > 0)
        || (connects != null && connects.inUse() > 0);
  }

  Problem report(Problem.Reason reason, String detail) {
    Problem problem = new Problem(reason, this, detail);
    environment.listener.problem(this, problem);
    return problem;
  }

  @Nullable Bulkhead bulkheadFor(Role role) {
    return role == Role.UPKEEP ? null : role == Role.CONNECT ? connects : calls;
  }

  @Override
  public String toString() {
    return "policy '" + policy.name + "' for " + destination;
  }
}
