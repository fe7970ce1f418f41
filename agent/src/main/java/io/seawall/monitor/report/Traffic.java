package io.seawall.monitor.report;

import io.seawall.guard.Count;
import io.seawall.policy.Policy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The calls to one destination, under one policy in one mode. Empty text stands for none. */
public final class Traffic {
  /** The policy of calls that match none. */
  public static final String UNMATCHED = Policy.UNMATCHED.name;

  /** The policy and the destination of all that came after the report was full. */
  public static final String OVERFLOW = "(other)";

  public static final String INBOUND = "inbound";

  public String policy = "";
  public String mode = "";

  /** The word of a protocol, such as http, or {@link #INBOUND}. */
  public String protocol = "";

  public String destination = "";
  public final List<String> hosts = new ArrayList<>();
  public String database = "";

  /** The longest that the policy lets one attempt take, or 0. */
  public long timeoutMicros;

  /** Its {@link #uses} when a reload last brought a policy for the destination, if unmatched. */
  public long callsBeforePolicy;

  public final Map<Count, Long> counts = new EnumMap<>(Count.class);
  public final Map<Gauge, Long> gauges = new EnumMap<>(Gauge.class);

  /** Of the attempts that succeeded, other than streams and connects. */
  public final Latency latency = new Latency();

  public long latencySumMicros;
  public final Latency connectLatency = new Latency();

  public String breaker = "";

  /** The breaker's latest changes, oldest first, each as a time and a state. */
  public final List<String> breakerHistory = new ArrayList<>();

  public final Map<String, Caller> callers = new TreeMap<>();

  /** An empty entry for the destinations that find no room. */
  public static Traffic overflow() {
    Traffic others = new Traffic();
    others.destination = others.policy = OVERFLOW;
    return others;
  }

  /** What tells it from the others of its report, and finds it in another report. */
  public List<String> key() {
    return Arrays.asList(policy, mode, protocol, destination);
  }

  /** An empty entry with the same key. */
  public Traffic namesake() {
    Traffic empty = new Traffic();
    empty.policy = policy;
    empty.mode = mode;
    empty.protocol = protocol;
    empty.destination = destination;
    return empty;
  }

  public void addCounts(Traffic other) {
    other.counts.forEach((count, value) -> counts.merge(count, value, Long::sum));
  }

  public long count(Count count) {
    return counts.getOrDefault(count, 0L);
  }

  public long gauge(Gauge gauge) {
    return gauges.getOrDefault(gauge, 0L);
  }

  /** Its calls, or its connects where those are more, as for a socket that nothing follows. */
  public long uses() {
    return Math.max(count(Count.CALLS), count(Count.CONNECTS));
  }

  public boolean isUnmatched() {
    return policy.equals(UNMATCHED);
  }

  public Caller caller(String className) {
    return callers.computeIfAbsent(className, name -> new Caller());
  }
}
