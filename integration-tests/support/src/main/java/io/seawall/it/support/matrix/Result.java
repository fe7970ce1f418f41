package io.seawall.it.support.matrix;

import io.seawall.it.support.rig.Outcome;
import java.util.List;
import java.util.Optional;

/**
 * What happened in one cell.
 *
 * @param outcome empty if the caller was still blocked when patience ran out
 * @param stopped whether the server had no work left, and got none later
 * @param recovered whether the next call after healing succeeded
 * @param problems each way in which the cell fell short of Seawall's promise
 */
public record Result(
    Cell cell,
    Optional<? extends Outcome> outcome,
    boolean stopped,
    boolean recovered,
    List<String> problems) {

  /** The time from when the caller was due to be free until it was. Empty unless it timed out. */
  Optional<Long> lateness() {
    return outcome
        .filter(ended -> cell.fault().endsAtTheTimeout())
        .filter(ended -> ended.millis() >= cell.timeoutMillis() - Outcome.EARLY_MILLIS)
        .map(ended -> ended.millis() - cell.timeoutMillis() - cell.graceMillis());
  }

  boolean isOnTime() {
    return outcome.isPresent()
        && problems.isEmpty()
        && lateness().orElse(0L) <= Lateness.BOUND_MILLIS;
  }
}
