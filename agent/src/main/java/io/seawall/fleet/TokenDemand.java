package io.seawall.fleet;

import static io.seawall.fleet.Fleet.BEAT;

import io.seawall.guard.Tokens;

/** How many tokens this JVM's calls want, whether they get one, miss one or still wait. */
final class TokenDemand {
  private final Tokens tokens;
  private double measuredAt;
  private long missed;

  /** The tokens that had been taken at the last measurement. */
  long taken;

  /** Calls a second. */
  double current;

  /** The same with a longer memory. */
  double recent;

  /** From 1 on, calls come so often that a token leased for them will be used. */
  double callsPerBeat;

  TokenDemand(Tokens tokens, double now) {
    this.tokens = tokens;
    measuredAt = now;
  }

  /** Returns whether any call has wanted a token since the last time. */
  boolean measure(double bucketSize, double now) {
    long takenNow = tokens.taken();
    long missedNow = tokens.missed();
    double seconds = Math.max(BEAT, now - measuredAt);
    double calls = (takenNow - taken + missedNow - missed) * BEAT / seconds;
    // A call that waits is sure to take its token.
    calls = Math.max(calls, 0) + tokens.queued();
    callsPerBeat = Math.max(tokens.queued(), (callsPerBeat + calls) / 2);
    // A loop that retries at once must not crowd out the other replicas.
    double perSecond = Math.min(calls, bucketSize) / BEAT;
    current = Math.max(Math.min(tokens.queued(), bucketSize) / BEAT, (current + perSecond) / 2);
    recent += (perSecond - recent) * BEAT;
    taken = takenNow;
    missed = missedNow;
    measuredAt = now;
    return calls > 0;
  }
}
