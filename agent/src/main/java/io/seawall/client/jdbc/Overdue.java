package io.seawall.client.jdbc;

import io.seawall.guard.Problem;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** What the application gets when a call's time has run out. */
enum Overdue {
  /** A timeout, even if the driver returned: a cancelled query can yield wrong rows. */
  READ,
  /** A timeout, unless the driver reports that the work is done and it was not lost since. */
  WRITE,
  /** The driver's word that it committed, or else an unknown outcome. */
  COMMIT,
  /** {@code false}. */
  CHECK,
  /** Nothing, since the connection is closed either way. */
  CLOSE;

  @Nullable Object answer(Wait.Stopped stopped, Problem timeout, Link link, JdbcThread thread)
      throws SQLException {
    link.lost |= stopped.dropped;
    if (stopped.returned && keepsResult(stopped, link)) {
      return stopped.result;
    }
    link.transaction.timedOut(timeout.guard);
    if (this == CHECK) {
      return false;
    }
    if (this == CLOSE) {
      return null;
    }
    throw thread.disguise(
        this == COMMIT
            ? SqlErrors.unknownCommit(timeout)
            : SqlErrors.timeout(timeout, stopped.dropped),
        stopped.dropped);
  }

  private boolean keepsResult(Wait.Stopped stopped, Link link) {
    boolean workIsLost = stopped.dropped && link.transaction.isUnderWay();
    // True is how execute announces rows.
    boolean isToBeRead =
        Boolean.TRUE.equals(stopped.result) || stopped.result instanceof AutoCloseable;
    return this == COMMIT || (this == WRITE && !workIsLost && !isToBeRead);
  }
}
