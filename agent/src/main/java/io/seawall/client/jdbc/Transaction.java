package io.seawall.client.jdbc;

import io.seawall.guard.Guard;
import org.jspecify.annotations.Nullable;

/** The transaction on one connection, as far as its calls have shown it. */
final class Transaction {
  /** Whether a statement of it has been admitted. */
  private boolean underWay;

  /** Drivers go on reporting auto-commit after SQL's {@code BEGIN}. */
  private boolean openedBySql;

  /** Whether a transaction cannot have begun unseen. */
  private boolean tracked;

  private boolean autoCommit;
  private @Nullable Guard firstMatch;
  private @Nullable Guard doomedBy;
  private boolean savepointSinceDoom;

  Transaction(boolean tracked) {
    this.tracked = tracked;
  }

  boolean isUnderWay() {
    return underWay;
  }

  boolean isCertainlyAbsent() {
    return tracked && !underWay;
  }

  boolean isOpenedBySql() {
    return openedBySql;
  }

  /** The first policy that its statements matched, which may be one that is off. */
  @Nullable Guard firstMatch() {
    return firstMatch;
  }

  /** The guard whose timeout may have lost some of its writes. */
  @Nullable Guard doomedBy() {
    return doomedBy;
  }

  /** Before each statement: a transaction manager may have ended it without a call that we see. */
  void observe(boolean autoCommit) {
    this.autoCommit = autoCommit;
    if (autoCommit && underWay && !openedBySql) {
      end();
    }
  }

  void admitted(Sql sql, @Nullable Guard match) {
    tracked &= sql != Sql.SETS_AUTO_COMMIT;
    openedBySql |= sql.begins() && autoCommit;
    underWay |= openedBySql || !autoCommit;
    if (underWay && firstMatch == null && !Guard.isUnmatched(match)) {
      firstMatch = match;
    }
  }

  void succeeded(Sql sql) {
    if (sql.ends()) {
      end();
    } else if (sql == Sql.SAVEPOINT) {
      savepointSet();
    } else if (sql == Sql.ROLLBACK_TO_SAVEPOINT) {
      rolledBackToSavepoint();
    } else if (sql == Sql.ROLLBACK_AND_CHAIN) {
      doomedBy = null;
    }
  }

  /** A commit that the server refuses is a rollback, unless the driver never sent it. */
  void commitFailed() {
    if (!openedBySql && doomedBy == null) {
      end();
    }
  }

  void timedOut(Guard guard) {
    if (underWay && doomedBy == null) {
      doomedBy = guard;
      savepointSinceDoom = false;
    }
  }

  void savepointSet() {
    savepointSinceDoom = true;
  }

  /** The application has undone the failed part, if the savepoint is older than the timeout. */
  void rolledBackToSavepoint() {
    if (!savepointSinceDoom) {
      doomedBy = null;
    }
  }

  void end() {
    underWay = false;
    openedBySql = false;
    firstMatch = null;
    doomedBy = null;
  }
}
