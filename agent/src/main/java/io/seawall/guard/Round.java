package io.seawall.guard;

/** What an automatic limit has seen over a stretch of time. Times are nanoseconds. */
final class Round {
  final long start;
  int arrivals;
  int rejections;
  int successes;
  int losses;

  /** The calls in flight at its end. */
  int inUse;

  private long end;
  private double successLatencies;
  private double successSquares;
  private double lossLatencies;

  /** Concurrency, integrated over time. */
  private double callNanos;

  // Of the concurrency that each call saw as it ended.
  private double seenSum;
  private double seenSquares;
  private double seenByLosses;

  Round(long start) {
    this.start = start;
    end = start;
  }

  /** {@code calls} were in flight until now. */
  void advance(long now, int calls) {
    if (now - end > 0) {
      callNanos += (double) calls * (double) (now - end);
      end = now;
    }
    inUse = calls;
  }

  void ended(long latency, boolean lost) {
    seenSum += inUse;
    seenSquares += (double) inUse * inUse;
    if (lost) {
      losses++;
      lossLatencies += (double) latency;
      seenByLosses += inUse;
    } else {
      successes++;
      successLatencies += (double) latency;
      successSquares += (double) latency * (double) latency;
    }
  }

  /** Adds the round that followed. */
  void append(Round next) {
    end = next.end;
    inUse = next.inUse;
    arrivals += next.arrivals;
    rejections += next.rejections;
    successes += next.successes;
    losses += next.losses;
    successLatencies += next.successLatencies;
    successSquares += next.successSquares;
    lossLatencies += next.lossLatencies;
    callNanos += next.callNanos;
    seenSum += next.seenSum;
    seenSquares += next.seenSquares;
    seenByLosses += next.seenByLosses;
  }

  long end() {
    return end;
  }

  int samples() {
    return successes + losses;
  }

  double nanos() {
    return (double) Math.max(1, end - start);
  }

  double concurrency() {
    return callNanos / nanos();
  }

  /** Good calls in a nanosecond. */
  double throughput() {
    return successes / nanos();
  }

  double lossShare() {
    return (double) losses / Math.max(1, samples());
  }

  /**
   * The latency seen varies least by chance, but lags behind a queue that is still growing. One
   * that has grown into the timeout grows no more.
   */
  boolean isClearlyQuickerThan(Round other) {
    return other.lossShare() > Losses.TOLERATED
        ? latencySeen() < 0.8 * other.latencySeen()
        : latencyImplied() < 0.8 * Math.max(other.latencyImplied(), other.backlogNanos());
  }

  /** By more than chance would explain. */
  boolean losesClearlyLessThan(Round other) {
    double share = other.lossShare();
    double error = Math.sqrt(share * (1 - share) * (1.0 / samples() + 1.0 / other.samples()));
    return lossShare() < share - Math.max(0.15 * share, 2 * error);
  }

  /** The mean of the good calls that ended. It lags behind a growing queue. */
  double latencySeen() {
    return successLatencies / Math.max(1, successes);
  }

  /** The standard deviation of the latency seen, as a share of it. */
  double scatter() {
    double mean = latencySeen();
    return Math.sqrt(Math.max(0, successSquares / Math.max(1, successes) - mean * mean)) / mean;
  }

  double latencyOfLosses() {
    return lossLatencies / Math.max(1, losses);
  }

  /** The latency by Little's law, which counts the calls that have not ended too. */
  double latencyImplied() {
    return callNanos / Math.max(1, samples());
  }

  /** How long the calls now in flight would take to drain. */
  double backlogNanos() {
    return inUse * nanos() / Math.max(1, samples());
  }

  double concurrencyAtLosses() {
    return seenByLosses / Math.max(1, losses);
  }

  double varianceOfConcurrency() {
    double mean = seenSum / samples();
    return seenSquares / samples() - mean * mean;
  }

  /** By how many standard errors the losses met a higher concurrency than the successes. */
  double lossesFollowConcurrency() {
    if (losses == 0 || successes == 0) {
      return 0;
    }
    double error = Math.sqrt((varianceOfConcurrency() + 0.1) * (1.0 / losses + 1.0 / successes));
    return (concurrencyAtLosses() - (seenSum - seenByLosses) / successes) / error;
  }

  /** The chance variation of the ratio of this throughput to another's. */
  double errorBeside(Round other) {
    return Math.sqrt(1.0 / Math.max(1, successes) + 1.0 / Math.max(1, other.successes));
  }
}
