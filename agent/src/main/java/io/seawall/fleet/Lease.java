package io.seawall.fleet;

/** What Redis tells a replica about one limit. */
final class Lease {
  final String id;

  /** Of the limit in Redis, in seconds. */
  final double age;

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
    this.age = ageMillis / 1000;
    this.size = size;
    this.rate = rate;
    this.level = level;
    this.granted = granted;
    this.total = total;
  }
}
