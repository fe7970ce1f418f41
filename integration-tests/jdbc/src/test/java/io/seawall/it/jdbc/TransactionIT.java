package io.seawall.it.jdbc;

import static io.seawall.it.jdbc.app.Step.AS_BILLING;
import static io.seawall.it.jdbc.app.Step.AUTO_COMMIT;
import static io.seawall.it.jdbc.app.Step.BEGIN;
import static io.seawall.it.jdbc.app.Step.BORROW;
import static io.seawall.it.jdbc.app.Step.COMMIT;
import static io.seawall.it.jdbc.app.Step.ENTER_REQUEST;
import static io.seawall.it.jdbc.app.Step.EXECUTE;
import static io.seawall.it.jdbc.app.Step.EXECUTE_WITH_TIMEOUT;
import static io.seawall.it.jdbc.app.Step.LEAVE_REQUEST;
import static io.seawall.it.jdbc.app.Step.OPEN_CHECKING;
import static io.seawall.it.jdbc.app.Step.ROLLBACK_TO_SAVEPOINT;
import static io.seawall.it.jdbc.app.Step.SAVEPOINT;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.it.jdbc.Application.Session;
import io.seawall.it.jdbc.app.Pool;
import io.seawall.it.jdbc.app.Step;
import io.seawall.it.support.DatabaseServer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** No part of a transaction commits without the rest, by what the server stored. */
final class TransactionIT {
  @Test
  void aloneACommitAfterATimeoutLooksSuccessfulAndStoresNothing() throws Exception {
    try (JdbcRig rig = JdbcRig.withoutTheAgent(Driver.PGJDBC)) {
      Session session = rig.inTransaction(Pool.RAW);
      session.run(EXECUTE, rig.insert(2));
      Expect.driversOwn(session.attempt(EXECUTE_WITH_TIMEOUT, rig.slowQuery(), 1), "57014");
      session.run(COMMIT);
      assertThat(rig.inserted()).isEmpty();
    }
  }

  @Test
  void switchingToAutoCommitDoesNotCommitWhatTimedOut() throws Exception {
    try (JdbcRig rig = JdbcRig.under("timed", Driver.MARIADB)) {
      Session session = rig.doomedAfterAWrite(Pool.HIKARI);
      Expect.doomed(session.attempt(AUTO_COMMIT));
      session.run(EXECUTE, rig.insert(3));
      assertThat(rig.inserted()).containsExactly("3");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"set autocommit = 1", "create table made (id int)", "begin"})
  void sqlThatCommitsByTheWayCannotCommitWhatTimedOut(String sql) throws Exception {
    try (JdbcRig rig = JdbcRig.under("timed", Driver.MARIADB)) {
      Session session = rig.doomedAfterAWrite(Pool.RAW);

      Expect.doomed(session.attempt(EXECUTE, sql));
      Expect.doomed(session.attempt(Step.BATCH, rig.insert(3), "commit"));
      assertThat(rig.inserted()).isEmpty();
    }
  }

  @ParameterizedTest
  @CsvSource({"PGJDBC, EXECUTE", "PGJDBC, EXECUTE_AS_PREPARED", "MARIADB, EXECUTE"})
  void aTransactionOpenedBySqlIsDoomedToo(Driver driver, Step execute) throws Exception {
    try (JdbcRig rig = JdbcRig.under("timed", driver)) {
      Session session = rig.connected(Pool.RAW);
      session.run(execute, "/* by hand */ BEGIN");
      session.run(execute, rig.insert(2));
      Expect.timeout(session.attempt(execute, rig.slowQuery()));
      Expect.doomed(session.attempt(execute, "COMMIT"));
      session.run(execute, "ROLLBACK");
      session.run(execute, rig.insert(3));
      assertThat(rig.inserted()).containsExactly("3");
    }
  }

  @Test
  void aRollbackToAnEarlierSavepointLetsTheRestCommit() throws Exception {
    try (JdbcRig rig = JdbcRig.under("timed", Driver.PGJDBC)) {
      Session session = rig.inTransaction(Pool.HIKARI);
      session.run(EXECUTE, rig.insert(2));
      session.run(SAVEPOINT);
      Expect.timeout(session.attempt(EXECUTE, rig.slowQuery()));
      session.run(ROLLBACK_TO_SAVEPOINT);
      session.run(COMMIT);
      assertThat(rig.inserted()).containsExactly("2");
    }
  }

  @Test
  void aRollbackToALaterSavepointDoesNot() throws Exception {
    try (JdbcRig rig = JdbcRig.under("timed", Driver.MARIADB)) {
      Session session = rig.doomedAfterAWrite(Pool.RAW);
      session.run(SAVEPOINT);
      session.run(ROLLBACK_TO_SAVEPOINT);
      Expect.doomed(session.attempt(COMMIT));
    }
  }

  @Test
  void aDriverThatReconnectsCannotCommitTheSecondHalf() throws Exception {
    try (JdbcRig rig = JdbcRig.under("timed", Driver.MYSQL)) {
      String url = rig.url() + "&autoReconnect=true";
      Session session = rig.open(Pool.RAW, url, DatabaseServer.USER, DatabaseServer.PASSWORD);
      session.run(BORROW);
      session.run(BEGIN);
      session.run(EXECUTE, rig.insert(2));
      rig.proxy.blackHole();
      Expect.timeout(session.attempt(EXECUTE, rig.insert(3)));
      rig.proxy.heal();
      session.attempt(EXECUTE, rig.insert(4));
      Expect.doomed(session.attempt(COMMIT));
      assertThat(rig.inserted()).isEmpty();
    }
  }

  @ParameterizedTest
  @CsvSource({"PGJDBC, COMMIT", "MARIADB, COMMIT", "MYSQL, COMMIT", "PGJDBC, AUTO_COMMIT"})
  void aCommitWhoseReplyIsLostHasAnUnknownOutcomeAndIsNotRepeated(Driver driver, Step commit)
      throws Exception {
    try (JdbcRig rig = JdbcRig.under("statements", driver)) {
      Session session = rig.inTransaction(Pool.HIKARI);
      session.run(EXECUTE, rig.increment());
      rig.proxy.dropReplies();
      Expect.unknownOutcome(session.attempt(commit));
      assertThat(rig.count()).isEqualTo(1);
    }
  }

  /** Spring and hand-written loops take a commit that failed for a rollback. */
  @ParameterizedTest
  @EnumSource(names = {"PGJDBC", "MARIADB"})
  void afterTheCommitHasFailedTheNextStatementBeginsAnotherTransaction(Driver driver)
      throws Exception {
    try (JdbcRig rig = JdbcRig.under("timed", driver)) {
      Session session = rig.doomedAfterAWrite(Pool.RAW);
      Expect.doomed(session.attempt(COMMIT));

      session.run(EXECUTE, rig.insert(3));
      session.run(COMMIT);
      assertThat(rig.inserted()).containsExactly("3");
    }
  }

  @ParameterizedTest
  @CsvSource({"PGJDBC, EXECUTE", "MARIADB, EXECUTE", "MARIADB, COMMIT", "MYSQL, EXECUTE"})
  void soItDoesAfterATransactionOpenedBySql(Driver driver, Step commit) throws Exception {
    try (JdbcRig rig = JdbcRig.under("timed", driver)) {
      Session session = rig.connected(Pool.RAW);
      session.run(EXECUTE, "begin");
      session.run(EXECUTE, rig.increment());
      Expect.timeout(session.attempt(EXECUTE, rig.slowQuery()));

      Expect.doomed(session.attempt(commit, "commit"));
      assertThat(rig.isLocked()).isFalse();
      Expect.doomed(session.attempt(commit, "commit"));
      session.run(EXECUTE, rig.insert(3));

      assertThat(rig.inserted()).containsExactly("3");
      assertThat(rig.count()).isZero();
    }
  }

  @Test
  void andAfterSqlsCommitThatCameTooLate() throws Exception {
    try (JdbcRig rig = JdbcRig.under("timed", Driver.PGJDBC)) {
      Session session = rig.connected(Pool.RAW);
      session.run(EXECUTE, "begin");
      session.run(EXECUTE, rig.insert(2));
      session.run(ENTER_REQUEST, 0);
      Expect.doomed(session.attempt(EXECUTE, "commit"));
      session.run(LEAVE_REQUEST);
      session.run(EXECUTE, rig.insert(3));
      assertThat(rig.inserted()).containsExactly("3");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"select release_lock('a')", "set @a = 1", "rollback to savepoint a"})
  void tidyingUpAfterAFailedCommitDoesNotMakeTheNextASuccess(String sql) throws Exception {
    try (JdbcRig rig = JdbcRig.under("timed", Driver.MARIADB)) {
      Session session = rig.doomedAfterAWrite(Pool.RAW);
      Expect.doomed(session.attempt(COMMIT));
      session.attempt(EXECUTE, sql);
      Expect.doomed(session.attempt(COMMIT));
    }
  }

  @Test
  void norDoesThePoolsCheckOfTheConnection() throws Exception {
    try (JdbcRig rig = JdbcRig.under("timed", Driver.MARIADB)) {
      Session session = rig.session();
      session.run(
          OPEN_CHECKING, rig.url(), DatabaseServer.USER, DatabaseServer.PASSWORD, "select 1");
      session.run(BORROW);
      session.run(BEGIN);
      session.run(EXECUTE, rig.insert(2));
      Expect.timeout(session.attempt(EXECUTE, rig.slowQuery()));
      Expect.doomed(session.attempt(COMMIT));
      Expect.doomed(session.attempt(COMMIT));
      session.run(AUTO_COMMIT);
      assertThat(rig.inserted()).isEmpty();
    }
  }

  @Test
  void whatFollowsAReconnectUnderNoPolicyIsRolledBackToo() throws Exception {
    try (JdbcRig rig = JdbcRig.under("billing_only", Driver.MARIADB)) {
      Session session = rig.open(Pool.RAW, rig.url().replace("mariadb:", "mariadb:sequential:"));
      session.run(BORROW);
      session.run(BEGIN);
      session.run(EXECUTE, rig.insert(2));
      rig.proxy.blackHole();
      Expect.timeout(session.attempt(AS_BILLING, EXECUTE, rig.slowQuery()));
      rig.proxy.heal();
      session.attempt(EXECUTE, rig.insert(3));
      session.run(EXECUTE, rig.insert(4));

      Expect.doomed(session.attempt(COMMIT));
      session.run(AUTO_COMMIT);
      assertThat(rig.inserted()).isEmpty();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"rollback", "begin"})
  void afterAReconnectTheRestOfATransactionOpenedBySqlDoesNotCommitByItself(String anew)
      throws Exception {
    try (JdbcRig rig = JdbcRig.under("timed", Driver.MYSQL)) {
      Session session = rig.open(Pool.RAW, rig.url() + "&autoReconnect=true");
      session.run(BORROW);
      session.run(EXECUTE, "begin");
      session.run(EXECUTE, rig.insert(2));
      rig.proxy.blackHole();
      Expect.timeout(session.attempt(EXECUTE, rig.slowQuery()));
      rig.proxy.heal();

      Expect.doomed(session.attempt(EXECUTE, rig.insert(3)));
      session.run(EXECUTE, anew);
      session.run(EXECUTE, rig.insert(4));
      session.run(EXECUTE, "commit");
      assertThat(rig.inserted()).containsExactly("4");
    }
  }

  @Test
  void aRollbackThatFindsTheConnectionLostEndsATransactionOpenedBySql() throws Exception {
    try (JdbcRig rig = JdbcRig.under("timed", Driver.MARIADB)) {
      Session session = rig.open(Pool.RAW, rig.url().replace("mariadb:", "mariadb:sequential:"));
      session.run(BORROW);
      session.run(EXECUTE, "begin");
      session.run(EXECUTE, rig.insert(2));
      rig.proxy.blackHole();
      Expect.timeout(session.attempt(EXECUTE, rig.slowQuery()));
      rig.proxy.heal();

      session.attempt(EXECUTE, "rollback");
      session.run(EXECUTE, "begin");
      session.run(EXECUTE, rig.insert(3));
      session.run(EXECUTE, "commit");
      assertThat(rig.inserted()).containsExactly("3");
    }
  }

  @Test
  void anUnlockDoesNotLetTheRestOfATransactionOpenedBySqlCommitByItself() throws Exception {
    try (JdbcRig rig = JdbcRig.under("timed", Driver.MARIADB)) {
      Session session = rig.connected(Pool.RAW);
      session.run(EXECUTE, "begin");
      session.run(EXECUTE, rig.insert(2));
      Expect.timeout(session.attempt(EXECUTE, rig.slowQuery()));
      session.run(EXECUTE, "do release_lock('a')");
      Expect.doomed(session.attempt(EXECUTE, rig.insert(3)));
      assertThat(rig.inserted()).isEmpty();
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"COMMIT", "AUTO_COMMIT"})
  void aDriverThatReplaysTransactionsDoesNotBringBackOneThatWasDropped(Step commit)
      throws Exception {
    try (JdbcRig rig = JdbcRig.under("timed", Driver.MARIADB)) {
      String url = rig.url().replace("mariadb:", "mariadb:sequential:") + "?transactionReplay=true";
      Session session = rig.open(Pool.RAW, url);
      session.run(BORROW);
      session.run(BEGIN);
      session.run(EXECUTE, rig.increment());
      rig.proxy.blackHole();
      Expect.timeout(session.attempt(EXECUTE, rig.insert(2)));
      rig.proxy.heal();
      Expect.doomed(session.attempt(commit));

      session.run(BEGIN);
      session.run(EXECUTE, rig.increment());
      session.run(COMMIT);

      assertThat(rig.count()).isEqualTo(1);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"MARIADB", "MYSQL"})
  void aTransactionOpenedBySetAutocommitIsDoomedToo(Driver driver) throws Exception {
    try (JdbcRig rig = JdbcRig.under("timed", driver)) {
      Session session = rig.connected(Pool.RAW);
      session.run(EXECUTE, "set autocommit = 0");
      session.run(EXECUTE, rig.insert(2));
      Expect.timeout(session.attempt(EXECUTE, rig.slowQuery()));
      Expect.doomed(session.attempt(EXECUTE, "commit"));

      session.run(EXECUTE, rig.insert(3));
      session.run(EXECUTE, "set autocommit = 1");
      assertThat(rig.inserted()).containsExactly("3");
      rig.proxy.dropReplies();
      Expect.unknownOutcome(session.attempt(EXECUTE, rig.increment()));
    }
  }
}
