package io.seawall.fleet;

import io.seawall.policy.Policy;
import org.jspecify.annotations.Nullable;

/**
 * This replica's part of one limit for one destination. It is leased while any replica uses that
 * destination, and is otherwise an even part. Times are in seconds.
 */
abstract class Share {
  private static final double WANTED_FOR = 300;

  /** Longer than the holdings of a dead replica last. */
  private static final double LONGEST_JOIN = 6;

  /** The limit's key, a line break and the destination. */
  final String id;

  final String key;
  final Contact contact;

  /** Null while Redis keeps no such limit. */
  @Nullable Lease lease;

  /** Whether some replica may not yet have heard of the limit, and reported what it holds of it. */
  boolean isYoung;

  /** Whether it may be using permits that Redis has not granted. */
  boolean borrows;

  /** What the other replicas wanted at the last beat. */
  Demand others = Demand.NONE;

  /** Without Redis, the limit in that lease would then stand in the way of a higher one. */
  boolean hasChangedSinceItsLease;

  private double lastUse = Double.NEGATIVE_INFINITY;
  private double firstLease = Double.POSITIVE_INFINITY;

  Share(String id, Contact contact) {
    this.id = id;
    key = keyIn(id);
    this.contact = contact;
  }

  /** Takes the limit from the policy file, as it is now. */
  abstract void follow(Policy policy);

  /** Reads what the calls did since the last beat. */
  abstract void measure(double now);

  abstract Claim claim(double now);

  /** The claim is null if Redis has told of a limit that this replica did not know. */
  abstract void apply(Lease lease, @Nullable Claim claim, double now);

  /** Keeps calls going while no new lease does. */
  abstract void coast(double now);

  /** Redis is out of reach, so it takes its last share or an even one, whichever is more. */
  abstract void fallBack(double now);

  final void leased(Lease next, @Nullable Claim claim, double now) {
    boolean wasYoung = lease == null || isYoung || next.age < lease.age;
    isYoung = wasYoung && next.age < 3 * (Fleet.BEAT + contact.roundTrip);
    lease = next;
    hasChangedSinceItsLease = false;
    firstLease = Math.min(firstLease, now);
    if (!contact.isSettling) {
      others = next.total.without(claim == null ? Demand.NONE : claim.demand);
    }
    apply(next, claim, now);
  }

  static String keyIn(String id) {
    return id.substring(0, id.indexOf('\n') + 1);
  }

  static boolean hasDestination(String id) {
    return !id.endsWith("\n");
  }

  void forgotten() {
    lease = null;
    hasChangedSinceItsLease = false;
    others = Demand.NONE;
  }

  final void used(double now) {
    lastUse = now;
  }

  final boolean wasUsedWithin(double seconds, double now) {
    return now - lastUse < seconds;
  }

  boolean isWanted(double now) {
    return !hasDestination(id) || wasUsedWithin(WANTED_FOR, now);
  }

  /**
   * Whether this replica is so new that the others, or those that it replaces, still hold all that
   * is spare. It then borrows what they do not use, or its first calls would fail in an idle fleet.
   */
  final boolean isJoining(double now) {
    return now - firstLease < (contact.anyIsSilent ? LONGEST_JOIN : Contact.HAND_OVER);
  }
}
