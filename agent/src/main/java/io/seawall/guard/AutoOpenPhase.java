package io.seawall.guard;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

/**
 * An open breaker under {@code open: auto}. It lets a probe through after each pause, whether or
 * not the last one has ended, and rejects other calls only while failures keep coming. The pause is
 * a twentieth of the outage so far, so the calls lost after a recovery are few beside those that
 * the outage cost.
 */
final class AutoOpenPhase implements BreakerPermit {
  private static final long SHORTEST_PAUSE = MILLISECONDS.toNanos(5);
  private static final long LONGEST_PAUSE = SECONDS.toNanos(1);
  private static final int PAUSES_IN_OUTAGE = 20;
  private static final long JITTER = MILLISECONDS.toNanos(2);

  /** With no failure for this long, the outage is taken to be over. */
  static final long QUIET_NANOS = SECONDS.toNanos(10);

  final String reason;

  private final Breaker breaker;
  private final long downSince;
  private final Turns probes;

  /** Calls with more time than this pass, since no call with as much has failed. */
  private long longestRejected;

  private long slowestFailure;
  private long lastFailure;
  private long nextConnect;
  private long connectsPassUntil;

  /** If the destination is still down, a failure comes by then. */
  private long failureDue;

  private boolean probedSinceFailure;
  private boolean bodiesFail;
  private int successes;

  /** {@code cutShort} is whether only attempts that their callers' deadlines ended have failed. */
  AutoOpenPhase(Breaker breaker, String reason, FailureRun run, boolean cutShort, long now) {
    this.breaker = breaker;
    this.reason = reason;
    downSince = run.since();
    slowestFailure = run.slowest();
    longestRejected = cutShort ? slowestFailure : Long.MAX_VALUE;
    probes = new Turns(now + pause(now));
    nextConnect = now;
    connectsPassUntil = now;
    noteFailure(run.endsInABody(), now);
  }

  /** Whether an attempt with this much time may go ahead. */
  synchronized boolean admits(Role role, RequestKind request, long timeLeft, long now) {
    if (!role.mayBeRejected || timeLeft > longestRejected || !isRejecting(now)) {
      return true;
    }
    boolean admitted =
        role == Role.CONNECT ? admitsConnect(now) : probes.tryTake(request, pause(now), now);
    if (admitted && !probedSinceFailure) {
      // Where failures come at once, a probe that has not failed yet is already good news.
      probedSinceFailure = true;
      failureDue = now + 2 * slowestFailure + JITTER;
    }
    return admitted;
  }

  /** Otherwise it lets all calls through, until the next outcome decides. */
  synchronized boolean isRejecting(long now) {
    return now - failureDue < 0;
  }

  synchronized boolean hasLapsed(long now) {
    return !isRejecting(now) && now - lastFailure >= QUIET_NANOS;
  }

  @Override
  public void record(Outcome outcome, long start, long now) {
    if (outcome == Outcome.FAILURE) {
      failed(false, start, now);
    } else if (outcome != Outcome.IGNORED) {
      succeeded(true, now);
    }
  }

  @Override
  public synchronized void recordCutShort(long start, long now) {
    // A call with far less time than the failures took says nothing new.
    if (now - start >= slowestFailure / 2) {
      slowestFailure = Math.max(slowestFailure, now - start);
      longestRejected = Math.max(longestRejected, slowestFailure);
      noteFailure(false, now);
    }
  }

  /** Its statement is the real probe, and others may need a connection to become one. */
  @Override
  public synchronized void recordConnected() {
    long now = breaker.now();
    connectsPassUntil = now + pause(now);
  }

  @Override
  public BreakerPermit answered(long now) {
    if (succeeded(false, now)) {
      return UNCOUNTED;
    }
    return new BreakerPermit() {
      @Override
      public void record(Outcome outcome, long start, long end) {
        if (outcome == Outcome.FAILURE) {
          failed(true, start, end);
        } else {
          AutoOpenPhase.this.record(outcome, start, end);
        }
      }
    };
  }

  synchronized void failed(boolean inBody, long start, long now) {
    slowestFailure = Math.max(slowestFailure, now - start);
    longestRejected = Long.MAX_VALUE;
    noteFailure(inBody, now);
  }

  /** Returns whether it counted, which headers do not while it is the bodies that fail. */
  boolean succeeded(boolean whole, long now) {
    if (breaker.passesOn(this, whole, now)) {
      return true;
    }
    boolean enough;
    synchronized (this) {
      if (bodiesFail && !whole) {
        return false;
      }
      enough = ++successes >= breaker.settings.probes;
      probes.endPause(now);
    }
    if (enough) {
      breaker.closeAfterProbes(this, now);
    }
    return true;
  }

  private void noteFailure(boolean inBody, long now) {
    bodiesFail = inBody;
    lastFailure = now;
    successes = 0;
    probedSinceFailure = false;
    failureDue = now + pause(now) + LONGEST_PAUSE;
  }

  private boolean admitsConnect(long now) {
    if (now - connectsPassUntil < 0) {
      return true;
    }
    if (now - nextConnect < 0) {
      return false;
    }
    nextConnect = now + pause(now);
    return true;
  }

  private long pause(long now) {
    long share = (now - downSince) / PAUSES_IN_OUTAGE;
    return breaker.staggered(Math.max(SHORTEST_PAUSE, Math.min(LONGEST_PAUSE, share)));
  }
}
