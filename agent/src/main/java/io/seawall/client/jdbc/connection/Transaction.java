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
  /** A transaction moves down this list, and {@link #end} leads back to the top. */
  private enum Phase {
    /** No statement has been admitted, though auto-commit may be off. */
    NONE,
    OPEN,
    /** A call timed out. A rollback to an earlier savepoint leads back to {@code OPEN}. */
    DOOMED,
    /** Doomed, and a commit has told the application so. New work leads back to {@code DOOMED}. */
    COMMIT_FAILED,
    /** We rolled it back after that commit. Commits fail until new work begins another. */
    ROLLED_BACK
  }

  private Phase phase = Phase.NONE;
  private int number;
  private @Nullable Guard firstMatch;

  /** False if one may be open unseen: after a late attach, or after {@code SET autocommit}. */
  private boolean tracked;

  private boolean autoCommit;

  /** As the application last set it. To ask the driver can take a round trip. */
  private boolean readOnly;

  /** Several drivers take read-only as a mere hint, and others only for the next transaction. */
  private boolean hasWritten;

  /** Drivers go on reporting auto-commit after SQL's {@code BEGIN}, and some do in an XA branch. */
  private boolean openedBySql;

  private @Nullable String branch;

  /** Whether an error or DDL may have ended one that SQL opened, so that auto-commit is back. */
  private boolean mayHaveEnded;

  /** Null in the phases {@code NONE} and {@code OPEN}. */
  private @Nullable Doom doom;

  private static final class Doom {
    final Guard guard;

    /** Whether the call that timed out was a commit, which may have succeeded. */
    final boolean inACommit;

    boolean savepointSince;

    /** Whether the server has lost all the writes, by our rollback or with the connection. */
    boolean gone;

    Doom(Guard guard, boolean inACommit) {
      this.guard = guard;
      this.inACommit = inACommit;
    }
  }

  Transaction(boolean tracked) {
    this.tracked = tracked;
  }

  public boolean isUnderWay() {
    return phase != Phase.NONE;
  }

  /** Tells it from the connection's earlier and later transactions. */
  public int number() {
    return number;
  }

  public boolean isCertainlyAbsent() {
    return tracked && phase == Phase.NONE;
  }

  /** Whether a query that fails now can take no write with it, made before it or still to come. */
  public boolean holdsNoWrites() {
    return (readOnly && !hasWritten) || (autoCommit && isCertainlyAbsent());
  }

  public void setReadOnly(boolean value) {
    readOnly = value;
  }

  public boolean isOpenedBySql() {
    return openedBySql;
  }

  /** The id of the XA branch, between its start and its end. */
  public @Nullable String branch() {
    return branch;
  }

  /** The first policy that its statements matched, which may be one that is off. */
  public @Nullable Guard firstMatch() {
    return firstMatch;
  }

  /** The guard whose timeout may have lost some of its writes. */
  public @Nullable Guard doomedBy() {
    return doom == null ? null : doom.guard;
  }

  public boolean doomIsKnown() {
    return phase == Phase.COMMIT_FAILED || phase == Phase.ROLLED_BACK;
  }

  public boolean mayHaveEnded() {
    return mayHaveEnded && doom == null;
  }

  /** Whether a write may be outside it, and so commit by itself. */
  boolean isUncertain() {
    return mayHaveEnded;
  }

  /** What a commit gets in place of the server's answer, or null if it may go ahead. */
  public @Nullable SQLException objection() {
    return doom == null
        ? null
        : doom.inACommit ? SqlErrors.stillUnknown(doom.guard) : SqlErrors.doomed(doom.guard);
  }

  /** Whether the server has lost the {@code BEGIN}, and would commit each further write at once. */
  public boolean fellBackToAutoCommit() {
    return doom != null && doom.gone && openedBySql;
  }

  /**
   * Before each statement: a transaction manager may have ended it without a call that we see.
   *
   * @param poolsCheck whether the statement is a pool's check, unknown to the application
   */
  public void observe(boolean driverSaysAutoCommit, Sql next, boolean poolsCheck) {
    autoCommit = driverSaysAutoCommit && branch == null;
    boolean beginsAnother =
        (phase == Phase.ROLLED_BACK && next.isNewWork() && !poolsCheck)
            || (fellBackToAutoCommit() && next.begins());
    if (beginsAnother || (autoCommit && isUnderWay() && !openedBySql)) {
      end();
    }
  }

  /** A branch is continued if it has done work before, on this connection or another. */
  public void startBranch(String id, boolean continued) {
    end();
    branch = id;
    phase = continued ? Phase.OPEN : Phase.NONE;
  }

  /** A {@code SET} passes every limit, so it begins nothing, or all that follows would pass too. */
  public void admitted(Sql sql, @Nullable Guard match) {
    tracked &= sql.control != Sql.Control.SETS_AUTO_COMMIT;
    if (sql.onlyRestores()) {
      return;
    }
    openedBySql |= sql.begins() && autoCommit;
    if (phase == Phase.NONE && (openedBySql || !autoCommit)) {
      phase = Phase.OPEN;
    } else if (phase == Phase.COMMIT_FAILED) {
      phase = Phase.DOOMED;
    }
    hasWritten |= isUnderWay() && sql.writes();
    if (isUnderWay() && firstMatch == null && !Guard.isUnmatched(match)) {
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
    } else if (sql.control == Sql.Control.ROLLBACK_AND_CHAIN && doom != null) {
      reopen();
    }
  }

  /** The server may have ended it unseen, as MySQL does at a deadlock. */
  public void doubt() {
    mayHaveEnded |= openedBySql;
  }

  public void gone() {
    if (doom != null) {
      doom.gone = true;
    }
  }

  /** We have rolled back after a failed commit. An XA branch stays doomed for its manager. */
  public void undone() {
    if (phase == Phase.COMMIT_FAILED && branch == null) {
      phase = Phase.ROLLED_BACK;
    }
  }

  /** A commit that the server fails is a rollback. After SQL's BEGIN it may not have been sent. */
  public void commitFailed() {
    if (phase == Phase.DOOMED) {
      phase = Phase.COMMIT_FAILED;
    } else if (doom == null && !openedBySql && branch == null) {
      end();
    }
  }

  public void timedOut(Guard guard, boolean inACommit) {
    if (phase == Phase.OPEN) {
      phase = Phase.DOOMED;
      doom = new Doom(guard, inACommit);
      DamagedConnections.noteOne();
    }
  }

  public void savepointSet() {
    if (doom != null) {
      doom.savepointSince = true;
    }
  }

  /**
   * The application has undone the failed part, if the savepoint is older than the timeout. With no
   * transaction left, MariaDB's driver 3.0 to 3.3 reports success and sends nothing.
   */
  public void rolledBackToSavepoint() {
    if (doom != null && !doom.savepointSince && !doom.gone && phase != Phase.ROLLED_BACK) {
      reopen();
    }
  }

  private void reopen() {
    phase = Phase.OPEN;
    doom = null;
  }

  public void end() {
    number++;
    phase = Phase.NONE;
    doom = null;
    hasWritten = false;
    openedBySql = false;
    branch = null;
    firstMatch = null;
    mayHaveEnded = false;
  }
}
