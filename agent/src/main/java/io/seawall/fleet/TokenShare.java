package io.seawall.fleet;

import static io.seawall.fleet.Fleet.BEAT;
import static java.util.Objects.requireNonNull;

import io.seawall.guard.FleetLimits;
import io.seawall.guard.Tokens;
import io.seawall.policy.Policy;
import io.seawall.policy.settings.RateLimitSettings;
import java.util.function.DoubleSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A part of a fleet's rate limit. The bucket is in Redis. Each beat pays for the tokens that calls
 * took, and leases those for the next one. So a token that a replica holds as it dies is not lost.
 */
final class TokenShare extends Share implements FleetLimits.RateLimitPart {
  private final Tokens tokens = new Tokens();
  private final TokenDemand demand;
  private final DoubleSupplier random;

  /**
   * Stands for any destination that the fleet has yet to call, and so knows the lowest limit of any
   * replica's file before the first call. Null in that share itself.
   */
  private final @Nullable TokenShare unknown;

  private RateLimitSettings settings;

  private long paid;
  private double unpaid;
  private double leasedAt;
  private double suppliedUntil;

  /** The parts of a token that rounding has left, of leases and of its own supply. */
  private double owed;

  private double dripped;

  private volatile double fraction;

  TokenShare(
      String id,
      Policy policy,
      @Nullable TokenShare unknown,
      Contact contact,
      DoubleSupplier random,
      double now) {
    super(id, contact);
    this.unknown = unknown;
    this.random = random;
    settings = requireNonNull(policy.rateLimit);
    demand = new TokenDemand(tokens, now);
    suppliedUntil = now + BEAT;
    owed = random.getAsDouble();
    dripped = random.getAsDouble();
    fraction = 1.0 / contact.replicas();
    // Before Redis has had its say, a slow quota may be spent, and a restart must not refill it.
    boolean knows = contact.hasHeard || contact.isCutOff;
    tokens.supplyUpTo(
        (long)
            (knows
                ? fullStock()
                : Math.min(fullStock(), Math.max(1, fraction * settings.perSecond))));
    limitQueue(now);
  }

  @Override
  public Tokens tokens() {
    return tokens;
  }

  @Override
  public double fraction() {
    return fraction;
  }

  @Override
  void follow(Policy policy) {
    RateLimitSettings next = requireNonNull(policy.rateLimit);
    hasChangedSinceItsLease |= next.perSecond != settings.perSecond || next.burst != settings.burst;
    settings = next;
  }

  @Override
  boolean isWanted(double now) {
    return super.isWanted(now) || (lease != null && level(now) < lease.size);
  }

  /** Whether the fleet would gain by it if this JVM now exited. */
  boolean owesMuch() {
    return unpaid + tokens.taken() - demand.taken > rate();
  }

  @Override
  void measure(double now) {
    long before = demand.taken;
    boolean wasCalled = demand.measure(size(), now);
    unpaid += demand.taken - before;
    if (wasCalled) {
      used(now);
    }
  }

  @Override
  Claim claim(double now) {
    Claim claim = new Claim(this);
    // A new bucket must not fill at a higher rate until the replica with the lowest has reported.
    claim.size = lease == null ? size() : sizeOf(settings);
    claim.rate = lease == null ? rate() : settings.perSecond;
    claim.level = Math.min(claim.size, level(now));
    claim.paid = paid;
    claim.spent = Math.round(unpaid);
    claim.demand = new Demand(demand.current, demand.recent, 0, 0);
    Budget budget = budget(now);
    if (demand.callsPerBeat >= 1) {
      owed += demand.current * BEAT * Math.min(1, budget.cover);
      claim.need = (long) owed;
      owed -= (double) claim.need;
    }
    double prior = rate() / 10;
    double weight =
        (demand.recent + prior / contact.replicas()) / (demand.recent + others.recent + prior);
    claim.ask = claim.need + Math.round(budget.spare * weight);
    return claim;
  }

  @Override
  void apply(Lease lease, @Nullable Claim claim, double now) {
    leasedAt = now;
    if (claim != null) {
      paid += claim.spent;
      // Some may have been written off while the answer was on its way.
      writeOff((double) claim.spent);
    }
    if (contact.isSettling) {
      return;
    }
    // Less the noise of counting, or even demand would add up to more than the whole.
    double part =
        (demand.recent - Math.sqrt(demand.recent))
            / (demand.recent + others.recent + Double.MIN_NORMAL);
    fraction = Math.max(1.0 / contact.replicas(), part);
    if (isYoung) {
      limitQueue(now);
      // The others may be spending their even parts, which Redis has yet to hear of.
      if (demand.callsPerBeat < 1 ? credit(lease, now) == 0 : lease.level < 0) {
        tokens.supplyUpTo(demand.taken);
      }
      return;
    }
    long allowed = Math.max(lease.granted, credit(lease, now));
    if (claim != null && isJoining(now)) {
      allowed = Math.max(allowed, Math.min(claim.need, (long) lease.level));
    }
    // Calls went on while the answer was on its way, and the lease is for the beat after that.
    long meanwhile = Math.round(Math.min(rate(), (double) allowed / BEAT) * contact.roundTrip);
    long total = Math.min(tokens.taken(), demand.taken + meanwhile) + allowed;
    // Payments that come in such lumps make the bucket look emptier than it is.
    boolean isStale = contact.roundTrip > 2 * BEAT && lease.level > 0;
    tokens.supplyUpTo(isStale ? Math.max(total, tokens.supplied()) : total);
    suppliedUntil = now + BEAT;
    limitQueue(now);
  }

  /**
   * Tokens that Redis does not set aside. Where replicas are many and calls are rare, it cannot set
   * one aside for each, and nobody knows where the next call will be. They are paid for if used.
   */
  private long credit(Lease lease, double now) {
    double cover = budget(now).cover;
    if (lease.level < 1
        || (cover < 1 && (demand.callsPerBeat >= 1 || random.getAsDouble() >= cover))) {
      return 0;
    }
    return (long) Math.max(1, Math.min(Budget.mostCredit(rate()), Math.min(cover, lease.level)));
  }

  @Override
  void coast(double now) {
    if (suppliedUntil - now > BEAT / 4) {
      return;
    }
    double supply = fraction() * rate() * (now + BEAT - suppliedUntil);
    suppliedUntil = now + BEAT;
    dripped += supply;
    long whole = (long) dripped;
    dripped -= (double) whole;
    long stock = stock();
    if (lease == null && contact.isLeasing()) {
      fraction = 1.0 / contact.replicas();
    }
    long most = Math.max((long) fullStock(), lease == null ? 0 : stock);
    tokens.supplyUpTo(tokens.taken() + Math.min(most, stock + whole));
    limitQueue(now);
    if (lease == null || !contact.isLeasing()) {
      writeOff(supply);
    }
  }

  /**
   * Redis refills the bucket during an outage, but only until it is full. To pay later for what the
   * rate gave meanwhile would leave a debt, and calls would be rejected because of the outage.
   */
  private void writeOff(double supply) {
    double unmeasured = (double) (tokens.taken() - demand.taken);
    unpaid = Math.max(-unmeasured, unpaid - supply);
  }

  @Override
  void fallBack(double now) {
    if (lease != null) {
      writeOff(fraction * rate() * (now - leasedAt));
    }
    double part = lease == null && !contact.hasHeard ? fullStock() : fraction * budget(now).free;
    tokens.supplyUpTo(Math.max(tokens.supplied(), tokens.taken() + (long) part));
  }

  @Override
  void forgotten() {
    super.forgotten();
    if (!contact.isSettling) {
      fraction = 1.0 / contact.replicas();
      tokens.supplyUpTo(tokens.taken() + (long) fullStock());
    }
  }

  /** A call that waits can get a token that flows in, or one that is in the fleet's bucket. */
  private void limitQueue(double now) {
    double reach = Math.max(fraction * rate(), rate() - others.current);
    boolean canLease = !contact.isCutOff && (lease != null || contact.roomForLimits > 0);
    double elsewhere = canLease ? Math.max(0, Math.floor(budget(now).free) - (double) stock()) : 0;
    tokens.limitQueue((int) Math.ceil(reach * settings.maxWaitNanos / 1e9 + elsewhere));
  }

  private long stock() {
    return Math.max(0, tokens.supplied() - tokens.taken());
  }

  private double fullStock() {
    double credit = Math.min(Budget.mostCredit(rate()), size());
    return Math.max(credit, (double) Math.round(fraction * Budget.burst(rate(), size())));
  }

  private Budget budget(double now) {
    return new Budget(rate(), size(), level(now), demand.current + others.current);
  }

  private double level(double now) {
    Lease last = lease;
    if (last == null) {
      return size();
    }
    // Within a beat or two, what flows in has been leased out.
    double idle = Math.max(0, now - leasedAt - 2 * BEAT);
    return Math.min(Math.max(last.level, last.size), last.level + last.rate * idle);
  }

  private double rate() {
    Lease lowest = lowest();
    return lowest == null ? settings.perSecond : Math.min(settings.perSecond, lowest.rate);
  }

  private double size() {
    Lease lowest = lowest();
    return lowest == null ? sizeOf(settings) : Math.min(sizeOf(settings), lowest.size);
  }

  private @Nullable Lease lowest() {
    return lease == null && unknown != null ? unknown.lease : lease;
  }

  private static double sizeOf(RateLimitSettings limit) {
    return Math.max(limit.burst, Math.ceil(FleetLimits.leastBurst(limit)));
  }
}
