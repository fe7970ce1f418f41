package io.seawall.client.jdbc;

import io.seawall.client.jdbc.connection.ConnectionState;
import io.seawall.client.jdbc.connection.DriverCall;
import io.seawall.client.jdbc.sql.SqlErrors;
import io.seawall.client.jdbc.sql.Vendor;
import io.seawall.guard.Problem;
import java.sql.BatchUpdateException;
import java.sql.SQLException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** What the application gets when a call's time has run out. */
enum OnTimeout {
  /** A failure, even if the driver returned: a cancelled query can yield wrong rows. */
  READ,
  /** A failure, unless the driver reports that the work is done and nothing puts that in doubt. */
  WRITE,
  /** The driver's word that it committed, or else an unknown outcome. */
  COMMIT,
  /** {@code false}. */
  CHECK,
  /** Nothing, since the connection is closed either way. */
  CLOSE;

  @Nullable Object answer(
      DriverTimeout.TimedOut timedOut, Problem timeout, DriverCall driverCall, JdbcThread thread)
      throws Throwable {
    ConnectionState state = driverCall.state();
    if (timedOut.failure == null && keepsResult(timedOut, driverCall)) {
      return timedOut.result;
    }
    state.transaction.timedOut(timeout.guard, this == COMMIT || driverCall.sql().commits());
    if (timedOut.dropped) {
      state.transaction.gone();
    }
    state.mustBeginAgain = state.vendor == Vendor.SQLITE && state.transaction.isUnderWay();
    AgentCalls.beginAgainIfNeeded(state, thread);
    if (this == CHECK) {
      return false;
    }
    if (this == CLOSE) {
      return null;
    }
    // An error that comes with the results says nothing of the writes before them.
    boolean confirmed = timedOut.failedOnServer && this == WRITE;
    SQLException ours =
        this == COMMIT
            ? SqlErrors.unknownCommit(timeout)
            : state.mayHaveCommitted(driverCall.sql(), confirmed)
                ? SqlErrors.unknownStatement(timeout, timedOut.dropped)
                : SqlErrors.timeout(timeout, timedOut.dropped);
    long[] counts = updateCounts(timedOut);
    throw thread.disguise(
        counts == null ? ours : SqlErrors.inBatch(ours, counts), timedOut.dropped);
  }

  private boolean keepsResult(DriverTimeout.TimedOut timedOut, DriverCall driverCall) {
    if (this != WRITE) {
      return this == COMMIT;
    }
    ConnectionState state = driverCall.state();
    // SQLite's cancel stays in force while a result set is open, and can yet end the transaction.
    boolean workIsLost =
        state.transaction.isUnderWay() && (timedOut.dropped || state.vendor == Vendor.SQLITE);
    // True is how execute announces rows.
    boolean isToBeRead =
        Boolean.TRUE.equals(timedOut.result) || timedOut.result instanceof AutoCloseable;
    // A cancel ends the wait for a synchronous replica, and the server then reports success.
    boolean mayBeUnreplicated =
        timedOut.cancelMayHaveArrived
            && state.reach != ConnectionState.Reach.EMBEDDED
            && state.mayHaveCommitted(driverCall.sql(), false);
    boolean lockIsLost = timedOut.dropped && driverCall.sql().takesALock();
    return !workIsLost && !lockIsLost && !isToBeRead && !mayBeUnreplicated;
  }

  private static long @Nullable [] updateCounts(DriverTimeout.TimedOut timedOut) {
    Object counts = timedOut.result;
    if (timedOut.failure instanceof BatchUpdateException) {
      counts = ((BatchUpdateException) timedOut.failure).getLargeUpdateCounts();
    }
    if (counts instanceof int[]) {
      return Arrays.stream((int[]) counts).asLongStream().toArray();
    }
    return counts instanceof long[] ? (long[]) counts : null;
  }
}
