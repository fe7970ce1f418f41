package io.seawall.fleet;

/** What one replica, or several together, want of a limit. Redis keeps the sum. */
final class Demand {
  static final Demand NONE = new Demand(0, 0, 0, 0);

  /** Calls a second, or permits. */
  final double current;

  /** The same with a longer memory. */
  final double recent;

  /** The replicas that want more permits than is fair. */
  final double greedy;

  /** The permits that the rest want. */
  final double modest;

  Demand(double current, double recent, double greedy, double modest) {
    this.current = current;
    this.recent = recent;
    this.greedy = greedy;
    this.modest = modest;
  }

  Demand without(Demand part) {
    return new Demand(
        Math.max(0, current - part.current),
        Math.max(0, recent - part.recent),
        Math.max(0, greedy - part.greedy),
        Math.max(0, modest - part.modest));
  }
}
