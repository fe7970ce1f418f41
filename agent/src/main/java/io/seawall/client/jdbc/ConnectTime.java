package io.seawall.client.jdbc;

import static io.seawall.policy.settings.TimeoutSettings.NONE;

import io.seawall.guard.Permit;

/**
 * The time of a login or a borrow. A pool may open or check all its connections within one borrow,
 * and a plain limit on the whole would cost it healthy ones.
 */
final class ConnectTime {
  private final Permit permit;
  private long since;
  private boolean poolHasLoggedIn;
  private int checksTimedOut;

  ConnectTime(Permit permit) {
    this.permit = permit;
    since = permit.start();
  }

  synchronized long nanosLeft() {
    long allowance = permit.allowanceNanos();
    return allowance == NONE
        ? NONE
        : Math.max(0, allowance - (permit.guard.watchdog.now() - since));
  }

  /** What is left although the attempt's clock has rung. */
  synchronized long nanosGained() {
    return since == permit.start() ? 0 : nanosLeft();
  }

  void poolLoggedIn() {
    poolHasLoggedIn = true;
  }

  /**
   * Whether a login or a borrow within it may begin. A pool gives up all its first connections if
   * one fails, and might never start. So a login after a successful one gets the time anew.
   */
  boolean allowsAnother() {
    if (poolHasLoggedIn) {
      poolHasLoggedIn = false;
      restartUnlessOverdue();
    }
    return nanosLeft() > 0;
  }

  synchronized void restartUnlessOverdue() {
    if (nanosLeft() > 0) {
      since = permit.guard.watchdog.now();
    }
  }

  /**
   * A pool discards a connection whose check is cut, and checks the next. With no time left it
   * would discard them all, although only the first was dead or the deadline was merely near.
   */
  long nanosForACheck() {
    return Math.max(nanosLeft(), checksTimedOut < 2 ? Cancellation.GRACE_NANOS : 0);
  }

  boolean hasLostACheck() {
    return checksTimedOut > 0;
  }

  void checkTimedOut() {
    checksTimedOut++;
  }
}
