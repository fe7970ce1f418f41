package io.seawall.policy.yaml;

import io.seawall.policy.BreakerSettings;
import io.seawall.policy.BudgetSettings;
import io.seawall.policy.BulkheadSettings;
import io.seawall.policy.Match;
import io.seawall.policy.Mode;
import io.seawall.policy.Policy;
import io.seawall.policy.Protocol;
import io.seawall.policy.RetrySettings;
import io.seawall.policy.TimeoutSettings;
import java.util.HashSet;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Builds the model from settings that are merged and valid. */
final class Policies {
  private Policies() {}

  static Policy of(Setting policy, Mode ceiling) {
    Mode mode = mode(policy).cappedBy(ceiling);
    return new Policy(
        policy.text("name"),
        mode,
        match(policy.get("match")),
        timeout(policy.get("timeout")),
        retry(policy.get("retry")),
        breaker(policy.get("breaker")),
        bulkhead(policy.get("bulkhead")),
        CanonicalText.policy(policy, mode));
  }

  static Mode mode(Setting parent) {
    return Mode.valueOf(parent.text("mode").toUpperCase(Locale.ROOT));
  }

  private static Match match(Setting match) {
    Protocol protocol =
        match.list("protocol").size() == 1
            ? Protocol.valueOf(match.text("protocol").toUpperCase(Locale.ROOT))
            : null;
    return new Match(
        match.list("host"),
        match.list("class"),
        protocol,
        match.list("path"),
        match.list("method"),
        match.list("database"));
  }

  private static TimeoutSettings timeout(Setting timeout) {
    return timeout.on
        ? new TimeoutSettings(
            timeout.nanos("attempt"), timeout.nanos("total"), timeout.nanos("idle"))
        : new TimeoutSettings(TimeoutSettings.NONE, TimeoutSettings.NONE, TimeoutSettings.NONE);
  }

  private static @Nullable RetrySettings retry(Setting retry) {
    if (!retry.on) {
      return null;
    }
    Setting budget = retry.get("budget");
    return new RetrySettings(
        retry.count("attempts"),
        retry.nanos("backoff"),
        Quantities.number(retry.text("multiplier")),
        retry.nanos("max-backoff"),
        retry.text("jitter").equals("full"),
        retry.nanos("max-retry-after"),
        StatusRanges.statuses(retry.list("statuses")),
        new HashSet<>(retry.list("methods")),
        retry.has("idempotency-header") ? retry.text("idempotency-header") : null,
        Kind.isOn(retry.text("statements")),
        budget.on ? new BudgetSettings(budget.count("burst"), budget.fraction("refill")) : null);
  }

  private static @Nullable BreakerSettings breaker(Setting breaker) {
    if (!breaker.on) {
      return null;
    }
    return new BreakerSettings(
        breaker.fraction("failure-rate"),
        breaker.count("min-calls"),
        breaker.nanos("window"),
        breaker.count("consecutive-failures"),
        breaker.nanos("slow-call"),
        StatusRanges.statuses(breaker.list("statuses")),
        breaker.nanos("open"),
        breaker.count("probes"));
  }

  private static @Nullable BulkheadSettings bulkhead(Setting bulkhead) {
    return bulkhead.on
        ? new BulkheadSettings(bulkhead.count("max-concurrent"), bulkhead.nanos("max-wait"))
        : null;
  }
}
