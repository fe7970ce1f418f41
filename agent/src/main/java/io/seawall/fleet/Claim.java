package io.seawall.fleet;

/** What a replica tells Redis about one limit. */
final class Claim {
  final Share share;

  /** Redis forgets a limit that no replica wants, once its bucket is full. */
  boolean wanted;

  /** The permits, or the tokens in a full bucket, by this replica's policy file. */
  double size;

  /** Tokens a second, or 0 for a bulkhead. */
  double rate;

  /** The tokens that the replica takes to be in the bucket, in case Redis has lost it. */
  double level;

  /** The tokens that Redis is known to have been paid, and those that are spent since. */
  long paid;

  long spent;

  /** What other replicas must give up for this one. */
  long need;

  /** What it would take if nobody needed it. */
  long ask;

  /** The permits that it may use whatever the answer is. */
  long using;

  Demand demand = Demand.NONE;

  Claim(Share share) {
    this.share = share;
  }
}
