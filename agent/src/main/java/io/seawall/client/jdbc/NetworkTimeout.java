package io.seawall.client.jdbc;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.sql.Connection;
import java.sql.SQLException;

/** The last resort where no socket is known, since a driver's {@code abort} may itself block. */
final class NetworkTimeout {
  static final int UNCHANGED = -1;

  private NetworkTimeout() {}

  /** Lets reads fail soon after the cancel and the abort have had their turn. */
  static int shorten(Connection connection, long limitNanos) {
    long millis = NANOSECONDS.toMillis(limitNanos) + NANOSECONDS.toMillis(2 * Stop.GRACE_NANOS);
    try {
      int before = connection.getNetworkTimeout();
      if (millis > Integer.MAX_VALUE || (before > 0 && before <= millis)) {
        return UNCHANGED;
      }
      connection.setNetworkTimeout(Runnable::run, (int) millis);
      return before;
    } catch (SQLException | RuntimeException | AbstractMethodError unsupportedOrClosed) {
      return UNCHANGED;
    }
  }

  static void restore(Connection connection, int before) {
    if (before == UNCHANGED) {
      return;
    }
    try {
      connection.setNetworkTimeout(Runnable::run, before);
    } catch (SQLException | RuntimeException closed) {
      // The call closed or lost the connection.
    }
  }
}
