package io.seawall.it.support.matrix;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;

/**
 * How late the timeouts of a group of cells were. A busy machine delays single cells, but hardly
 * moves the median.
 *
 * @param millis in ascending order
 */
record Lateness(List<Long> millis) {
  /** The bound that docs/fault-matrix.md gives. */
  static final long BOUND_MILLIS = 250;

  static Lateness of(List<Result> results) {
    return new Lateness(
        results.stream().flatMap(result -> result.lateness().stream()).sorted().toList());
  }

  int count() {
    return millis.size();
  }

  long median() {
    return millis.get(count() / 2);
  }

  long percentile99() {
    return millis.get((int) Math.ceil(0.99 * count()) - 1);
  }

  long worst() {
    return millis.get(count() - 1);
  }

  void assertMedianIsWithinTheBound(String group) {
    assertThat(median())
        .as("%s: the median lateness in ms, among %s", group, millis)
        .isLessThanOrEqualTo(BOUND_MILLIS);
  }
}
