package io.seawall.fleet;

import static io.seawall.fleet.Fleet.BEAT;

/** What a fleet may spend of a rate limit in the next beat. Each replica works it out alike. */
final class Budget {
  /** The seconds' worth that stays in the bucket, for calls that are yet to be reported. */
  private static final double RESERVE = 0.25;

  /** What is added to that in an overload, which pays back most of the burst that it began with. */
  private static final double PAY_BACK = 0.55;

  /** The part of a deviation that one beat corrects. More would swing, as reports come late. */
  private static final double GAIN = 0.25;

  /** The tokens above the reserve. */
  final double free;

  /** How many times over it covers the calls that are expected. */
  final double cover;

  /** The tokens that those calls will leave. */
  final double spare;

  /** The most tokens that a replica holds which are not set aside for it. */
  static double mostCredit(double rate) {
    return Math.max(1, Math.min(3, rate));
  }

  /** The tokens that an idle fleet may take at once. */
  static double burst(double rate, double size) {
    return new Budget(rate, size, size, 0).free;
  }

  Budget(double rate, double size, double level, double demand) {
    // A few calls that happen to come together are no overload.
    double surely = demand - 2 * Math.sqrt(demand);
    double overload = Math.max(0, Math.min(1, 8 * (surely / rate - 1)));
    free = level - (RESERVE + overload * PAY_BACK) * Math.min(rate, size);
    double expected = demand * BEAT;
    double tokens = Math.max(Math.max(0, rate * BEAT + GAIN * free), Math.floor(free));
    cover = tokens / Math.max(expected, Double.MIN_NORMAL);
    spare = Math.max(0, free - expected);
  }
}
