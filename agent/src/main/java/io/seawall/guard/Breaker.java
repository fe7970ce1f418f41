package io.seawall.guard;

import io.seawall.policy.Durations;
import io.seawall.policy.settings.BreakerSettings;
import io.seawall.policy.settings.TimeoutSettings;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Moves between closed, open and half-open. Each phase is an object, replaced in one step. Under
 * {@code open: auto}, one {@link AutoOpenPhase} stands for both open and half-open.
 */
final class Breaker {
  private static final double MOST_EXTRA_OPEN_TIME = 0.1;

  final BreakerSettings settings;

  private final Guard guard;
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
  @Nullable BreakerPermit admit(Permit permit, long now) {
    Object current = phase.get();
    if (current instanceof ClosedPhase) {
      return (ClosedPhase) current;
    }
    current = advance(current, now);
    if (current instanceof OpenPhase) {
      return permit.role.mayBeRejected ? null : BreakerPermit.UNCOUNTED;
    }
    if (current instanceof AutoOpenPhase) {
      AutoOpenPhase open = (AutoOpenPhase) current;
      long timeLeft = Math.min(permit.timeLeft(now), permit.ownDeadlineNanos());
      return open.admits(permit.role, permit, timeLeft, now) ? open : null;
    }
    return current instanceof HalfOpenPhase && permit.role.mayBeAProbe()
        ? ((HalfOpenPhase) current).tryProbe(now)
        : (BreakerPermit) current;
  }

  /** Cheaper than {@link #state}, and may be false for a moment after it has closed by time. */
  boolean isClosed() {
    return phase.get() instanceof ClosedPhase;
  }

  BreakerState state() {
    if (isClosed()) {
      return BreakerState.CLOSED;
    }
    long now = now();
    Object current = advance(phase.get(), now);
    if (current instanceof AutoOpenPhase && ((AutoOpenPhase) current).isRejecting(now)) {
      return BreakerState.OPEN;
    }
    return current instanceof ClosedPhase
        ? BreakerState.CLOSED
        : current instanceof OpenPhase ? BreakerState.OPEN : BreakerState.HALF_OPEN;
  }

  String whyRejected() {
    Object current = phase.get();
    if (current instanceof AutoOpenPhase) {
      return "open, since " + ((AutoOpenPhase) current).reason;
    }
    return current instanceof OpenPhase
        ? "open, since " + ((OpenPhase) current).reason
        : "half-open, with all " + settings.probes + " probes taken";
  }

  /** Opens for the time that the policy gives. */
  void open(BreakerPermit from, String reason, long now) {
    long nanos = staggered(settings.openNanos);
    String shown = Durations.format(nanos - nanos % TimeUnit.MILLISECONDS.toNanos(1));
    OpenPhase open = new OpenPhase(now + nanos, reason);
    change(from, open, BreakerState.OPEN, reason + "; refusing calls for " + shown);
  }

  void open(ClosedPhase from, AutoOpenPhase to) {
    change(from, to, BreakerState.OPEN, to.reason + "; refusing calls until a probe succeeds");
  }

  void closeAfterProbes(BreakerPermit from, long now) {
    int probes = settings.probes;
    close(from, probes == 1 ? "a probe succeeded" : probes + " probes succeeded", now);
  }

  /**
   * Gives the present phase a success that came for an earlier one, and returns whether it did.
   * Where failures come sooner than answers, a new phase would otherwise hear only of failures.
   */
  boolean passesOn(AutoOpenPhase from, boolean whole, long now) {
    Object current = phase.get();
    if (current == from) {
      return false;
    }
    if (current instanceof AutoOpenPhase) {
      ((AutoOpenPhase) current).succeeded(whole, now);
    } else if (current instanceof ClosedPhase) {
      ((ClosedPhase) current).endRun(whole, now);
    }
    return true;
  }

  /** Adds up to a tenth, so that the JVMs of a fleet do not probe in step. */
  long staggered(long nanos) {
    double extra = MOST_EXTRA_OPEN_TIME * guard.environment.machineOffset.getAsDouble();
    return nanos + (long) (nanos * extra);
  }

  long now() {
    return guard.watchdog.now();
  }

  private void close(Object from, String reason, long now) {
    change(from, new ClosedPhase(this, settings, now), BreakerState.CLOSED, reason);
  }

  /** Makes the changes that the passing of time calls for. */
  private @Nullable Object advance(@Nullable Object current, long now) {
    if (current instanceof HalfOpenPhase) {
      ((HalfOpenPhase) current).expireProbes(now);
    } else if (current instanceof AutoOpenPhase && ((AutoOpenPhase) current).hasLapsed(now)) {
      close(current, "no call has failed for " + Durations.format(AutoOpenPhase.QUIET_NANOS), now);
    } else if (current instanceof OpenPhase
        && !isForced()
        && now - ((OpenPhase) current).until >= 0) {
      HalfOpenPhase next = new HalfOpenPhase(this, settings.probes, probePatienceNanos());
      String probes = settings.probes == 1 ? "a probe" : settings.probes + " probes";
      change(current, next, BreakerState.HALF_OPEN, "admitting " + probes);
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
