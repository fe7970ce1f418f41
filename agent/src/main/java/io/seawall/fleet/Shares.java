package io.seawall.fleet;

import io.seawall.guard.FleetLimits;
import io.seawall.policy.InboundPolicy;
import io.seawall.policy.Mode;
import io.seawall.policy.Policy;
import io.seawall.policy.PolicyFile;
import io.seawall.policy.destination.Destination;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleSupplier;
import org.jspecify.annotations.Nullable;

/** Finds the share of a limit for a destination. One that nobody holds is collected. */
final class Shares implements FleetLimits {
  private static final String RATE = "rate-limit ";
  private static final String BULKHEAD = "bulkhead ";

  volatile boolean hasBeenCalled;

  private final Contact contact;
  private final DoubleSupplier random;
  private final DoubleSupplier clock;
  private final Map<String, WeakReference<Share>> byId = new HashMap<>();

  /** The limits of the policy file, by their keys. */
  private final Map<String, Policy> policies = new HashMap<>();

  private final List<Share> ofUnknownDestinations = new ArrayList<>();

  Shares(Contact contact, DoubleSupplier random, DoubleSupplier clock) {
    this.contact = contact;
    this.random = random;
    this.clock = clock;
  }

  synchronized void follow(PolicyFile file) {
    policies.clear();
    for (Policy policy : file.policies) {
      add(policy, false);
    }
    for (InboundPolicy policy : file.inbound) {
      add(policy.limits, true);
    }
    List<Share> unknown = new ArrayList<>();
    for (Map.Entry<String, Policy> limit : policies.entrySet()) {
      unknown.add(of(limit.getKey(), limit.getValue()));
    }
    ofUnknownDestinations.clear();
    ofUnknownDestinations.addAll(unknown);
  }

  private void add(Policy policy, boolean inbound) {
    if (policy.mode == Mode.OFF) {
      return;
    }
    if (policy.rateLimit != null && policy.rateLimit.fleetWide) {
      policies.put(key(RATE, policy, inbound), policy);
    }
    if (policy.bulkhead != null && policy.bulkhead.fleetWide) {
      policies.put(key(BULKHEAD, policy, inbound), policy);
    }
  }

  @Override
  public RateLimitPart rateLimit(Policy policy, Destination destination) {
    return (TokenShare) forGuard(RATE, policy, destination);
  }

  @Override
  public BulkheadPart bulkhead(Policy policy, Destination destination) {
    return (PermitShare) forGuard(BULKHEAD, policy, destination);
  }

  private Share forGuard(String kind, Policy policy, Destination destination) {
    hasBeenCalled |= policy.mode != Mode.OFF;
    return of(key(kind, policy, destination.equals(Destination.INBOUND)) + destination, policy);
  }

  /** Null for a limit that only other replicas' files have. */
  synchronized @Nullable Share named(String id) {
    Policy policy = policies.get(Share.keyIn(id));
    return policy == null ? null : of(id, policy);
  }

  synchronized List<Share> inForce() {
    List<Share> shares = all();
    shares.removeIf(share -> !policies.containsKey(share.key));
    return shares;
  }

  /** Each has the settings that the file now gives it, or last gave it. */
  synchronized List<Share> all() {
    List<Share> shares = new ArrayList<>();
    for (Iterator<WeakReference<Share>> all = byId.values().iterator(); all.hasNext(); ) {
      Share share = all.next().get();
      if (share == null) {
        all.remove();
        continue;
      }
      Policy policy = policies.get(share.key);
      if (policy != null) {
        share.follow(policy);
      }
      shares.add(share);
    }
    return shares;
  }

  private synchronized Share of(String id, Policy policy) {
    WeakReference<Share> known = byId.get(id);
    Share share = known == null ? null : known.get();
    if (share != null) {
      return share;
    }
    Share unknown = Share.hasDestination(id) ? of(Share.keyIn(id), policy) : null;
    if (id.startsWith(RATE)) {
      share =
          new TokenShare(id, policy, (TokenShare) unknown, contact, random, clock.getAsDouble());
    } else {
      share = new PermitShare(id, policy, (PermitShare) unknown, contact, random);
    }
    byId.put(id, new WeakReference<>(share));
    return share;
  }

  /** Replicas that only observe a limit share another, and so take nothing from the rest. */
  private static String key(String kind, Policy policy, boolean inbound) {
    return kind
        + (inbound ? "inbound " : "outbound ")
        + policy.mode.word()
        + " "
        + policy.name
        + "\n";
  }
}
