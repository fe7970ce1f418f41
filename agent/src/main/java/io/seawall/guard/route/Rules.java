package io.seawall.guard.route;

import io.seawall.policy.InboundPolicy;
import io.seawall.policy.Policy;
import io.seawall.policy.match.Match;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What is in force at one time. A reload replaces it whole. */
public final class Rules {
  final List<Policy> policies;
  final List<InboundPolicy> inbound;
  final @Nullable MeterSource meters;

  /**
   * During a drill, what the requests get that match nothing else. It has no limit and no meter.
   */
  final @Nullable InboundPolicy drillsInbound;

  private final BitSet namesClasses = new BitSet();
  private final Naming naming;

  /** Made when first needed. */
  private volatile @Nullable PathIndex paths;

  /** With meters or in a drill, calls that match no policy get a guard too. */
  public Rules(
      List<Policy> policies,
      List<InboundPolicy> inbound,
      @Nullable MeterSource meters,
      @Nullable InboundPolicy drillsInbound) {
    this.policies = new ArrayList<>(policies);
    if (meters != null || drillsInbound != null) {
      this.policies.add(Policy.UNMATCHED);
    }
    this.drillsInbound = drillsInbound;
    this.inbound = inbound;
    this.meters = meters;
    naming = new Naming(this.policies);
    for (int position = 0; position < policies.size(); position++) {
      namesClasses.set(position, policies.get(position).match.namesClasses());
    }
  }

  /** The first position from {@code from} on whose policy can cover this path. */
  int nextForPath(String path, int from) {
    PathIndex index = paths;
    if (index == null) {
      index = new PathIndex();
      for (int position = 0; position < policies.size(); position++) {
        for (String start : policies.get(position).match.pathStarts()) {
          index.add(start, position);
        }
      }
      paths = index;
    }
    return index.next(path.isEmpty() ? "/" : path, from);
  }

  /**
   * The first position from {@code from} on whose policy names no class, or is among those given.
   */
  int nextForCallers(BitSet named, int from) {
    int next = named.nextSetBit(from);
    return Math.min(namesClasses.nextClearBit(from), next < 0 ? policies.size() : next);
  }

  boolean namesAnyClass() {
    return !namesClasses.isEmpty();
  }

  /** The positions of the policies that name one of these classes. */
  BitSet namingAnyOf(Class<?>[] callers) {
    BitSet positions = new BitSet();
    Class<?> last = null;
    for (Class<?> caller : callers) {
      if (caller != last) {
        positions.or(naming.get(caller));
      }
      last = caller;
    }
    return positions;
  }

  private static final class Naming extends ClassValue<BitSet> {
    private final List<Policy> policies;

    Naming(List<Policy> policies) {
      this.policies = policies;
    }

    @Override
    protected BitSet computeValue(Class<?> type) {
      BitSet positions = new BitSet(0);
      for (int position = 0; position < policies.size(); position++) {
        Match match = policies.get(position).match;
        if (match.namesClasses() && match.coversClass(type.getName())) {
          positions.set(position);
        }
      }
      return positions;
    }
  }
}
