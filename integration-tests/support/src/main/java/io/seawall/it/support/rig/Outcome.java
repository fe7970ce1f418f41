package io.seawall.it.support.rig;

import static org.assertj.core.api.Assertions.assertThat;

/** How a call ended, as the application saw it. Each protocol adds what its calls return. */
public interface Outcome {
  /**
   * How late one call may end on a busy machine. The fault matrix holds the median to a much
   * tighter bound, and the unit tests assert exact times on a fake clock.
   */
  int SLACK_MILLIS = 1000;

  /** The application's stopwatch and the agent's clock do not start at the same instant. */
  int EARLY_MILLIS = 20;

  long millis();

  boolean failed();

  /** Whether the exception that the caller caught is of this type. */
  boolean threw(Class<?> type);

  /** Whether the caller's thread was left with its interrupt flag set. */
  boolean interrupted();

  default boolean succeeded() {
    return !failed();
  }

  /** Asserts that the call ended when it was due, neither early nor much later. */
  default void assertDueAfter(long dueMillis) {
    assertEndedBetween(dueMillis, dueMillis);
  }

  /** For a call that may end at any time between these two. */
  default void assertEndedBetween(long earliestMillis, long dueMillis) {
    assertThat(millis())
        .as("duration of %s", this)
        .isBetween(earliestMillis - EARLY_MILLIS, dueMillis + SLACK_MILLIS);
  }
}
