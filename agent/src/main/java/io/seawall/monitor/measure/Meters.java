package io.seawall.monitor.measure;

import io.seawall.guard.BreakerState;
import io.seawall.guard.Guard;
import io.seawall.guard.Meter;
import io.seawall.guard.route.MeterSource;
import io.seawall.monitor.report.Gauge;
import io.seawall.monitor.report.Report;
import io.seawall.monitor.report.Traffic;
import io.seawall.policy.InboundPolicy;
import io.seawall.policy.Policy;
import io.seawall.policy.PolicyFile;
import io.seawall.policy.destination.Address;
import io.seawall.policy.destination.Destination;
import io.seawall.policy.destination.Protocol;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** All that is measured in this JVM. Its meters outlive reloads, so that counters only rise. */
public final class Meters implements MeterSource {
  /** This bounds the memory, the size of the report and the number of label values. */
  static final int MOST_METERS = 500;

  private final long since = System.currentTimeMillis();
  private final LongSupplier clock;
  private final Map<List<Object>, DestinationMeter> meters = new LinkedHashMap<>();
  private final Set<String> usedPolicies = new HashSet<>();
  private final Set<Address> calledServers = new HashSet<>();
  private final ListedPorts ports = new ListedPorts();

  /** Made at the first call, to spare the start-up. */
  private @Nullable CallerFinder finder;

  public Meters(LongSupplier clock) {
    this.clock = clock;
  }

  @Override
  public synchronized Meter of(Policy policy, Destination destination) {
    usedPolicies.add(labelOf(policy, destination.equals(Destination.INBOUND)));
    boolean isSocket = destination.protocol.has(Protocol.TIMED_BY_WAITS);
    Destination shown =
        isSocket && !policy.match.namesPortOf(destination) ? ports.shown(destination) : destination;
    List<Object> key = Arrays.asList(policy.name, policy.mode, shown);
    if (shown == null || (meters.size() >= MOST_METERS && !meters.containsKey(key))) {
      return meter(new ArrayList<>(), Traffic.OVERFLOW, "", null);
    }
    DestinationMeter meter = meter(key, policy.name, policy.mode.word(), shown);
    meter.timeout = policy.timeout;
    if (!isSocket) {
      calledServers.addAll(destination.addresses);
    }
    return meter;
  }

  @Override
  public synchronized boolean hasCallsTo(Address server) {
    return calledServers.contains(server);
  }

  public synchronized boolean hasSeenACall() {
    return !meters.isEmpty();
  }

  public void reloaded(PolicyFile file) {
    for (DestinationMeter meter : metersNow()) {
      meter.reloaded(file.policies);
    }
  }

  /** Fills in what has been measured. The guards give the present state. */
  public void describe(Report report, PolicyFile file, List<Guard> guards) {
    report.since = Instant.ofEpochSecond(since / 1000).toString();
    report.written = Instant.ofEpochSecond(System.currentTimeMillis() / 1000).toString();
    report.traffic.addAll(traffic(guards));
    report.unusedPolicies.addAll(unusedPolicies(file));
  }

  public List<Traffic> traffic(List<Guard> guards) {
    Map<Meter, Traffic> traffic = new LinkedHashMap<>();
    for (DestinationMeter meter : metersNow()) {
      traffic.put(meter, meter.traffic());
    }
    for (Guard guard : guards) {
      Traffic measured = traffic.get(guard.meter);
      if (measured != null) {
        addState(guard, measured);
      }
    }
    return new ArrayList<>(traffic.values());
  }

  private static void addState(Guard guard, Traffic traffic) {
    boolean shared =
        !traffic.destination.equals(DestinationMeter.bounded(guard.destination.toString()));
    for (Gauge gauge : Gauge.values()) {
      if (gauge.kind == Gauge.Kind.LEVEL || (gauge.kind == Gauge.Kind.LIMIT && !shared)) {
        traffic.gauges.merge(gauge, gauge.reader.applyAsLong(guard), Long::sum);
      }
    }
    BreakerState state = shared ? null : guard.breakerState();
    traffic.breaker = state == null ? "" : state.word();
  }

  private synchronized List<DestinationMeter> metersNow() {
    List<DestinationMeter> shown = new ArrayList<>();
    for (DestinationMeter meter : meters.values()) {
      // A client such as Lettuce connects before its first call shows what the server is.
      if (!calledServers.contains(meter.serverOnlySeenDialed())) {
        shown.add(meter);
      }
    }
    return shown;
  }

  private synchronized List<String> unusedPolicies(PolicyFile file) {
    List<String> labels = new ArrayList<>();
    for (Policy policy : file.policies) {
      labels.add(labelOf(policy, false));
    }
    for (InboundPolicy policy : file.inbound) {
      labels.add(labelOf(policy.limits, true));
    }
    labels.removeAll(usedPolicies);
    return labels;
  }

  private static String labelOf(Policy policy, boolean inbound) {
    return inbound ? policy.name + " (inbound)" : policy.name;
  }

  private DestinationMeter meter(
      List<Object> key, String policy, String mode, @Nullable Destination destination) {
    if (finder == null) {
      finder = new CallerFinder(clock);
    }
    DestinationMeter meter = meters.get(key);
    if (meter == null) {
      meter = new DestinationMeter(policy, mode, destination, finder);
      meters.put(key, meter);
    }
    return meter;
  }
}
