package io.seawall.it.fleet;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.IntSummaryStatistics;

/** Prints what a test measured, for the documentation. */
final class Figures {
  private Figures() {}

  @SuppressWarnings("AnnotateFormatMethod")
  static void print(String format, Object... values) {
    System.out.println("Measured: " + format.formatted(values));
  }

  /** Requires of every 10 s from the first call to the end at least 90% of the rate. */
  static void assertRateHeld(
      String title, Arrivals arrivals, double end, int perSecond, int mostPercent) {
    IntSummaryStatistics counts = arrivals.inAnyTenSeconds(arrivals.first(), end);
    double least = counts.getMin() * 10.0 / perSecond;
    double most = counts.getMax() * 10.0 / perSecond;
    String seconds = arrivals.bySecond(arrivals.first(), end);
    print("%s: %.1f to %.1f%% of %d/s in any 10 s; %s", title, least, most, perSecond, seconds);
    assertThat(least).as(seconds).isGreaterThanOrEqualTo(90);
    assertThat(most).as(seconds).isLessThanOrEqualTo(mostPercent);
  }
}
