package io.seawall.it.fleet;

/** The test's clock, in seconds. */
final class Time {
  private static final long ORIGIN = System.nanoTime();

  private Time() {}

  static double now() {
    return (System.nanoTime() - ORIGIN) / 1e9;
  }

  /** Lets the traffic run, and gives the time afterwards. */
  static double pass(double seconds) throws InterruptedException {
    Thread.sleep((long) (seconds * 1000));
    return now();
  }
}
