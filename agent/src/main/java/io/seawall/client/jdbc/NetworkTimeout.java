package io.seawall.client.jdbc;

import static io.seawall.client.jdbc.Cancellation.GRACE_NANOS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.seawall.client.jdbc.sql.SqlErrors;
import java.sql.Connection;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** Frees a caller whose socket is unknown, as a last resort: {@code abort} may itself block. */
final class NetworkTimeout {
  static final int UNCHANGED = -1;

  private NetworkTimeout() {}

  /** Makes reads fail once the cancel and the abort have had their time. Returns the old value. */
  static int shorten(@Nullable Connection connection, long limitNanos) {
    if (connection == null) {
      return UNCHANGED;
    }
    long millis = NANOSECONDS.toMillis(limitNanos) + NANOSECONDS.toMillis(2 * GRACE_NANOS);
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

  /**
   * A little before it can strike, on the system's clock, which runs on while the JVM is paused.
   */
  static long endsAt(long limitNanos) {
    return System.nanoTime() + limitNanos + GRACE_NANOS;
  }

  static boolean caused(Throwable failure, long endsAt) {
    return System.nanoTime() - endsAt >= 0 && SqlErrors.blamesDestination(failure);
  }

  static void restore(@Nullable Connection connection, int before) {
    if (connection == null || before == UNCHANGED) {
      return;
    }
    try {
      connection.setNetworkTimeout(Runnable::run, before);
    } catch (SQLException | RuntimeException closed) {
      // The call closed or lost the connection.
    }
  }
}
