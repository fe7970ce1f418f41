package io.seawall.command.suggest;

import io.seawall.guard.Count;
import io.seawall.monitor.report.CallPolicy;
import io.seawall.monitor.report.Caller;
import io.seawall.monitor.report.Gauge;
import io.seawall.monitor.report.Latency;
import io.seawall.monitor.report.Traffic;
import io.seawall.policy.destination.Protocol;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What all the reports say of one destination. */
final class Evidence {
  /** The word of the protocol whose calls a match names by {@code call}. */
  static final String METHODS = Protocol.having("call", Protocol.all()).get(0).word;

  final String destination;
  final String protocol;
  final List<String> hosts;
  final String database;

  /** Where this stands for the methods that a policy names, that policy. */
  final @Nullable CallPolicy methods;

  final Latency latency = new Latency();
  final Map<String, Caller> callers = new TreeMap<>();
  long calls;
  long streams;
  long slowestConnectMicros;

  /** Of the JVM where it was highest, since limits are per JVM. */
  long peakConcurrency;

  /** Attempts that an enforced timeout ended, whose true length is unknown. */
  long cutShort;

  Evidence(Traffic first) {
    destination = first.destination;
    protocol = first.protocol;
    hosts = first.hosts;
    database = first.database;
    methods = null;
  }

  Evidence(CallPolicy methods) {
    destination = methods.name;
    protocol = METHODS;
    hosts = Collections.emptyList();
    database = "";
    this.methods = methods;
  }

  void add(Traffic traffic) {
    // Callers are sampled only among the calls that got a connection.
    calls += traffic.count(Count.CALLS) - traffic.count(Count.FAILED_CONNECTS);
    streams += traffic.count(Count.STREAMS);
    latency.add(traffic.latency);
    slowestConnectMicros = Math.max(slowestConnectMicros, traffic.connectLatency.max());
    peakConcurrency = Math.max(peakConcurrency, traffic.gauge(Gauge.PEAK_CONCURRENCY));
    cutShort += traffic.mode.equals("enforce") ? traffic.count(Count.TIMEOUTS) : 0;
    traffic.callers.forEach(
        (name, caller) -> callers.computeIfAbsent(name, key -> new Caller()).add(caller));
  }

  /** Whether a policy for this destination may have the section. */
  boolean canHave(String section) {
    return !Protocol.having(section, Protocol.named(Collections.singletonList(protocol))).isEmpty();
  }

  /** A policy for a host alone also matches the calls to each of its ports. */
  boolean lacksAPort() {
    return database.isEmpty() && hosts.stream().anyMatch(host -> !host.matches(".*:[0-9]+"));
  }

  boolean readsAtLength() {
    return callers.values().stream().anyMatch(caller -> caller.longReads > 0);
  }

  /** Whether slow calls are what this class does, as in a long poll, a download or a report. */
  boolean isSlowByNature(Caller caller) {
    long slow = caller.slow.count();
    boolean noAccident = slow >= 3 || caller.slow.max() >= TimeoutChoice.LONG_MICROS;
    return caller.longReads > 0 || (noAccident && 2.0 * slow >= fewestCallsOf(caller));
  }

  /** A low estimate, since a rare caller's one or two samples say little. */
  private double fewestCallsOf(Caller caller) {
    long samples = callers.values().stream().mapToLong(each -> each.samples).sum();
    return (caller.samples - 2 * Math.sqrt((double) caller.samples)) * calls / Math.max(1, samples);
  }
}
