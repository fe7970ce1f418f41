package io.seawall.command;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.seawall.policy.Durations;
import io.seawall.policy.Mode;
import io.seawall.policy.Policy;
import io.seawall.policy.destination.Destination;
import io.seawall.policy.destination.Protocol;
import io.seawall.policy.settings.RetrySettings;
import io.seawall.policy.settings.TimeoutSettings;
import org.jspecify.annotations.Nullable;

/** The longest that a policy lets a call keep the application waiting. */
final class WorstCase {
  private WorstCase() {}

  static String of(Policy policy, Destination destination, String path) {
    Protocol protocol = destination.protocol;
    if (policy.mode != Mode.ENFORCE) {
      return "Worst-case wait: no limit, since the mode is " + policy.mode.word() + ".";
    }
    TimeoutSettings timeout = policy.timeout;
    String ofWholeCalls =
        protocol.has(Protocol.TIMED_BY_WAITS)
            ? ofEachWait(policy, destination)
            : ofWholeCalls(policy, protocol, policy.retryFor(protocol, path));
    return protocol.has("timeout.connect") && timeout.connectNanos < timeout.oneAttemptNanos
        ? ofWholeCalls
            + "\nA try waits at most "
            + Durations.format(timeout.connectNanos)
            + (protocol.has(Protocol.TIMED_BY_WAITS)
                ? " to connect, and for a handshake."
                : " for each name look-up, and for each address to accept.")
        : ofWholeCalls;
  }

  private static String ofEachWait(Policy policy, Destination destination) {
    long nanos = Math.min(policy.timeout.oneAttemptNanos, policy.timeout.idleNanos);
    String limit = nanos == TimeoutSettings.NONE ? "no limit" : Durations.format(nanos);
    return policy.match.namesPortOf(destination)
        ? "Worst-case wait for a connect, a handshake, a greeting or an answer: "
            + limit
            + " each."
            + (policy.timeout.idleNanos == TimeoutSettings.NONE
                ? untimed(destination.protocol)
                : "\nAny other read or write waits at most "
                    + Durations.format(policy.timeout.idleNanos)
                    + ".")
        : "Worst-case wait for a connect or a handshake: "
            + limit
            + " each.\nAn answer has no limit, since the policy names no port.";
  }

  private static String untimed(Protocol protocol) {
    return protocol.untimed().isEmpty() ? "" : "\n" + protocol.untimed();
  }

  private static String ofWholeCalls(
      Policy policy, Protocol protocol, @Nullable RetrySettings retry) {
    if (protocol.has(Protocol.CALLS_LOOK_ALIKE)) {
      return "Worst-case wait for a unary call: "
          + describe(policy, protocol, retry)
          + "."
          + untimed(protocol)
          + (retry != null || !policy.asksForRetries()
              ? ""
              : policy.inheritsRetry
                  ? "\nIt is not retried, since retry is inherited."
                  : "\nIt is not retried, since path does not name this method with no wildcard.");
    }
    if (!protocol.has("retry.statements")) {
      return "Worst-case wait: " + describe(policy, protocol, retry) + "." + untimed(protocol);
    }
    return "Worst-case wait for a connection: "
        + describe(policy, protocol, retry)
        + ".\nWorst-case wait for a statement: "
        + describe(policy, protocol, retry != null && retry.statements ? retry : null)
        + ".\nCancelling a statement can add up to 1s.";
  }

  private static String describe(Policy policy, Protocol protocol, @Nullable RetrySettings retry) {
    TimeoutSettings timeout = protocol.has("timeout") ? policy.timeout : TimeoutSettings.OFF;
    int attempts = retry == null ? 1 : retry.attempts;
    long retryAfterNanos =
        retry != null && protocol.has("retry.max-retry-after") ? retry.maxRetryAfterNanos : 0;
    double queued =
        (policy.bulkhead != null && protocol.has("bulkhead") ? policy.bulkhead.maxWaitNanos : 0)
            + (policy.rateLimit != null && protocol.has("rate-limit")
                ? policy.rateLimit.maxWaitNanos
                : 0);
    double pauses = 0;
    double backoffs = 0;
    for (int made = 1; retry != null && made < attempts; made++) {
      pauses += Math.max(retry.longestPauseNanos(made), (double) retryAfterNanos);
      backoffs += retry.longestPauseNanos(made);
    }
    double sum = attempts * (timeout.attemptNanos + queued) + pauses;
    if (sum < timeout.totalNanos) {
      return format(sum)
          + " ("
          + attempts
          + (attempts == 1 ? " try" : " tries")
          + " of "
          + Durations.format(timeout.attemptNanos)
          + (queued == 0 ? "" : ", each after up to " + format(queued) + " in a queue")
          + (pauses == 0 ? "" : ", and pauses of up to " + format(pauses) + " in all")
          + (pauses > backoffs
              ? " if the server asks for them with Retry-After; otherwise "
                  + format(sum - pauses + backoffs)
              : "")
          + ")";
    }
    if (timeout.totalNanos != TimeoutSettings.NONE) {
      return Durations.format(timeout.totalNanos) + " (the total)";
    }
    return timeout.idleNanos == TimeoutSettings.NONE
        ? "no limit"
        : "no limit while there is progress every " + Durations.format(timeout.idleNanos);
  }

  private static String format(double nanos) {
    return Durations.format(MILLISECONDS.toNanos((long) Math.ceil(nanos / 1e6)));
  }
}
