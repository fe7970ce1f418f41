package io.seawall.monitor.report;

import io.seawall.guard.Guard;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * The numbers of a destination that rise and fall. The report, the metrics, the MBeans and {@code
 * status} follow this table, as they follow {@link io.seawall.guard.Count}.
 */
@SuppressWarnings("ImmutableEnumChecker") // The readers hold no state.
public enum Gauge {
  WAITING_CALLS("waiting", Kind.LEVEL, Guard::permitsInUse, "Calls that wait on it now.", null),
  PEAK_CONCURRENCY(
      "peak-concurrency",
      Kind.PEAK,
      guard -> 0,
      "The most calls that have been in flight.",
      "Peak"),
  CONCURRENCY_LIMIT(
      "concurrency-limit",
      Kind.LIMIT,
      Guard::permitLimit,
      "The most calls at once, as set or as found by auto.",
      "Peak"),
  RATE_SHARE(
      "rate-share",
      Kind.LIMIT,
      Guard::rateSharePercent,
      "This JVM's part of a fleet's rate limit, in percent.",
      null);

  /** How a gauge is added up and shown. */
  public enum Kind {
    /** It is summed over the destinations that share the report's {@code (other)} entry. */
    LEVEL,

    /** The meter keeps it, since it outlives a guard. It is no metric, as it never falls. */
    PEAK,

    /** It cannot be summed. 0 means that there is none, and is left out of metrics and status. */
    LIMIT
  }

  /** Its name in a report. Its metric and its MBean attribute are named after the constant. */
  public final String key;

  public final Kind kind;
  public final ToLongFunction<Guard> reader;
  public final String meaning;

  /**
   * Its heading in {@code status}, if it is shown. Gauges that share one appear as {@code 7/50}.
   */
  public final @Nullable String column;

  Gauge(
      String key,
      Kind kind,
      ToLongFunction<Guard> reader,
      String meaning,
      @Nullable String column) {
    this.key = key;
    this.kind = kind;
    this.reader = reader;
    this.meaning = meaning;
    this.column = column;
  }

  /** Whether the value says something, which 0 for a limit does not. */
  public boolean isSet(long value) {
    return kind != Kind.LIMIT || value != 0;
  }
}
