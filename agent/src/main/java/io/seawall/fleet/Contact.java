package io.seawall.fleet;

import io.seawall.jvm.log.Log;
import org.jspecify.annotations.Nullable;

/** How this replica stands with Redis. Times are in seconds. */
final class Contact {
  /** A dropped connection that the next beats mend is no outage. */
  private static final double FAILING = 1;

  /** With no error by then, as in a name look-up that hangs, the others take it for dead. */
  private static final double SILENT = 5;

  /** The time that the others need to give up what a replica has claimed. */
  static final double HAND_OVER = 1;

  private static final int SLOW_ANSWERS_TO_LOG = 5;

  private static final double NEVER = Double.POSITIVE_INFINITY;

  volatile int configuredReplicas = 1;
  volatile boolean isCutOff;
  volatile boolean hasHeard;

  /** Whether it only reports, and keeps its shares, because the fleet's totals are not whole. */
  volatile boolean isSettling;

  boolean anyIsSilent;

  /** How many more limits Redis would keep. */
  volatile int roomForLimits = Ledger.MOST_LIMITS;

  /** How long the last answer took. */
  double roundTrip;

  private volatile int countedReplicas;
  private double askedAt;
  private long slowAnswers;
  private double unansweredSince = NEVER;
  private double settledAt;
  private @Nullable String failure;

  /** A new replica has no shares to keep, so it takes what Redis grants from the first beat. */
  private boolean hasSharesToKeep;

  int replicas() {
    return hasHeard ? countedReplicas : configuredReplicas;
  }

  boolean isLeasing() {
    return hasHeard && !isCutOff && !isSettling;
  }

  void asked(double now) {
    askedAt = now;
    unansweredSince = Math.min(unansweredSince, now);
  }

  void failed(String why) {
    if (isCutOff && !why.equals(failure)) {
      // A refused password may follow a server that was down.
      Log.once("Redis is still out of reach: " + why);
    }
    failure = why;
  }

  /** Returns true as an outage begins. */
  boolean checkCutOff(double now) {
    if (isCutOff || now - unansweredSince < (failure != null ? FAILING : SILENT)) {
      return false;
    }
    isCutOff = true;
    hasSharesToKeep = true;
    Log.warn(
        "cannot reach Redis, so each fleet limit falls back to "
            + (hasHeard
                ? "this JVM's last share or 1/" + replicas() + ", whichever is more"
                : "1/" + replicas() + " of it, by fleet.replicas")
            + ": "
            + (failure != null ? failure : "no answer"));
    return true;
  }

  void answered(Ledger.Answer answer, double now) {
    if (isCutOff) {
      Log.info("the fleet reaches Redis again");
      settledAt = now + HAND_OVER;
    } else if (hasSharesToKeep && !answer.knewThisReplica) {
      Log.warn(
          "Redis has no record of this JVM, which keeps its shares until the fleet has reported");
      settledAt = now + HAND_OVER;
    }
    isSettling = hasSharesToKeep && (answer.isSettling || now < settledAt);
    hasSharesToKeep |= !answer.isSettling;
    countedReplicas = isSettling ? Math.max(replicas(), answer.replicas) : answer.replicas;
    roundTrip = now - askedAt;
    slowAnswers = roundTrip > Fleet.BEAT ? slowAnswers + 1 : 0;
    if (slowAnswers == SLOW_ANSWERS_TO_LOG) {
      Log.warn("Redis takes over 250ms to answer, so the fleet's shares move slowly");
    }
    anyIsSilent = answer.anyIsSilent;
    long inUse = answer.leases.stream().filter(lease -> Share.hasDestination(lease.id)).count();
    roomForLimits = Ledger.MOST_LIMITS - (int) inUse;
    unansweredSince = NEVER;
    failure = null;
    isCutOff = false;
    hasHeard = true;
  }
}
