package io.seawall.policy.yaml;

import io.seawall.policy.InboundPolicy;
import io.seawall.policy.Mode;
import io.seawall.policy.Policy;
import io.seawall.policy.destination.Protocol;
import io.seawall.policy.match.Match;
import io.seawall.policy.settings.BreakerSettings;
import io.seawall.policy.settings.RetrySettings;
import io.seawall.policy.settings.TimeoutSettings;
import org.yaml.snakeyaml.nodes.Node;

/** Warns of valid settings that are unlikely to do what their author wants. */
final class Risks {
  private final Findings findings;
  private final HiddenPolicies hidden = new HiddenPolicies();

  Risks(Findings findings) {
    this.findings = findings;
  }

  /** Takes the policies in order. Messages hold no values, which may come from the environment. */
  void check(Setting merged, Policy policy, Node at) {
    checkHidden(merged.get("match"), policy.match, at);
    checkClasses(merged.get("match"), at);
    if (policy.mode == Mode.OFF) {
      return;
    }
    checkTimeout(merged, policy, at);
    checkOtherSections(merged, policy, at);
  }

  private void checkTimeout(Setting merged, Policy policy, Node at) {
    TimeoutSettings timeout = policy.timeout;
    Node timeoutAt = merged.get("timeout").nodeOr(at);
    boolean noAttempt = timeout.attemptNanos == TimeoutSettings.NONE;
    if (noAttempt
        && timeout.totalNanos == TimeoutSettings.NONE
        && timeout.idleNanos == TimeoutSettings.NONE) {
      warnOfNoTimeout(merged, policy, at);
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
  }

  private void checkOtherSections(Setting merged, Policy policy, Node at) {
    if (policy.bulkhead == null && isMeantToEnforce(merged) && canHave(policy, "bulkhead")) {
      findings.warn(
          at,
          "this policy has no bulkhead, so one slow destination can hold every thread",
          "set bulkhead to about twice the usual peak of concurrent calls, or to auto");
    }
    if (policy.retry != null) {
      checkRetry(merged.get("retry"), policy.retry, at);
    }
    checkNamedRetry(policy, at);
    if (policy.breaker != null
        && policy.breaker.slowCallNanos != TimeoutSettings.NONE
        && policy.breaker.slowCallNanos >= policy.timeout.attemptNanos) {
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
    checkHidden(merged.get("match"), inbound.limits.match, at);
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

  private static boolean isMeantToEnforce(Setting merged) {
    return Policies.mode(merged) == Mode.ENFORCE;
  }

  private static boolean canHave(Policy policy, String section) {
    return !Protocol.having(section, policy.match.protocols).isEmpty();
  }

  private void warnOfNoTimeout(Setting merged, Policy policy, Node at) {
    if (isMeantToEnforce(merged) && canHave(policy, "timeout")) {
      findings.warn(
          at,
          (policy.timeout.connectNanos == TimeoutSettings.NONE
                  ? "this policy has no timeout, so a call can hang for ever"
                  : "this policy times only the connect, so a call can hang for ever after that")
              + (policy.breaker == null ? "" : ", and its breaker never hears of it"),
          "set timeout, or timeout: {idle: 30s} for streams");
    }
  }

  private void checkHidden(Setting written, Match match, Node at) {
    Node earlier = hidden.hiderOf(written, match, at);
    if (earlier != null) {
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

  private void checkNamedRetry(Policy policy, Node at) {
    for (Protocol protocol : Protocol.having(Protocol.CALLS_LOOK_ALIKE, policy.match.protocols)) {
      if (policy.inheritsRetry) {
        findings.warn(
            at,
            "retry is inherited, so this policy repeats no " + protocol.title + " call",
            "write retry here and list the methods in path, or write retry: off");
      } else if (policy.retry != null && !policy.match.spellsOutAllPaths()) {
        findings.warn(
            at,
            "retry is only for the " + protocol.title + " methods that path names with no wildcard",
            "list the methods that are safe to send again in a policy of their own");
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
    for (int status = 200; status < 500; status++) {
      if (retry.statuses.contains(status) && status != 408 && status != 429) {
        findings.warn(
            written.get("statuses").nodeOr(at),
            "a retry rarely changes a status below 500, other than 408 and 429",
            "list only passing failures, such as 429 and 503");
        break;
      }
    }
    if (!retry.jitter) {
      findings.warn(
          written.get("jitter").nodeOr(at),
          "without jitter, callers that failed together retry together",
          "write jitter: full");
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
