package io.seawall.guard;

import io.seawall.policy.Durations;
import io.seawall.policy.settings.BreakerSettings;
import io.seawall.policy.settings.TimeoutSettings;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Moves between closed, open and half-open. Each phase is an object, replaced in one step. */
final class Breaker {
  private static final double MOST_EXTRA_OPEN_TIME = 0.1;

  private final Guard guard;
  private final BreakerSettings settings;
  private final AtomicReference<Object> phase = new AtomicReference<>();

  private static final class OpenPhase {
    final long until;
    final String reason;

    OpenPhase(long until, String reason) {
      this.until = until;
      this.reason = reason;
    }
  }

  Breaker(Guard guard, BreakerSettings settings, long now) {
    this.guard = guard;
    this.settings = settings;
    phase.set(
        isForced()
            ? new OpenPhase(now, "the policy forces it")
            : new ClosedPhase(this, settings, now));
  }

  boolean isForced() {
    return settings.force == BreakerSettings.Force.OPEN;
  }

  /** Returns null to reject. */
  @Nullable BreakerPermit admit(Role role, long now) {
    Object current = phase.get();
    if (current instanceof ClosedPhase) {
      return (ClosedPhase) current;
    }
    current = isForced() ? current : advance(current, now);
    if (current instanceof OpenPhase) {
      return role.mayBeRejected ? null : BreakerPermit.UNCOUNTED;
    }
    return current instanceof HalfOpenPhase && role == Role.CALL
        ? ((HalfOpenPhase) current).tryProbe(now)
        : (BreakerPermit) current;
  }

  BreakerState state() {
    Object current = phase.get();
    return current instanceof ClosedPhase
        ? BreakerState.CLOSED
        : current instanceof OpenPhase ? BreakerState.OPEN : BreakerState.HALF_OPEN;
  }

  String whyRejected() {
    Object current = phase.get();
    return current instanceof OpenPhase
        ? "open, since " + ((OpenPhase) current).reason
        : "half-open, with all " + settings.probes + " probes taken";
  }

  void open(BreakerPermit from, String reason, long now) {
    double extra = MOST_EXTRA_OPEN_TIME * guard.environment.machineOffset.getAsDouble();
    long nanos = settings.openNanos + (long) (settings.openNanos * extra);
    String shown = Durations.format(nanos - nanos % TimeUnit.MILLISECONDS.toNanos(1));
    OpenPhase open = new OpenPhase(now + nanos, reason);
    change(from, open, BreakerState.OPEN, reason + "; refusing calls for " + shown);
  }

  void close(HalfOpenPhase from, long now) {
    String reason = settings.probes + " of " + settings.probes + " probes succeeded";
    change(from, new ClosedPhase(this, settings, now), BreakerState.CLOSED, reason);
  }

  /** Makes the changes that the passing of time calls for. */
  private @Nullable Object advance(@Nullable Object current, long now) {
    if (current instanceof HalfOpenPhase) {
      ((HalfOpenPhase) current).expireProbes(now);
    } else if (current instanceof OpenPhase && now - ((OpenPhase) current).until >= 0) {
      HalfOpenPhase next = new HalfOpenPhase(this, settings.probes, probePatienceNanos());
      change(current, next, BreakerState.HALF_OPEN, "admitting " + settings.probes + " probes");
    }
    return phase.get();
  }

  /** A probe keeps its slot for as long as its timeout allows, and one open period more. */
  private long probePatienceNanos() {
    long limit = guard.policy.timeout.oneAttemptNanos;
    return settings.openNanos + (limit == TimeoutSettings.NONE ? 0 : limit);
  }

  private void change(Object from, Object to, BreakerState state, String reason) {
    if (phase.compareAndSet(from, to)) {
      guard.breakerChanged(state, reason);
    }
  }
}
