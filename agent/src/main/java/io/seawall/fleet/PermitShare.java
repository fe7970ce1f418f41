package io.seawall.fleet;

import static java.util.Objects.requireNonNull;

import io.seawall.guard.Bulkhead;
import io.seawall.guard.FleetLimits;
import io.seawall.policy.Policy;
import java.util.Arrays;
import java.util.function.DoubleSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A part of a fleet's bulkhead. Redis grants a permit only once its last holder has reported it
 * free, so the permits in use never add up to more than the limit.
 */
final class PermitShare extends Share implements FleetLimits.BulkheadPart {
  private static final int BEATS_OF_DEMAND = 4;

  /** About 10 s to halve. */
  private static final double DECAY_PER_BEAT = 0.983;

  /** Where permits are fewer than the replicas that want them, this is how long a turn lasts. */
  private static final double TURN = 2;

  /** How long after its last call a replica keeps a permit for rare calls. */
  private static final double KEPT_FOR = 30;

  private final Bulkhead bulkhead = new Bulkhead();
  private final DoubleSupplier random;

  /**
   * The share of any destination that the fleet has yet to call. Being leased like the rest, it
   * lets a first call through at once and within the limit. Null in that share itself.
   */
  private final @Nullable PermitShare unknown;

  private final int[] peaks = new int[BEATS_OF_DEMAND];
  private int limit;
  private int beat;
  private int want;
  private double recent;
  private int callsWithoutAPermit;
  private boolean hasHadItsPart;
  private double luck;
  private double turnEnds = Double.NEGATIVE_INFINITY;

  PermitShare(
      String id,
      Policy policy,
      @Nullable PermitShare unknown,
      Contact contact,
      DoubleSupplier random) {
    super(id, contact);
    this.unknown = unknown;
    this.random = random;
    follow(policy);
    bulkhead.setShare(unleased());
  }

  @Override
  public Bulkhead bulkhead() {
    return bulkhead;
  }

  @Override
  void follow(Policy policy) {
    int next = requireNonNull(policy.bulkhead).maxConcurrent;
    hasChangedSinceItsLease |= lease != null && next != limit;
    limit = next;
  }

  @Override
  void measure(double now) {
    boolean wasIdle = want == 0;
    beat = (beat + 1) % peaks.length;
    peaks[beat] = bulkhead.takeDemand();
    want = (int) Math.min(size(), Arrays.stream(peaks).max().orElse(0));
    recent = Math.max(want, recent * DECAY_PER_BEAT);
    keepOneForRareCalls(wasIdle, now);
    if (peaks[beat] > 0) {
      used(now);
    }
  }

  /**
   * Beside a busy replica, each would find no permit, and the one that it won would be gone before
   * the next. A call or two is no reason to keep a permit idle, but a third is.
   */
  private void keepOneForRareCalls(boolean wasIdle, double now) {
    if (want > 1 || size() < contact.replicas() || !wasUsedWithin(KEPT_FOR, now)) {
      callsWithoutAPermit = 0;
    }
    if (want == 1 && wasIdle && bulkhead.limit() == 0) {
      callsWithoutAPermit++;
    }
    if (want == 0 && callsWithoutAPermit >= 3) {
      want = 1;
    }
  }

  @Override
  Claim claim(double now) {
    Claim claim = new Claim(this);
    claim.size = limit;
    claim.using = Math.max(bulkhead.limit(), bulkhead.inUse());
    double spare = size() - others.current - want;
    double fair =
        Math.max(size() / contact.replicas(), (size() - others.modest) / (others.greedy + 1));
    boolean greedy = spare < 0 && want > fair;
    claim.demand = new Demand(want, recent, greedy ? 1 : 0, greedy ? 0 : want);
    if (now >= turnEnds) {
      luck = random.getAsDouble();
      turnEnds = now + TURN;
    }
    claim.need = (long) (greedy ? fair + luck : want + partOf(Math.max(0, spare)));
    // The first to ask takes what rounding left over.
    claim.ask = Math.max(want, claim.need + 1);
    return claim;
  }

  /** One permit each if there are enough. Of the rest, half go to where calls were made lately. */
  private double partOf(double spare) {
    int replicas = contact.replicas();
    double each = spare >= replicas ? 1 : 0;
    double weight = (recent + 1) / (others.recent + recent + replicas);
    return each + (spare - each * replicas) * (weight + 1.0 / replicas) / 2 + 1e-6;
  }

  @Override
  void apply(Lease lease, @Nullable Claim claim, double now) {
    borrows = false;
    if (contact.isSettling) {
      return;
    }
    if (isYoung && unknown != null) {
      hasHadItsPart = true;
      bulkhead.setShare(unleased());
      return;
    }
    hasHadItsPart |= claim != null && lease.granted >= Math.max(1, claim.need);
    borrows =
        !hasHadItsPart
            && (unknown != null ? unknown : this).isJoining(now)
            && (size() >= contact.replicas() || contact.anyIsSilent);
    double unused = Math.min(even(), size() - others.current);
    long borrowed = borrows ? (long) Math.min(Math.max(1, want), unused) : 0;
    bulkhead.setShare((int) Math.max(lease.granted, borrowed));
  }

  @Override
  void coast(double now) {
    if (contact.isCutOff) {
      fallBack(now);
    } else if (lease == null && !contact.isSettling) {
      bulkhead.setShare(unleased());
    }
  }

  @Override
  void fallBack(double now) {
    bulkhead.setShare(Math.min(limit, Math.max(bulkhead.limit(), even())));
  }

  private int unleased() {
    if (unknown == null) {
      return even();
    }
    // With no lease to come, none would be none for good.
    return Math.max(unknown.bulkhead.limit(), lease == null && contact.roomForLimits <= 0 ? 1 : 0);
  }

  /** Rounded down, since the total matters, but never to nothing. */
  private int even() {
    return (int) Math.max(1, size() / contact.replicas());
  }

  private double size() {
    return lease == null ? limit : Math.min(limit, lease.size);
  }
}
