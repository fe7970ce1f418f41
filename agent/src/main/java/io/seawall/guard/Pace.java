package io.seawall.guard;

import static io.seawall.policy.settings.TimeoutSettings.NONE;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

/**
 * How long a destination takes and how long its callers wait, and what follows for an automatic
 * limit. Its owner locks it.
 */
final class Pace {
  /** The queue that an incoming request may find before any is rejected. */
  private static final long INBOUND_PATIENCE = MILLISECONDS.toNanos(500);

  private static final int ROUNDS_IN_BASELINE = 300;

  /** The latency without a queue; 0 until it is known. */
  double baseline;

  private final boolean inbound;
  private int baselineRounds;
  private long policysTimeout;

  /** The application's own timeout or a gateway's, where a queue has grown into it. */
  private long seenTimeout = NONE;

  Pace(boolean inbound, long timeout) {
    this.inbound = inbound;
    policysTimeout = timeout;
  }

  void setTimeout(long nanos) {
    policysTimeout = nanos;
  }

  void overflowedAt(long latency) {
    seenTimeout = latency;
  }

  void succeededAfter(long latency) {
    seenTimeout = latency > seenTimeout ? NONE : seenTimeout;
  }

  /** Takes a round with no limit. A slow one counts for little, since it may have had a queue. */
  void learnFrom(Round round) {
    baselineRounds = Math.min(baselineRounds + 1, ROUNDS_IN_BASELINE);
    int weight = isSlow(round) ? ROUNDS_IN_BASELINE : baselineRounds;
    baseline += (round.latencySeen() - baseline) / weight;
  }

  boolean isSlow(Round round) {
    return baseline > 0 && round.latencySeen() > 2 * baseline;
  }

  /** A failure that took this long was a wait, not a refusal. */
  double shortestHang() {
    return 2 * Math.min(baseline, timeout() / 3);
  }

  /** An outgoing call is rejected for a queue only once it would hardly be answered in time. */
  boolean hasLongQueue(Round round) {
    return round.backlogNanos() >= (inbound ? (double) INBOUND_PATIENCE : 0.8 * timeout());
  }

  /**
   * Whether a shorter queue is worth an experiment, whatever the baseline says. That of a service
   * which started under load has a queue in it.
   */
  boolean mayHideQueue(Round round) {
    return inbound && round.latencyImplied() >= INBOUND_PATIENCE / 2.5;
  }

  /** How long after this round the destination may still work for callers that have timed out. */
  double abandonedWork(Round round) {
    return round.backlogNanos() > timeout() ? round.backlogNanos() : 0;
  }

  /**
   * Twice the concurrency that this throughput needs without a queue, and room for chance. An
   * outgoing call may queue for a third of its timeout, and must be in time after a raise too.
   */
  double needs(Round round) {
    double busy = round.throughput() * baseline;
    double needed = 2 * busy + 3 * Math.sqrt(busy);
    if (inbound || Math.min(policysTimeout, seenTimeout) == NONE) {
      return needed;
    }
    double inOneTimeout = round.throughput() * timeout();
    return Math.max(inOneTimeout / 3, Math.min(inOneTimeout / 2, needed));
  }

  private double timeout() {
    return (double) Math.min(policysTimeout, seenTimeout);
  }
}
