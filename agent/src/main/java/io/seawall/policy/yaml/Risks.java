package io.seawall.policy.yaml;

import io.seawall.policy.BreakerSettings;
import io.seawall.policy.InboundPolicy;
import io.seawall.policy.Mode;
import io.seawall.policy.Policy;
import io.seawall.policy.RetrySettings;
import io.seawall.policy.TimeoutSettings;
import java.util.HashMap;
import java.util.Map;
import org.yaml.snakeyaml.nodes.Node;

/** Warns of valid settings that are unlikely to do what their author wants. */
final class Risks {
  private static final int[] PERMANENT_STATUSES = {200, 400, 401, 403, 404};

  private final Findings findings;
  private final Map<String, Node> matches = new HashMap<>();

  Risks(Findings findings) {
    this.findings = findings;
  }

  /** Takes the policies in order. Messages hold no values, which may come from the environment. */
  void check(Setting merged, Policy policy, Node at) {
    checkHidden(merged.get("match"), at);
    checkClasses(merged.get("match"), at);
    if (policy.mode == Mode.OFF) {
      return;
    }
    TimeoutSettings timeout = policy.timeout;
    Node timeoutAt = merged.get("timeout").nodeOr(at);
    boolean noAttempt = timeout.attemptNanos == TimeoutSettings.NONE;
    if (noAttempt
        && timeout.totalNanos == TimeoutSettings.NONE
        && timeout.idleNanos == TimeoutSettings.NONE) {
      findings.warn(
          at,
          "this policy has no timeout, so a call can hang for ever",
          "set timeout, or timeout: {idle: 30s} for streams");
    } else if (noAttempt
        && timeout.totalNanos != TimeoutSettings.NONE
        && timeoutAt.equals(merged.get("timeout").get("attempt").node)) {
      findings.warn(
          timeoutAt,
          "timeout: none clears attempt alone, and the inherited total still applies",
          "write timeout: off to clear both");
    } else if (!noAttempt && timeout.totalNanos < timeout.attemptNanos) {
      findings.warn(
          timeoutAt,
          "total ends the call before attempt does, and one of them is inherited",
          "set both here");
    } else if (!noAttempt
        && policy.retry != null
        && timeout.totalNanos != TimeoutSettings.NONE
        && timeout.totalNanos / policy.retry.attempts < timeout.attemptNanos) {
      findings.warn(
          timeoutAt,
          "total leaves no room for every retry if each try times out",
          "raise total to attempt times attempts, or lower one of those");
    }
    if (policy.retry != null) {
      checkRetry(merged.get("retry"), policy.retry, at);
    }
    if (policy.breaker != null
        && policy.breaker.slowCallNanos != TimeoutSettings.NONE
        && policy.breaker.slowCallNanos >= timeout.attemptNanos) {
      findings.warn(
          merged.get("breaker").get("slow-call").nodeOr(at),
          "a call times out before it counts as slow",
          "set slow-call below attempt");
    }
    if (policy.breaker != null && policy.breaker.force != BreakerSettings.Force.NONE) {
      findings.warn(
          merged.get("breaker").get("force").nodeOr(at),
          "this breaker is forced, and ignores what the calls do",
          "remove force when the incident is over");
    }
    if (policy.fault != null) {
      findings.warn(
          merged.get("fault").nodeOr(at),
          "this policy injects faults into real calls",
          "remove fault when the rehearsal is over");
    }
  }

  void check(Setting merged, InboundPolicy inbound, Node at) {
    checkHidden(merged.get("match"), at);
    Policy limits = inbound.limits;
    if (limits.mode != Mode.OFF
        && limits.bulkhead == null
        && limits.rateLimit == null
        && inbound.deadlineNanos == TimeoutSettings.NONE
        && inbound.deadlineHeader == null) {
      findings.warn(
          at,
          "this inbound policy limits nothing",
          "set max-concurrent, rate-limit or deadline, or write mode: off to exempt its requests");
    }
  }

  private void checkHidden(Setting match, Node at) {
    String text = CanonicalText.flow(match);
    Node earlier = matches.getOrDefault("{}", matches.get(text));
    if (earlier == null) {
      matches.put(text, at);
    } else {
      findings.warn(
          at,
          "this policy is never used, since the one on line "
              + Findings.line(earlier)
              + " matches all its calls",
          "move it above that one");
    }
  }

  private void checkClasses(Setting match, Node at) {
    for (String pattern : match.list("class")) {
      if (Character.isLowerCase(pattern.charAt(pattern.lastIndexOf('.') + 1))
          && !pattern.endsWith("*")) {
        findings.warn(
            match.get("class").nodeOr(at),
            "this class looks like a package, and would match nothing in it",
            "end it with .**");
      }
    }
  }

  private void checkRetry(Setting written, RetrySettings retry, Node at) {
    if (retry.methods.contains("POST") || retry.methods.contains("PATCH")) {
      findings.warn(
          written.get("methods").nodeOr(at),
          "repeating POST or PATCH can duplicate a write",
          "use idempotency-header, unless these requests only read");
    }
    for (int status : PERMANENT_STATUSES) {
      if (retry.statuses.contains(status)) {
        findings.warn(
            written.get("statuses").nodeOr(at),
            "a retry rarely changes a 200, 400, 401, 403 or 404",
            "list only passing failures, such as 429 and 503");
      }
    }
    if (retry.backoffNanos > retry.maxBackoffNanos) {
      findings.warn(
          written.nodeOr(at), "max-backoff cuts even the first backoff short", "set both here");
    }
    if (retry.budget == null) {
      findings.warn(
          written.get("budget").nodeOr(at),
          "without a budget, retries multiply the load on a failing server",
          "write budget: on");
    }
  }
}
