package io.seawall.client.jdbc.connection;

import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.client.jdbc.sql.Sql;
import io.seawall.client.jdbc.sql.Vendor;
import io.seawall.guard.FakeWorld;
import io.seawall.guard.Guard;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Each row is the history of a MySQL connection that starts in auto-commit mode. An event is a
 * statement that succeeds, or one of those that {@link #play} names.
 */
final class TransactionTest {
  private final FakeWorld world = new FakeWorld(1);
  private final Guard guard = world.guard("timeout: 1s");
  private final Transaction transaction = new Transaction(true);
  private boolean autoCommit = true;

  /** No limit rejects a transaction under way, and only a statement outside any is retried. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      useHeadersInDisplayName = true,
      textBlock =
          """
          history                                        | under way | may be retried
          insert                                         | false     | true
          TIMEOUT                                        | false     | true
          MANUAL, select 1                               | true      | false
          MANUAL, set @a = 1                             | false     | true
          MANUAL, insert, commit                         | false     | true
          MANUAL, insert, rollback                       | false     | true
          MANUAL, insert, COMMIT_FAILS                   | false     | true
          MANUAL, insert, AUTO, select 1                 | false     | true
          MANUAL, insert, ERROR                          | true      | false
          begin                                          | true      | false
          start transaction, insert, select 1            | true      | false
          begin, insert, commit                          | false     | true
          begin, insert, commit and chain, insert        | true      | false
          begin, insert, rollback and chain, insert      | true      | false
          begin, savepoint a, rollback to a              | true      | false
          begin, insert, ERROR, insert                   | true      | false
          begin, insert, COMMIT_FAILS                    | true      | false
          begin; insert; commit                          | false     | true
          begin; insert; commit; begin                   | true      | false
          set autocommit = 0, insert                     | false     | false
          set autocommit = 0, insert, commit             | false     | false
          XA_START                                       | false     | true
          XA_START, insert, insert                       | true      | false
          XA_START, insert, COMMIT_FAILS                 | true      | false
          XA_JOIN                                        | true      | false
          """)
  void whatIsRejectedOrRetried(String history, boolean underWay, boolean mayBeRetried) {
    play(history);

    assertThat(transaction.isUnderWay()).isEqualTo(underWay);
    assertThat(transaction.isCertainlyAbsent()).isEqualTo(mayBeRetried);
  }

  @Test
  void nothingIsRetriedOnAConnectionThatWasOpenedBeforeTheAgentCame() {
    assertThat(new Transaction(false).isCertainlyAbsent()).isFalse();
  }

  /** The answer is the SQLState that a commit fails with: rolled back, or outcome unknown. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      nullValues = "commits",
      textBlock =
          """
          MANUAL, insert                                                   | commits
          MANUAL, insert, ERROR                                            | commits
          TIMEOUT, MANUAL, insert                                          | commits
          MANUAL, insert, TIMEOUT                                          | 40000
          MANUAL, insert, TIMEOUT, insert                                  | 40000
          MANUAL, insert, TIMEOUT, DROPPED, insert                         | 40000
          MANUAL, insert, TIMEOUT, rollback, insert                        | commits
          MANUAL, insert, TIMEOUT, rollback and chain, insert              | commits
          begin, insert, TIMEOUT                                           | 40000
          begin, insert, TIMEOUT, rollback                                 | commits
          begin, insert, TIMEOUT, DROPPED, begin                           | commits
          # A savepoint helps only if it is older than the timeout, and the server still has it.
          MANUAL, savepoint a, TIMEOUT, rollback to a                      | commits
          MANUAL, savepoint a, TIMEOUT, rollback to a, TIMEOUT             | 40000
          MANUAL, insert, TIMEOUT, savepoint a, rollback to a              | 40000
          MANUAL, insert, TIMEOUT, savepoint a, TIMEOUT, rollback to a     | 40000
          MANUAL, savepoint a, TIMEOUT, DROPPED, rollback to a             | 40000
          MANUAL, savepoint a, TIMEOUT, COMMIT_FAILS, UNDO, rollback to a  | 40000
          MANUAL, savepoint a, TIMEOUT, COMMIT_FAILS, LOST, rollback to a  | 40000
          # After a failed commit, only the application's new work begins another transaction.
          MANUAL, TIMEOUT, COMMIT_FAILS, UNDO                              | 40000
          MANUAL, TIMEOUT, COMMIT_FAILS, UNDO, COMMIT_FAILS, UNDO          | 40000
          MANUAL, TIMEOUT, COMMIT_FAILS, UNDO, select release_lock('a')    | 40000
          MANUAL, TIMEOUT, COMMIT_FAILS, UNDO, set @a = 1                  | 40000
          MANUAL, TIMEOUT, COMMIT_FAILS, UNDO, POOL_CHECK                  | 40000
          MANUAL, TIMEOUT, COMMIT_FAILS, UNDO, POOL_CHECK, insert          | commits
          MANUAL, TIMEOUT, COMMIT_FAILS, UNDO, insert                      | commits
          MANUAL, TIMEOUT, COMMIT_FAILS, UNDO, set autocommit = 1          | commits
          MANUAL, TIMEOUT, COMMIT_FAILS, insert                            | 40000
          begin, TIMEOUT, COMMIT_FAILS, UNDO, insert                       | commits
          # A commit that timed out may have succeeded, so no later one claims a rollback.
          MANUAL, insert, COMMIT_TIMEOUT                                   | 08007
          MANUAL, insert, COMMIT_TIMEOUT, COMMIT_FAILS, UNDO               | 08007
          MANUAL, insert, COMMIT_TIMEOUT, TIMEOUT                          | 08007
          MANUAL, insert, COMMIT_TIMEOUT, rollback, TIMEOUT                | 40000
          # Only its manager ends a branch.
          XA_START, TIMEOUT, insert                                        | 40000
          XA_START, TIMEOUT, COMMIT_FAILS, UNDO, insert                    | 40000
          XA_START, TIMEOUT, XA_START, insert                              | commits
          """)
  void whatACommitGets(String history, String sqlState) {
    play(history);

    SQLException objection = transaction.objection();
    assertThat(objection == null ? null : objection.getSQLState()).isEqualTo(sqlState);
    assertThat(transaction.doomedBy()).isSameAs(sqlState == null ? null : guard);
  }

  /** Until it has been told, switching auto-commit on throws as a commit would. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          MANUAL, TIMEOUT                                      | false
          MANUAL, TIMEOUT, COMMIT_FAILS                        | true
          MANUAL, TIMEOUT, COMMIT_FAILS, UNDO                  | true
          MANUAL, TIMEOUT, COMMIT_FAILS, UNDO, POOL_CHECK      | true
          MANUAL, TIMEOUT, COMMIT_FAILS, insert                | false
          MANUAL, TIMEOUT, COMMIT_FAILS, UNDO, insert, TIMEOUT | false
          """)
  void whetherTheApplicationHasBeenToldOfTheDoom(String history, boolean told) {
    play(history);

    assertThat(transaction.doomIsKnown()).isEqualTo(told);
  }

  /** A write that certainly would is failed, and a timeout of one that may is {@code 08007}. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      useHeadersInDisplayName = true,
      textBlock =
          """
          history                                              | certainly | perhaps
          begin, insert                                        | false     | false
          begin, insert, ERROR                                 | false     | true
          begin, create table t (id int)                       | false     | true
          begin, ERROR, rollback, begin                        | false     | false
          MANUAL, insert, ERROR                                | false     | false
          MANUAL, create table t (id int)                      | false     | false
          begin, insert, TIMEOUT                               | false     | true
          begin, insert, TIMEOUT, DROPPED                      | true      | true
          begin, insert, TIMEOUT, DROPPED, do release_lock('') | true      | true
          begin, insert, TIMEOUT, DROPPED, rollback            | false     | false
          begin, insert, TIMEOUT, DROPPED, begin               | false     | false
          MANUAL, insert, TIMEOUT, DROPPED                     | false     | false
          """)
  void whetherAFurtherWriteWouldCommitByItself(String history, boolean certainly, boolean perhaps) {
    play(history);

    assertThat(transaction.fellBackToAutoCommit()).isEqualTo(certainly);
    assertThat(transaction.isUncertain()).isEqualTo(perhaps);
  }

  @Test
  void theServersWordCannotEndADoomedTransaction() {
    play("begin, ERROR");
    assertThat(transaction.mayHaveEnded()).isTrue();

    play("TIMEOUT");
    assertThat(transaction.mayHaveEnded()).isFalse();
  }

  @Test
  void aCommitTakesTheFirstPolicyThatItsOwnTransactionMatched() {
    Guard other = world.guard("timeout: 2s");
    execute(Sql.WRITE, other, false);
    play("MANUAL");
    execute(Sql.WRITE, null, false);
    execute(Sql.WRITE, guard, false);
    execute(Sql.WRITE, other, false);
    assertThat(transaction.firstMatch()).isSameAs(guard);

    play("commit");
    execute(Sql.WRITE, other, false);
    assertThat(transaction.firstMatch()).isSameAs(other);
  }

  @Test
  void eachTransactionHasItsOwnNumber() {
    play("MANUAL, insert");
    int first = transaction.number();
    play("insert, savepoint a, TIMEOUT, rollback to a");
    assertThat(transaction.number()).isEqualTo(first);

    play("commit, insert");
    assertThat(transaction.number()).isNotEqualTo(first);
  }

  private void play(String history) {
    for (String event : history.split(", ", -1)) {
      switch (event) {
        case "MANUAL" -> autoCommit = false;
        case "AUTO" -> autoCommit = true;
        case "POOL_CHECK" -> execute(Sql.QUERY, guard, true);
        case "ERROR" -> {
          start(Sql.WRITE, guard, false);
          transaction.doubt();
        }
        case "TIMEOUT" -> {
          start(Sql.WRITE, guard, false);
          transaction.timedOut(guard, false);
          transaction.doubt();
        }
        case "COMMIT_TIMEOUT" -> transaction.timedOut(guard, true);
        case "COMMIT_FAILS" -> transaction.commitFailed();
        // The agent closes the connection at a timeout.
        case "DROPPED" -> transaction.gone();
        // The agent rolls back after a failed commit.
        case "UNDO" -> {
          transaction.gone();
          transaction.undone();
        }
        // It has no need to, since the driver has lost the connection.
        case "LOST" -> transaction.undone();
        case "XA_START" -> transaction.startBranch("xid", false);
        case "XA_JOIN" -> transaction.startBranch("xid", true);
        default -> {
          assertThat(event).as("SQL, and no misspelt event").isLowerCase();
          execute(Sql.of(event, Vendor.MYSQL), guard, false);
        }
      }
    }
  }

  private void execute(Sql sql, Guard match, boolean poolsCheck) {
    start(sql, match, poolsCheck);
    transaction.succeeded(sql, Vendor.MYSQL);
  }

  private void start(Sql sql, Guard match, boolean poolsCheck) {
    transaction.observe(autoCommit, sql, poolsCheck);
    transaction.admitted(sql, match);
  }
}
