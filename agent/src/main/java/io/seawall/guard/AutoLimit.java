package io.seawall.guard;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Finds a bulkhead's limit. There is none until there are signs of overload, since even a short
 * experiment rejects calls. Each change is then an experiment: a cut is kept if latency or failures
 * fell and the good throughput did not, and a raise if it did not just lengthen the queue.
 */
final class AutoLimit {
  static final int NO_LIMIT = Integer.MAX_VALUE;
  static final int LOWEST = 4;

  private static final long SHORTEST_ROUND = MILLISECONDS.toNanos(100);
  private static final long LONG_ROUND = SECONDS.toNanos(2);
  private static final int WATCHING_SAMPLES = 4;
  private static final int JUDGING_SAMPLES = 40;
  private static final int MOST_ROUNDS_BETWEEN_RAISES = 8;
  private static final double RAISE = 1.5;
  private static final double MILD_CUT = 0.6;

  /** A limit that has rejected nothing for this long is lifted. */
  private static final long UNNEEDED = SECONDS.toNanos(2);

  /** One call in this time passes any limit, or calls that hang would hide a recovery. */
  private static final long TRICKLE = SECONDS.toNanos(1);

  private static final long FIRST_REST = SECONDS.toNanos(10);
  private static final long LONGEST_REST = SECONDS.toNanos(300);

  private final boolean inbound;
  private final Pace pace;
  private final Turns trickle;

  private volatile int limit = NO_LIMIT;
  private boolean stalled;
  private long changedAt;
  private long lastNeeded;

  /** Null after a change, until a call that began under the new limit has ended. */
  private @Nullable Round round;

  /** During an experiment, what it is compared with. */
  private @Nullable Round before;

  /** The latest round in which no call failed. */
  private @Nullable Round lastServed;

  private int limitBefore;
  private int roundsHeld;

  /** Few at first, since one experiment may have been misjudged. */
  private int roundsToHold = 1;

  /** After a cut that did not help, failures start no other for a time. */
  private long restUntil;

  private long rest = FIRST_REST;

  private GrowingQueue queue = new GrowingQueue();
  private BusyWorkers workers = new BusyWorkers();
  private final BusyCores cores;
  private final Losses losses;

  AutoLimit(boolean inbound, long timeout, LongSupplier cpuNanos, long now) {
    this.inbound = inbound;
    pace = new Pace(inbound, timeout);
    changedAt = now;
    trickle = new Turns(now);
    restUntil = now;
    cores = new BusyCores(cpuNanos);
    losses = new Losses(now);
  }

  int limit() {
    return limit;
  }

  synchronized void setTimeout(long nanos) {
    pace.setTimeout(nanos);
  }

  /** A call arrives. If it may go ahead, this adds it to those in flight and returns true. */
  synchronized boolean admit(
      RequestKind request, long now, AtomicInteger inFlight, boolean othersWait) {
    liftIfUnneeded(now);
    int inUse = inFlight.get();
    boolean full = limit != NO_LIMIT && (inUse >= limit || othersWait);
    boolean admitted = !full || trickle.tryTake(request, (long) scaled(TRICKLE, 4), now);
    if (admitted) {
      inFlight.incrementAndGet();
    }
    lastNeeded = full ? now : lastNeeded;
    if (round != null) {
      round.advance(now, inUse);
      round.arrivals++;
      round.rejections += admitted ? 0 : 1;
    } else if (before != null
        && (double) (now - changedAt) > 2 * before.backlogNanos() + scaled(TRICKLE, 4)) {
      // The calls in flight do not drain as a queue would.
      giveUp(now);
    }
    if (inbound && limit == NO_LIMIT) {
      workers.arrived(now, inUse + 1);
    }
    return admitted;
  }

  /** Takes note of a call that has ended, and that {@code inUse} still counts. */
  synchronized void sample(long start, long now, boolean failed, int inUse) {
    liftIfUnneeded(now);
    if (failed) {
      failed(start, now, inUse);
    } else {
      succeeded(start, now);
    }
    Round current = round;
    if (current == null) {
      double settling = before == null ? 0 : pace.abandonedWork(before);
      boolean fresh = !failed && (double) (start - changedAt) >= settling;
      round = !stalled && (limit == NO_LIMIT || fresh) ? new Round(now) : null;
      return;
    }
    current.advance(now, inUse);
    current.ended(now - start, failed);
    if (isOver(current)) {
      round = new Round(now);
      lastServed = current.losses == 0 ? current : lastServed;
      if (limit == NO_LIMIT) {
        watch(current, now);
      } else if (before == null) {
        hold(current, now);
      } else if (limit > limitBefore) {
        judgeRaise(before, current, now);
      } else {
        judgeCut(before, current, now);
      }
    }
  }

  private void failed(long start, long now, int inUse) {
    if (losses.isStallAfter(start, now, pace.shortestHang()) && inUse > LOWEST && !stalled) {
      // There is no good throughput to lose.
      change(LOWEST, null, now);
      stalled = true;
    }
  }

  private void succeeded(long start, long now) {
    pace.succeededAfter(now - start);
    if (losses.isOverflow() && lastServed != null) {
      // With no limit, the queue would fill again at once.
      pace.overflowedAt(losses.hangNanos());
      change(pace.needs(lastServed), null, now);
      roundsToHold = 1;
    } else if (stalled) {
      lift(now);
    }
    losses.succeeded(start, now);
  }

  private boolean isOver(Round current) {
    if (limit == NO_LIMIT) {
      return current.samples() >= WATCHING_SAMPLES && current.nanos() >= SHORTEST_ROUND;
    }
    return (current.samples() >= JUDGING_SAMPLES || current.nanos() >= scaled(LONG_ROUND, 20))
        && current.nanos() >= Math.max((double) SHORTEST_ROUND, current.latencySeen())
        && current.nanos() >= current.latencyOfLosses();
  }

  /** Looks for signs of overload, while there is no limit. */
  private void watch(Round ended, long now) {
    Round queued = queue.after(ended);
    Round busy = inbound ? workers.after(ended) : null;
    Round starved = inbound ? cores.after(ended, pace.isSlow(ended)) : null;
    Round lossy = losses.after(ended, pace.baseline);
    if (queued != null && pace.hasLongQueue(queued)) {
      // A queue that creeps looks just like a dependency that gets slower by degrees.
      boolean certain = queued.arrivals > 1.25 * queued.samples();
      cut(queued, Math.min(certain ? pace.needs(queued) : NO_LIMIT, MILD_CUT * queued.inUse), now);
    } else if (busy != null && (pace.isSlow(ended) || pace.mayHideQueue(busy))) {
      cut(busy, MILD_CUT * busy.inUse, now);
    } else if (starved != null && pace.mayHideQueue(starved) && now - restUntil >= 0) {
      cut(starved, MILD_CUT * starved.concurrency(), now);
    } else if (lossy != null && now - restUntil >= 0) {
      cutForLosses(lossy, now);
    } else if (ended.successes > 0) {
      pace.learnFrom(ended);
    }
  }

  /** Starts the next experiment on a limit that is in use, if one is due. */
  private void hold(Round ended, long now) {
    // So that a baseline which is too high is put to the test in time.
    pace.baseline = 0.99 * Math.min(pace.baseline, ended.latencyImplied());
    if (ended.rejections == 0) {
      return;
    }
    if (++roundsHeld >= roundsToHold || ended.rejections < ended.arrivals / 10.0) {
      change(RAISE * limit, ended, now);
    } else if (roundsHeld == 1) {
      cutFurtherIfDue(ended, now);
    }
  }

  private void cutFurtherIfDue(Round ended, long now) {
    if (now - restUntil < 0) {
      return;
    }
    if (pace.needs(ended) < MILD_CUT * limit) {
      cut(ended, pace.needs(ended), now);
    } else if (Losses.areRefusals(ended) || Losses.areTimeoutsOfAQueue(ended, pace.baseline)) {
      cutForLosses(ended, now);
    } else if (pace.mayHideQueue(ended)) {
      cut(ended, MILD_CUT * limit, now);
    }
  }

  private void cutForLosses(Round ended, long now) {
    cut(
        ended,
        Losses.areRefusals(ended)
            ? Math.min(limit - 1, Math.floor(0.9 * ended.concurrencyAtLosses()))
            : MILD_CUT * ended.concurrency(),
        now);
  }

  private void cut(Round ended, double to, long now) {
    if (Math.max(LOWEST, Math.ceil(to)) < limit) {
      change(to, ended, now);
    }
  }

  private void judgeCut(Round earlier, Round trial, long now) {
    double tolerance = Math.max(0.1, Math.min(0.25, 1.5 * trial.errorBeside(earlier)));
    boolean costsThroughput = trial.throughput() < (1 - tolerance) * earlier.throughput();
    boolean helps = trial.isClearlyQuickerThan(earlier) || trial.losesClearlyLessThan(earlier);
    if (helps && !costsThroughput) {
      keep();
      rest = FIRST_REST;
      cutFurtherIfDue(trial, now);
      return;
    }
    // The limit left the destination idle, and so showed its latency without a queue.
    pace.baseline = trial.latencyImplied();
    double milder = pace.needs(earlier);
    if (milder > limit && milder < MILD_CUT * Math.min(limitBefore, earlier.inUse)) {
      int original = limitBefore;
      change(milder, earlier, now);
      limitBefore = original;
    } else {
      giveUp(now);
    }
  }

  private void judgeRaise(Round earlier, Round trial, long now) {
    // A server short of CPU takes requests in too slowly to fill the new limit.
    double rise = Math.max(1.1, Math.min(RAISE, trial.concurrency() / earlier.concurrency()));
    boolean queues = trial.latencySeen() > Math.sqrt(rise) * earlier.latencySeen();
    if (queues || earlier.losesClearlyLessThan(trial)) {
      change(limitBefore, null, now);
      roundsToHold = Math.min(2 * roundsToHold, MOST_ROUNDS_BETWEEN_RAISES);
    } else if (trial.rejections > 0) {
      change(RAISE * limit, trial, now);
    } else {
      keep();
    }
  }

  /** Takes back an experiment. */
  private void giveUp(long now) {
    change(limitBefore, null, now);
    roundsToHold = 1;
    restUntil = now + rest;
    rest = Math.min(2 * rest, LONGEST_REST);
  }

  private void keep() {
    before = null;
    roundsHeld = 0;
    roundsToHold = 1;
  }

  /** A service whose calls take seconds needs longer times. */
  private double scaled(long nanos, int latencies) {
    return stalled && !losses.isOverflow()
        ? (double) nanos
        : Math.max((double) nanos, latencies * pace.baseline);
  }

  private void liftIfUnneeded(long now) {
    if (limit != NO_LIMIT && now - lastNeeded >= scaled(UNNEEDED, 10)) {
      lift(now);
    }
  }

  private void lift(long now) {
    change(NO_LIMIT, null, now);
  }

  /** {@code comparedWith} makes it an experiment. */
  private void change(double to, @Nullable Round comparedWith, long now) {
    limitBefore = limit;
    limit = (int) Math.max(LOWEST, Math.ceil(to));
    before = comparedWith;
    stalled = false;
    round = null;
    roundsHeld = 0;
    changedAt = now;
    lastNeeded = now;
    queue = new GrowingQueue();
    workers = new BusyWorkers();
    cores.forgetRounds();
    losses.forgetRounds();
  }
}
