package io.seawall.monitor.drill;

import static io.seawall.policy.settings.TimeoutSettings.NONE;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.seawall.guard.Guard;
import io.seawall.guard.Permit;
import io.seawall.guard.Role;
import io.seawall.policy.Policy;
import io.seawall.policy.destination.Destination;

/** One attempt that has had no answer yet. */
final class Pending {
  /** A database's timeout takes up to a second more, when its cancel gets no answer either. */
  private static final long GRACE_NANOS = SECONDS.toNanos(2);

  /** A call that ends sooner was refused or cancelled, and never felt the stall. */
  private static final long FELT_NANOS = MILLISECONDS.toNanos(100);

  final Permit permit;
  final Guard guard;
  final Role role;
  final long callStart;
  final long created;

  /** What its timeouts allow it, or {@code NONE}. */
  final long limit;

  final Thread caller;
  private final boolean isOnAnApplicationsThread;

  /** For a method that a policy names: whether it has written to the server. */
  boolean reachedTheServer;

  Pending(Permit permit, Role role, long created, boolean isOnAnApplicationsThread) {
    this.isOnAnApplicationsThread = isOnAnApplicationsThread;
    this.permit = permit;
    this.role = role;
    callStart = permit.callStart;
    this.created = created;
    guard = permit.guard;
    caller = Thread.currentThread();
    limit =
        guard.enforces() ? Math.min(permit.allowanceNanos(), guard.policy.timeout.idleNanos) : NONE;
  }

  /** Unlike a pool's own work, or a socket's permit, which lasts until its first answer. */
  static boolean isMadeByApplications(Role role) {
    return role != Role.UPKEEP && role != Role.DIAL;
  }

  /** Upkeep counts once it keeps the application waiting, as a login or a rollback can. */
  boolean isTheApplications(long now) {
    return isMadeByApplications(role)
        || (role == Role.UPKEEP && isOnAnApplicationsThread && isFelt(now));
  }

  boolean isFelt(long now) {
    return now - callStart >= FELT_NANOS;
  }

  boolean isACall() {
    return role == Role.CALL || role == Role.CONTINUATION;
  }

  boolean isIncoming() {
    return guard.destination.equals(Destination.INBOUND);
  }

  /** As for a named method, only its writes tell where it goes. */
  boolean hasNoAddress() {
    return guard.destination.addresses.isEmpty() && !isIncoming();
  }

  boolean hasOverrun(long now) {
    boolean backsOff = permit.isRetry() && permit.start() == callStart;
    if (limit == NONE || backsOff) {
      return false;
    }
    Policy policy = guard.policy;
    long waited = now - permit.start() - GRACE_NANOS;
    waited -= policy.bulkhead == null ? 0 : policy.bulkhead.maxWaitNanos;
    waited -= policy.rateLimit == null ? 0 : policy.rateLimit.maxWaitNanos;
    return waited > limit;
  }
}
