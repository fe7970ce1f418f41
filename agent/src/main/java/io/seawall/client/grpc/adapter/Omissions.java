package io.seawall.client.grpc.adapter;

import static io.seawall.policy.settings.TimeoutSettings.NONE;

import io.seawall.client.MissingSections;
import io.seawall.client.WeakIdentityMap;
import io.seawall.guard.Guard;
import io.seawall.policy.Policy;

/** Names in the log the parts of a policy that do nothing for a gRPC call. */
final class Omissions {
  private final WeakIdentityMap<Policy, Boolean> forCalls = new WeakIdentityMap<>();
  private final WeakIdentityMap<Policy, Boolean> forRetries = new WeakIdentityMap<>();
  private final WeakIdentityMap<Policy, Boolean> forCensus = new WeakIdentityMap<>();
  private final WeakIdentityMap<Policy, Boolean> forStreams = new WeakIdentityMap<>();

  void noteForCall(Guard guard, boolean repeatable) {
    Policy policy = guard.written;
    if (isFirst(forCalls, policy)) {
      note(policy.fallback != null, guard, "fallback", "gRPC");
      note(policy.deadlineHeader != null, guard, "deadline-header", "gRPC");
      note(policy.timeout.connectNanos != NONE, guard, "timeout.connect", "gRPC");
      note(policy.inheritsRetry, guard, "an inherited retry", "gRPC");
      note(
          policy.retry != null && policy.retry.idempotencyHeader != null,
          guard,
          "retry.idempotency-header",
          "gRPC");
    }
    if (!repeatable && policy.retry != null && !policy.inheritsRetry) {
      note(
          isFirst(forRetries, policy),
          guard,
          "retry",
          "a gRPC method that path does not spell out");
    }
  }

  void noteForOldCensus(Guard guard) {
    note(isFirst(forCensus, guard.written), guard, "retry", "gRPC with grpc-census before 1.40");
  }

  void noteForStream(Guard guard) {
    Policy policy = guard.written;
    if (isFirst(forStreams, policy)) {
      String stream = "a gRPC stream";
      boolean timed = policy.timeout.oneAttemptNanos != NONE || policy.timeout.idleNanos != NONE;
      note(timed, guard, "timeout", stream);
      note(policy.retry != null, guard, "retry", stream);
      note(policy.bulkhead != null, guard, "bulkhead", stream);
      note(policy.rateLimit != null, guard, "rate-limit", stream);
      note(policy.fault != null, guard, "fault", stream);
    }
  }

  /** Spares later calls the log's lock. */
  private static boolean isFirst(WeakIdentityMap<Policy, Boolean> seen, Policy policy) {
    boolean first = seen.get(policy) == null;
    if (first) {
      seen.put(policy, true);
    }
    return first;
  }

  private static void note(boolean written, Guard guard, String section, String client) {
    if (written) {
      MissingSections.note(guard, section, client);
    }
  }
}
