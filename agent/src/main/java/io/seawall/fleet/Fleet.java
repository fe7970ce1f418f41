package io.seawall.fleet;

import io.seawall.guard.FleetLimits;
import io.seawall.jvm.log.Log;
import io.seawall.policy.PolicyFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.DoubleSupplier;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * This replica's shares of the fleet's limits. One thread calls {@link #beat}, and waits for Redis
 * with no lock held. Another calls {@link #coast} between beats, and never waits.
 */
public final class Fleet {
  /** In seconds. */
  public static final double BEAT = 0.25;

  private final Contact contact = new Contact();
  private final Shares shares;
  private final Seconds clock;

  /** Those that Redis keeps, which no guard may hold yet. */
  private Set<Share> leased = new HashSet<>();

  private volatile boolean hasJoined;

  /** Made late, since that sets up the JVM's security providers. */
  private @Nullable String replica;

  public Fleet(LongSupplier clock, DoubleSupplier random) {
    this.clock = new Seconds(clock);
    shares = new Shares(contact, random, this.clock);
  }

  public FleetLimits limits() {
    return shares;
  }

  /** Must come before the file's policies do. */
  public synchronized void follow(PolicyFile file) {
    contact.configuredReplicas = file.fleet == null ? 1 : file.fleet.replicas;
    shares.follow(file);
  }

  /** Whether its shares are the ones that Redis grants. */
  public boolean isLeasing() {
    return contact.isLeasing() && hasJoined;
  }

  public int replicas() {
    return contact.replicas();
  }

  public boolean hasBeenCalled() {
    return shares.hasBeenCalled;
  }

  /** Whether it has spent tokens that Redis should hear of before the JVM exits. */
  public synchronized boolean owesMuch() {
    return !contact.isCutOff
        && shares.inForce().stream()
            .anyMatch(share -> share instanceof TokenShare && ((TokenShare) share).owesMuch());
  }

  /** The replica keeps its id, or its former self would hold its permits after a new password. */
  public Ledger ledgerIn(Ledger.Store store, String name) {
    replica = replica != null ? replica : UUID.randomUUID().toString();
    return new Ledger(store, name, replica);
  }

  public void beat(Ledger ledger) {
    List<Claim> claims = claims();
    try {
      answered(claims, ledger.exchange(claims));
    } catch (IOException e) {
      failed(String.valueOf(e.getMessage()));
    } catch (RuntimeException | LinkageError fault) {
      failed(fault.getClass().getName());
      Log.fault("a beat of the fleet was lost", fault);
    }
  }

  public synchronized void coast() {
    double now = now();
    boolean fallsBack = contact.checkCutOff(now);
    // Calls may still be queued at a limit that a reload has removed.
    for (Share share : shares.all()) {
      if (contact.isCutOff && share.hasChangedSinceItsLease) {
        share.forgotten();
      }
      if (fallsBack) {
        share.fallBack(now);
      }
      share.coast(now);
    }
  }

  synchronized List<Claim> claims() {
    double now = now();
    contact.asked(now);
    List<Claim> claims = new ArrayList<>();
    int room = contact.roomForLimits;
    for (Share share : shares.inForce()) {
      share.measure(now);
      boolean wanted = share.isWanted(now);
      if (share.lease != null || (wanted && (!Share.hasDestination(share.id) || room-- > 0))) {
        Claim claim = share.claim(now);
        claim.wanted = wanted;
        claims.add(claim);
      } else if (wanted) {
        Log.once(
            "the fleet has "
                + Ledger.MOST_LIMITS
                + " limits in use, so those on further destinations are split evenly among its JVMs");
      }
    }
    return claims;
  }

  synchronized void failed(String why) {
    contact.failed(why);
  }

  synchronized void answered(List<Claim> claims, Ledger.Answer answer) {
    double now = now();
    contact.answered(answer, now);
    Map<Share, Claim> sent = new HashMap<>();
    claims.forEach(claim -> sent.put(claim.share, claim));
    // The share of unknown destinations comes before those that follow it.
    answer.leases.sort((one, other) -> one.id.compareTo(other.id));
    Set<Share> kept = new HashSet<>();
    for (Lease lease : answer.leases) {
      Share share = shares.named(lease.id);
      if (share != null) {
        share.leased(lease, sent.get(share), now);
        kept.add(share);
      }
    }
    leased.removeAll(kept);
    leased.forEach(Share::forgotten);
    leased = kept;
    hasJoined = kept.stream().noneMatch(share -> share.borrows);
  }

  private double now() {
    return clock.getAsDouble();
  }

  private static final class Seconds implements DoubleSupplier {
    private final LongSupplier nanos;
    private final long origin;

    Seconds(LongSupplier nanos) {
      this.nanos = nanos;
      origin = nanos.getAsLong();
    }

    @Override
    public double getAsDouble() {
      return (nanos.getAsLong() - origin) / 1e9;
    }
  }
}
