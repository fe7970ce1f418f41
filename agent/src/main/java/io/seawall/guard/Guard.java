package io.seawall.guard;

import static io.seawall.policy.settings.TimeoutSettings.NONE;
import static java.util.Objects.requireNonNull;

import io.seawall.guard.Problem.Reason;
import io.seawall.jvm.JdkInternals;
import io.seawall.jvm.OwnClasses;
import io.seawall.jvm.trace.Trace;
import io.seawall.policy.Mode;
import io.seawall.policy.Policy;
import io.seawall.policy.destination.Destination;
import io.seawall.policy.settings.BreakerSettings;
import io.seawall.policy.settings.RateLimitSettings;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** One policy's breaker, rate limit, bulkhead and retry budget for one destination. */
public final class Guard {
  static {
    OwnClasses.initialize(
        Guard.class,
        Count.class,
        Problems.class,
        WaitPhase.class,
        Requester.class,
        TimeoutKind.class,
        BreakerState.class,
        AutoOpenPhase.class);
  }

  /** The first call settles it, since another agent may start after this one. */
  public static final boolean IS_TRACED = JdkInternals.hasBootClass(Trace.CONTEXT);

  /** Longer than the watchdog sleeps, since it is measured by its scans. */
  private static final long QUIET_NANOS = 150_000_000;

  /** What applies. In observe mode that is nothing, and a shadow runs the policy as written. */
  public final Policy policy;

  /** The policy as the user wrote it, by which a protocol judges answers in either mode. */
  public final Policy written;

  public final Destination destination;
  public final Watchdog watchdog;
  public final Waiters waiters;
  public final @Nullable Meter meter;

  final Environment environment;
  final @Nullable Breaker breaker;
  final @Nullable RateLimiter rateLimiter;
  final @Nullable Tokens tokens;
  final @Nullable Retries retries;

  /** Null in a shadow, whose calls are measured by the guard in front of it. */
  final @Nullable Meter callMeter;

  /** Whether an attempt has timed out by the destination's fault, and none was answered since. */
  private volatile boolean silent;

  /** Roughly when the destination last answered, if an alarm was armed then. */
  private volatile long lastAnswer;

  /** When a pool last failed to log in. A login that succeeds sets it back to the last answer. */
  private volatile long lastFailedLogin;

  // Held so that the fleet goes on leasing them.
  private final FleetLimits.@Nullable RateLimitPart rateShare;
  private final FleetLimits.@Nullable BulkheadPart permitShare;

  private final @Nullable Bulkhead calls;
  private final @Nullable Bulkhead connects;
  private final @Nullable Guard shadow;
  private final boolean isShadow;

  /** Permits held under {@code previous}, the policy's guard before a reload, still count. */
  public Guard(
      Policy policy,
      Destination destination,
      Environment environment,
      @Nullable Meter meter,
      @Nullable Guard previous) {
    this(policy, destination, environment, meter, previous, false);
  }

  private Guard(
      Policy written,
      Destination destination,
      Environment environment,
      @Nullable Meter meter,
      @Nullable Guard previous,
      boolean isShadow) {
    boolean observes = written.mode == Mode.OBSERVE && !isShadow;
    policy = observes ? written.withoutEffect() : written;
    this.written = written;
    this.isShadow = isShadow;
    this.destination = destination;
    this.environment = environment;
    this.meter = meter;
    callMeter = isShadow ? null : meter;
    watchdog = environment.watchdog;
    waiters = environment.waiters;
    CallerNames callers = environment.callers;
    if (callers != null) {
      callers.prepare();
    }
    long now = watchdog.now();
    lastAnswer = now - 2 * QUIET_NANOS;
    lastFailedLogin = lastAnswer;
    retries = policy.retry == null ? null : new Retries(this, policy.retry);
    RateLimitSettings rate = policy.rateLimit;
    rateShare = rate != null && rate.fleetWide ? fleet().rateLimit(policy, destination) : null;
    tokens = rateShare == null ? null : rateShare.tokens();
    rateLimiter =
        rate != null && (tokens == null || rate.burst < FleetLimits.leastBurst(rate))
            ? new RateLimiter(rate, now)
            : null;
    if (policy.bulkhead != null && policy.bulkhead.fleetWide) {
      permitShare = fleet().bulkhead(policy, destination);
      calls = permitShare.bulkhead();
    } else {
      permitShare = null;
      calls =
          bulkhead(previous == null || previous.permitShare != null ? null : previous.calls, now);
    }
    connects = bulkhead(previous == null ? null : previous.connects, now);
    BreakerSettings settings = policy.breaker;
    breaker =
        settings == null || settings.force == BreakerSettings.Force.CLOSED
            ? null
            : new Breaker(this, settings, now);
    shadow =
        observes && written != Policy.UNMATCHED
            ? new Guard(
                written,
                destination,
                environment,
                meter,
                previous == null ? null : previous.shadow,
                true)
            : null;
  }

  /** Null if the match leaves the call alone. */
  public static @Nullable Guard unlessOff(@Nullable Guard match) {
    return match == null || match.policy.mode == Mode.OFF ? null : match;
  }

  /** The trace that this thread is in. Without OpenTelemetry's agent this loads nothing. */
  public static @Nullable Trace currentTrace() {
    return IS_TRACED ? Trace.current() : null;
  }

  /** Whether no policy matched. Where a report is on, there is a guard that only counts. */
  public static boolean isUnmatched(@Nullable Guard match) {
    return match == null || match.policy == Policy.UNMATCHED;
  }

  /**
   * Starts a call, and with it the total timeout. Returns the permit for its first attempt, which
   * has yet to be acquired.
   */
  public Permit begin(Role role, @Nullable Deadline deadline) {
    return begin(role, deadline, null);
  }

  /** Only a call with a requester is listed while it queues, and has its caller named. */
  public Permit begin(Role role, @Nullable Deadline deadline, @Nullable Requester requester) {
    long now = watchdog.now();
    if (callMeter != null
        && callMeter.called(role, now, requester != null ? requester : Requester.THIS_THREAD)) {
      now = watchdog.now();
    }
    if (shadow != null) {
      return new ObservedPermit(this, shadow.begin(role, deadline, requester), now);
    }
    boolean hasDeadline = role != Role.UPKEEP && policy != Policy.UNMATCHED;
    return new Permit(this, role, 1, now, hasDeadline ? deadline : null, requester);
  }

  /** Tells the breaker and the meter of work that ran without a permit, such as reading a row. */
  public void record(Outcome outcome) {
    record(outcome, begin(Role.UPKEEP, null));
  }

  /** {@link #record} for work whose timeout is reported, and so counted, by itself. */
  public void recordTimeout(Outcome outcome) {
    Permit permit = begin(Role.UPKEEP, null);
    permit.noteTimeout();
    record(outcome, permit);
  }

  private static void record(Outcome outcome, Permit permit) {
    if (permit.acquire().getNow(null) == null) {
      permit.end(outcome);
    }
  }

  /** False in observe mode, where all must happen as it would without the agent. */
  public boolean enforces() {
    return policy.mode == Mode.ENFORCE;
  }

  /** Whether a call may really get a second attempt, and so must keep what that needs. */
  public boolean mayRetry() {
    return retries != null && enforces();
  }

  /** What a deadline leaves to a call under this guard, or {@code NONE}. */
  public long nanosUntil(@Nullable Deadline deadline) {
    return deadline == null || !enforces() ? NONE : deadline.nanosLeft(watchdog.now());
  }

  /** Runs the later steps of asynchronous calls, and the application's callbacks. */
  public Executor callbacks() {
    return environment.callbacks;
  }

  /** Notes a call that a policy which is off has matched, so that the policy shows as used. */
  public void passedOver() {
    if (meter != null) {
      meter.called(Role.CALL, watchdog.now());
    }
  }

  /** Reports a timeout of a wait on this thread. */
  public Problem timedOut(TimeoutKind kind, WaitPhase phase) {
    return timedOut(kind, phase, Requester.THIS_THREAD);
  }

  public Problem timedOut(
      TimeoutKind kind, @Nullable WaitPhase phase, @Nullable Requester requester) {
    return Problems.report(this, Reason.TIMEOUT, Problems.whatRanOut(this, kind), phase, requester);
  }

  /** Null unless a drill runs. */
  public @Nullable Witness witness() {
    return isShadow ? null : environment.witness;
  }

  public void count(Count count) {
    if (meter != null) {
      meter.count(count);
    }
  }

  /** Null without a breaker. In observe mode, the state that it would have. */
  public @Nullable BreakerState breakerState() {
    return shadow != null ? shadow.breakerState() : breaker == null ? null : breaker.state();
  }

  /** Whether the breaker might reject a call that began now. */
  public boolean isBreaking() {
    return breaker != null && !breaker.isClosed();
  }

  /** Whether a call may queue for a token or a permit. */
  public boolean hasMaxWait() {
    return (policy.rateLimit != null && policy.rateLimit.maxWaitNanos > 0)
        || (policy.bulkhead != null && policy.bulkhead.maxWaitNanos > 0);
  }

  /** Whether a call that began now would find no token or no permit, and may wait for neither. */
  public boolean rejectsAtOnce() {
    if (hasMaxWait()) {
      return false;
    }
    return (rateLimiter != null && !rateLimiter.hasToken(watchdog.now()))
        || (tokens != null && tokens.isEmpty())
        || (calls != null && calls.inUse() >= calls.limit());
  }

  /** The calls that hold a permit now. They are counted under a bulkhead or a meter. */
  public int permitsInUse() {
    return (calls == null ? 0 : calls.inUse()) + (connects == null ? 0 : connects.inUse());
  }

  /** The bulkhead's limit at this moment, or 0 without one. */
  public int permitLimit() {
    if (shadow != null) {
      return shadow.permitLimit();
    }
    int limit = calls == null ? AutoLimit.NO_LIMIT : calls.limit();
    return limit == AutoLimit.NO_LIMIT ? 0 : limit;
  }

  /** This JVM's part of a fleet's rate limit, rounded up, or 0 without one. */
  public int rateSharePercent() {
    if (shadow != null) {
      return shadow.rateSharePercent();
    }
    return rateShare == null ? 0 : (int) Math.max(1, Math.ceil(100 * rateShare.fraction()));
  }

  /** Whether forgetting this guard would lose a permit or a breaker's verdict. */
  public boolean isBusy() {
    return (breaker != null && !breaker.isForced() && breaker.state() == BreakerState.OPEN)
        || permitsInUse() > 0;
  }

  /**
   * Whether some call has had its answer in this time. It may be asked on the watchdog's thread.
   */
  public boolean hasAnsweredWithin(long nanos) {
    return watchdog.lastScan() - lastAnswer < nanos;
  }

  /**
   * For a call whose timeout another thread will report. If nothing has answered lately, it may
   * well hang, and its caller is far cheaper to find now than by stopping its thread then.
   */
  public void nameIfQuiet(Requester requester) {
    CallerNames callers = environment.callers;
    if (callers != null && !hasAnsweredWithin(QUIET_NANOS) && !isBreaking()) {
      callers.nameAhead(requester);
    }
  }

  /** Notes whether a login on a pool's own thread has failed by the destination's fault. */
  public void notePoolLogin(boolean failed) {
    lastFailedLogin = failed ? watchdog.lastScan() : lastAnswer;
  }

  /** Whether a pool's last login failed, and no call has been answered since. */
  public boolean poolCannotLogIn() {
    return lastFailedLogin - lastAnswer > 0;
  }

  void answered() {
    if (lastAnswer != watchdog.lastScan()) {
      lastAnswer = watchdog.lastScan();
    }
  }

  boolean isSilent() {
    return silent;
  }

  void setSilent(boolean now) {
    if (silent != now) {
      silent = now;
    }
  }

  void breakerChanged(BreakerState state, String reason) {
    if (meter != null) {
      meter.breakerChanged(state);
    }
    environment.listener.breakerChanged(this, state, reason);
  }

  @Nullable Bulkhead bulkheadFor(Role role) {
    return role == Role.UPKEEP ? null : role == Role.CONNECT ? connects : calls;
  }

  private FleetLimits fleet() {
    return requireNonNull(environment.fleet);
  }

  /** A meter learns the concurrency from a bulkhead that has no limit. */
  private @Nullable Bulkhead bulkhead(@Nullable Bulkhead existing, long now) {
    if (policy.bulkhead == null && callMeter == null) {
      return null;
    }
    Bulkhead bulkhead = existing != null ? existing : new Bulkhead(environment.cpuNanos);
    bulkhead.configure(
        policy.bulkhead == null ? AutoLimit.NO_LIMIT : policy.bulkhead.maxConcurrent,
        Math.min(policy.timeout.oneAttemptNanos, policy.timeout.idleNanos),
        now);
    return bulkhead;
  }

  @Override
  public String toString() {
    return "policy '" + policy.name + "' for " + destination;
  }
}
