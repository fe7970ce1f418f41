package io.seawall.monitor.measure;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.seawall.client.Frameworks;
import io.seawall.guard.BreakerState;
import io.seawall.guard.Count;
import io.seawall.guard.Meter;
import io.seawall.guard.Outcome;
import io.seawall.guard.Requester;
import io.seawall.guard.Role;
import io.seawall.jvm.log.Text;
import io.seawall.monitor.report.Caller;
import io.seawall.monitor.report.Gauge;
import io.seawall.monitor.report.Traffic;
import io.seawall.policy.Policy;
import io.seawall.policy.destination.Address;
import io.seawall.policy.destination.Destination;
import io.seawall.policy.settings.TimeoutSettings;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.LongAccumulator;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** The measurements of one destination under one policy and mode, in bounded memory. */
final class DestinationMeter implements Meter {
  private static final long SLOW_MICROS = 500_000;
  private static final int SAMPLES_PER_SECOND = 10;
  private static final int MOST_CALLERS = 20;
  private static final int MOST_CHANGES = 50;
  private static final int LONGEST_NAME = 300;

  private final String policy;
  private final String mode;
  private final @Nullable Destination destination;
  private final CallerFinder finder;
  private final Sampler sampler;
  private final LongAdder[] counts = new LongAdder[Count.values().length];
  private final Times latency = new Times();
  private final LongAdder latencySum = new LongAdder();
  private final Times connectLatency = new Times();
  private final LongAccumulator peak = new LongAccumulator(Math::max, 0);
  private final Map<String, Caller> callers =
      new LinkedHashMap<>(16, 0.75f, /* accessOrder= */ true);
  private final Deque<String> changes = new ArrayDeque<>();
  private volatile boolean hasBeenDialed;
  private volatile boolean hasFollowedASocket;
  private volatile long callsBeforePolicy;
  volatile TimeoutSettings timeout = TimeoutSettings.OFF;

  /** The destination is null for the meter that all share once the report is full. */
  DestinationMeter(
      String policy, String mode, @Nullable Destination destination, CallerFinder finder) {
    this.policy = policy;
    this.mode = mode;
    this.destination = destination;
    this.finder = finder;
    sampler = new Sampler(SAMPLES_PER_SECOND, finder.clock.getAsLong());
    for (int i = 0; i < counts.length; i++) {
      counts[i] = new LongAdder();
    }
  }

  static String bounded(String name) {
    return name.length() <= LONGEST_NAME ? name : name.substring(0, LONGEST_NAME) + "*";
  }

  @Override
  public boolean called(Role role, long now) {
    return called(role, now, Requester.THIS_THREAD);
  }

  @Override
  public boolean called(Role role, long now, Requester requester) {
    if (role == Role.UPKEEP) {
      return false;
    }
    if (role == Role.DIAL) {
      return dialed(now);
    }
    count(role == Role.CONNECT ? Count.CONNECTS : Count.CALLS);
    String name =
        role == Role.CONNECT || isInbound() ? null : finder.sample(sampler, now, requester);
    if (name != null) {
      synchronized (this) {
        caller(name).samples++;
      }
    }
    return name != null;
  }

  /** A connection may be opened once and kept for good, so the first is always sampled. */
  private boolean dialed(long now) {
    count(Count.CONNECTS);
    if (hasBeenDialed && !finder.maySample(sampler, now)) {
      return false;
    }
    hasBeenDialed = true;
    String name = finder.ofConnect();
    synchronized (this) {
      caller(name).samples++;
    }
    return true;
  }

  /** Unmatched calls so far are no gap any more if one of these is for their destination. */
  void reloaded(List<Policy> policies) {
    Destination own = destination;
    if (own != null && policy.equals(Traffic.UNMATCHED)) {
      boolean covered = policies.stream().anyMatch(each -> each.match.coversDestination(own));
      callsBeforePolicy = covered ? traffic().uses() : 0;
    }
  }

  /** Its server, if all that it has is connects that nothing followed. */
  @Nullable Address serverOnlySeenDialed() {
    boolean isBare = hasBeenDialed && !hasFollowedASocket && sum(Count.TIMEOUTS) == 0;
    return isBare && destination != null ? destination.addresses.get(0) : null;
  }

  @Override
  public void waiting(Role role, int calls) {
    peak.accumulate(calls);
  }

  @Override
  public void ended(Role role, Outcome outcome, long waitedNanos, boolean stream) {
    if (hasBeenDialed && !hasFollowedASocket) {
      hasFollowedASocket = true;
    }
    if (role == Role.DIAL) {
      // Its permit lasts until the first answer. The connect is reported when that is made.
      return;
    }
    long micros = NANOSECONDS.toMicros(waitedNanos);
    if (outcome == Outcome.FAILURE) {
      count(Count.FAILURES);
    } else if (role == Role.CONNECT || role == Role.UPKEEP) {
      connectLatency.record(micros);
    } else if (stream) {
      count(Count.SUCCESSES);
      count(Count.STREAMS);
    } else {
      count(Count.SUCCESSES);
      latency.record(micros);
      latencySum.add(micros);
      if (micros >= SLOW_MICROS && !isInbound()) {
        String name = finder.ofSlowCall();
        synchronized (this) {
          caller(name).slow.add(latency.bucketOf(micros), 1);
        }
      }
    }
  }

  @Override
  public void stillReading() {
    countLongRead(finder.ofSlowCall());
  }

  @Override
  public void stillWaiting(Thread waiter) {
    countLongRead(finder.ofSlowCallOn(waiter));
  }

  private synchronized void countLongRead(String className) {
    caller(className).longReads++;
  }

  @Override
  @SuppressWarnings("EnumOrdinal") // An index that never leaves this class.
  public void count(Count count) {
    counts[count.ordinal()].increment();
  }

  @Override
  public synchronized void breakerChanged(BreakerState state) {
    if (state == BreakerState.OPEN) {
      count(Count.BREAKER_OPENINGS);
    }
    if (changes.size() == MOST_CHANGES) {
      changes.removeFirst();
    }
    changes.addLast(Instant.ofEpochMilli(System.currentTimeMillis()) + " " + state.word());
  }

  @SuppressWarnings("EnumOrdinal") // An index that never leaves this class.
  private long sum(Count count) {
    return counts[count.ordinal()].sum();
  }

  Traffic traffic() {
    Traffic traffic = new Traffic();
    traffic.policy = policy;
    traffic.mode = mode;
    traffic.callsBeforePolicy = callsBeforePolicy;
    describeDestination(traffic);
    long longestAttempt = timeout.oneAttemptNanos;
    traffic.timeoutMicros =
        longestAttempt == TimeoutSettings.NONE ? 0 : NANOSECONDS.toMicros(longestAttempt);
    for (Count count : Count.values()) {
      traffic.counts.put(count, sum(count));
    }
    // Added here, so that no reading shows a part that is larger than its whole.
    traffic.counts.merge(Count.FAILURES, traffic.count(Count.TIMEOUTS), Long::sum);
    traffic.counts.merge(Count.CALLS, traffic.count(Count.FAILED_CONNECTS), Long::sum);
    latency.addTo(traffic.latency);
    traffic.latencySumMicros = latencySum.sum();
    connectLatency.addTo(traffic.connectLatency);
    traffic.gauges.put(Gauge.PEAK_CONCURRENCY, peak.get());
    synchronized (this) {
      traffic.breakerHistory.addAll(changes);
      callers.forEach((name, caller) -> traffic.caller(name).add(caller));
    }
    return traffic;
  }

  private void describeDestination(Traffic traffic) {
    if (destination == null) {
      traffic.destination = Traffic.OVERFLOW;
      return;
    }
    traffic.destination = bounded(destination.toString());
    traffic.protocol = isInbound() ? Traffic.INBOUND : destination.protocol.word;
    for (Address address : destination.addresses) {
      traffic.hosts.add(bounded(address.toString()));
    }
    traffic.database =
        destination.database == null ? "" : bounded(Text.printable(destination.database));
  }

  @SuppressWarnings("ReferenceEquality")
  private boolean isInbound() {
    return destination == Destination.INBOUND;
  }

  private Caller caller(String className) {
    String name = Frameworks.asOneCaller(className);
    boolean fits = callers.size() < MOST_CALLERS || callers.containsKey(name) || forgetACaller();
    return callers.computeIfAbsent(fits ? name : Caller.UNKNOWN, absent -> new Caller());
  }

  /**
   * The one that was seen longest ago, or those of the start-up would fill the list for good. One
   * that has been slow stays, since it may need a policy of its own.
   */
  private boolean forgetACaller() {
    for (Iterator<Caller> oldestFirst = callers.values().iterator(); oldestFirst.hasNext(); ) {
      Caller caller = oldestFirst.next();
      if (caller.longReads == 0 && caller.slow.count() == 0) {
        oldestFirst.remove();
        return true;
      }
    }
    return false;
  }
}
