package io.seawall.fleet;

/** What Redis tells a replica about one limit. */
final class Lease {
  /** By then every replica has heard of a new limit, and has reported what it holds of it. */
  private static final double YOUNG_MILLIS = 750;

  final String id;
  final boolean isYoung;

  /** This and the rate are the lowest of any replica's policy file. */
  final double size;

  final double rate;
  final double level;
  final long granted;
  final Demand total;

  Lease(
      String id,
      double ageMillis,
      double size,
      double rate,
      double level,
      long granted,
      Demand total) {
    this.id = id;
    this.isYoung = ageMillis < YOUNG_MILLIS;
    this.size = size;
    this.rate = rate;
    this.level = level;
    this.granted = granted;
    this.total = total;
  }
}
