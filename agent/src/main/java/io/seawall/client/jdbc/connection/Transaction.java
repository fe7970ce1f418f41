package io.seawall.client.jdbc.connection;

import io.seawall.client.jdbc.sql.Sql;
import io.seawall.client.jdbc.sql.SqlErrors;
import io.seawall.client.jdbc.sql.Vendor;
import io.seawall.guard.Guard;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/**
 * The transaction on one connection, as far as its calls have shown it. After a timeout it is
 * doomed: some of its writes may be lost, so the rest must not commit.
 */
public final class Transaction {
  /** Whether a statement of it has been admitted. */
  private boolean underWay;

  /** Drivers go on reporting auto-commit after SQL's {@code BEGIN}. */
  private boolean openedBySql;

  /** The id of the XA branch between its start and its end, in which they may do the same. */
  private @Nullable String branch;

  /** Whether a transaction cannot have begun unseen. */
  private boolean tracked;

  private int number;
  private boolean autoCommit;
  private @Nullable Guard firstMatch;
  private @Nullable Guard doomedBy;
  private boolean savepointSinceDoom;

  /** Whether the server has lost all of it, by our rollback or with the connection. */
  private boolean gone;

  /** Whether a commit has failed for the doom, and no new work has come since. */
  private boolean doomIsKnown;

  /** Whether we have rolled it back since, so that the next statement begins another. */
  private boolean undone;

  /** Whether the server may have ended one that SQL opened, by a failure or an implicit commit. */
  private boolean mayHaveEnded;

  /** Whether it was a commit that timed out, which may have succeeded. */
  private boolean inDoubt;

  Transaction(boolean tracked) {
    this.tracked = tracked;
  }

  public boolean isUnderWay() {
    return underWay;
  }

  /** Tells it from the connection's earlier and later transactions. */
  public int number() {
    return number;
  }

  public boolean isCertainlyAbsent() {
    return tracked && !underWay;
  }

  public boolean isOpenedBySql() {
    return openedBySql;
  }

  public @Nullable String branch() {
    return branch;
  }

  /** The first policy that its statements matched, which may be one that is off. */
  public @Nullable Guard firstMatch() {
    return firstMatch;
  }

  /** The guard whose timeout may have lost some of its writes. */
  public @Nullable Guard doomedBy() {
    return doomedBy;
  }

  public boolean doomIsKnown() {
    return doomIsKnown;
  }

  public boolean mayHaveEnded() {
    return mayHaveEnded && doomedBy == null;
  }

  /** Whether a write may be outside it, and so commit by itself. */
  boolean isUncertain() {
    return mayHaveEnded;
  }

  /** What a commit gets in place of the server's answer, or null if it may go ahead. */
  public @Nullable SQLException objection() {
    return doomedBy == null
        ? null
        : inDoubt ? SqlErrors.stillUnknown(doomedBy) : SqlErrors.doomed(doomedBy);
  }

  /** Whether the server would commit each further write of it at once. */
  public boolean fellBackToAutoCommit() {
    return gone && openedBySql;
  }

  /**
   * Before each statement: a transaction manager may have ended it without a call that we see.
   *
   * @param poolsCheck whether the application knows nothing of this statement
   */
  public void observe(boolean driverSaysAutoCommit, Sql next, boolean poolsCheck) {
    autoCommit = driverSaysAutoCommit && branch == null;
    boolean beginsAnother =
        (undone && next.isNewWork() && !poolsCheck) || (fellBackToAutoCommit() && next.begins());
    if (beginsAnother || (autoCommit && underWay && !openedBySql)) {
      end();
    }
  }

  /**
   * An XA branch begins on this connection.
   *
   * @param continued whether the branch has done work before, on this connection or another
   */
  public void startBranch(String id, boolean continued) {
    end();
    branch = id;
    underWay = continued;
  }

  /** A statement that only restores the session begins nothing, since it passed no limit. */
  public void admitted(Sql sql, @Nullable Guard match) {
    tracked &= sql.control != Sql.Control.SETS_AUTO_COMMIT;
    if (sql.onlyRestores()) {
      return;
    }
    openedBySql |= sql.begins() && autoCommit;
    underWay |= openedBySql || !autoCommit;
    doomIsKnown &= undone;
    if (underWay && firstMatch == null && !Guard.isUnmatched(match)) {
      firstMatch = match;
    }
  }

  public void succeeded(Sql sql, Vendor vendor) {
    mayHaveEnded |= openedBySql && !sql.begins() && sql.mayCommit(vendor);
    if (sql.ends()) {
      end();
    } else if (sql.control == Sql.Control.SAVEPOINT) {
      savepointSet();
    } else if (sql.control == Sql.Control.ROLLBACK_TO_SAVEPOINT) {
      rolledBackToSavepoint();
    } else if (sql.control == Sql.Control.ROLLBACK_AND_CHAIN) {
      doomedBy = null;
      gone = false;
    }
  }

  /** The server may have ended it unseen. */
  public void doubt() {
    mayHaveEnded |= openedBySql;
  }

  public void gone() {
    gone = doomedBy != null;
  }

  public void undone() {
    undone = doomIsKnown && branch == null;
  }

  /** A commit that the server refuses is a rollback, unless the driver never sent it. */
  public void commitFailed() {
    if (doomedBy != null) {
      doomIsKnown = true;
    } else if (!openedBySql && branch == null) {
      end();
    }
  }

  public void timedOut(Guard guard, boolean inACommit) {
    if (underWay && doomedBy == null) {
      doomedBy = guard;
      inDoubt = inACommit;
      savepointSinceDoom = false;
      DamagedConnections.noteOne();
    }
  }

  public void savepointSet() {
    savepointSinceDoom = true;
  }

  /**
   * The application has undone the failed part, if the savepoint is older than the timeout. With no
   * transaction left, MariaDB's driver 3.0 to 3.3 reports success and sends nothing.
   */
  public void rolledBackToSavepoint() {
    if (!savepointSinceDoom && !gone) {
      doomedBy = null;
    }
  }

  public void end() {
    number++;
    underWay = false;
    openedBySql = false;
    branch = null;
    firstMatch = null;
    doomedBy = null;
    doomIsKnown = false;
    gone = false;
    undone = false;
    mayHaveEnded = false;
  }
}
