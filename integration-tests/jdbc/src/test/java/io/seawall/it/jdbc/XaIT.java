package io.seawall.it.jdbc;

import static io.seawall.it.jdbc.app.Step.ENLIST;
import static io.seawall.it.jdbc.app.Step.ENTER_REQUEST;
import static io.seawall.it.jdbc.app.Step.EXECUTE;
import static io.seawall.it.jdbc.app.Step.GLOBAL_BEGIN;
import static io.seawall.it.jdbc.app.Step.GLOBAL_COMMIT;
import static io.seawall.it.jdbc.app.Step.GLOBAL_ROLLBACK;
import static io.seawall.it.jdbc.app.Step.LEAVE_REQUEST;
import static io.seawall.it.jdbc.app.Step.RECOVER;
import static io.seawall.it.jdbc.app.Step.USE_FIRST_BRANCH;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.it.jdbc.Application.Session;
import io.seawall.it.jdbc.app.Pool;
import io.seawall.it.support.Eventually;
import jakarta.transaction.RollbackException;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Narayana's transactions over two databases end in both or in neither. */
final class XaIT {
  /** Narayana starts at its first use, which can outlast a deadline. */
  @BeforeAll
  static void startNarayana() throws Exception {
    try (JdbcRig rig = JdbcRig.under("unmatched", Driver.PGJDBC)) {
      writingTo(rig).run(GLOBAL_COMMIT);
    }
  }

  @ParameterizedTest
  @CsvSource({"PGJDBC, MARIADB", "MARIADB, PGJDBC", "PGJDBC, MYSQL", "MARIADB, H2"})
  void aTimeoutThatIsCaughtRollsBackEveryBranch(Driver one, Driver other) throws Exception {
    try (JdbcRig debit = JdbcRig.under("timed", one);
        JdbcRig credit = JdbcRig.under("timed", other)) {
      Session session = writingTo(debit, credit);
      Expect.timeout(session.attempt(EXECUTE, credit.slowQuery()));

      expectRollback(session.attempt(GLOBAL_COMMIT));

      expectSettled(0, debit, credit);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"PGJDBC", "MARIADB", "MYSQL"})
  void alsoInAOnePhaseCommit(Driver driver) throws Exception {
    try (JdbcRig rig = JdbcRig.under("timed", driver)) {
      Session session = writingTo(rig);
      Expect.timeout(session.attempt(EXECUTE, rig.slowQuery()));

      expectRollback(session.attempt(GLOBAL_COMMIT));

      expectSettled(0, rig);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"PGJDBC", "MARIADB", "MYSQL"})
  void aBranchUnderWayFinishesPastAnOpenBreaker(Driver driver) throws Exception {
    try (JdbcRig debit = JdbcRig.under("opens", driver);
        JdbcRig credit = JdbcRig.under("timed", Driver.PGJDBC)) {
      Session session = writingTo(debit, credit);
      Expect.timeout(debit.connected(Pool.RAW).attempt(EXECUTE, debit.slowQuery()));

      session.run(USE_FIRST_BRANCH);
      session.run(EXECUTE, debit.insert(2));
      session.run(GLOBAL_COMMIT);

      expectSettled(1, debit, credit);
      assertThat(debit.inserted()).containsExactly("2");
    }
  }

  @ParameterizedTest
  @CsvSource({"MARIADB, true", "MARIADB, false", "MYSQL, true", "MYSQL, false", "PGJDBC, true"})
  void aDeadlineThatHasPassedRefusesNoStepOfTheEnd(Driver driver, boolean commits)
      throws Exception {
    try (JdbcRig debit = JdbcRig.under("timed", driver);
        JdbcRig credit = JdbcRig.under("timed", driver)) {
      Session session = debit.session();
      session.run(ENTER_REQUEST, 3000);
      write(session, debit, credit);
      Thread.sleep(3100);

      session.run(commits ? GLOBAL_COMMIT : GLOBAL_ROLLBACK);
      session.run(LEAVE_REQUEST);

      expectSettled(commits ? 1 : 0, debit, credit);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"PGJDBC", "MARIADB"})
  void aOnePhaseCommitThatGetsNoAnswerFreesTheCaller(Driver driver) throws Exception {
    try (JdbcRig rig = JdbcRig.under("timed", driver)) {
      Session session = writingTo(rig);
      rig.proxy.stall();

      JdbcOutcome commit = session.attempt(GLOBAL_COMMIT);

      assertThat(commit.succeeded()).as("%s", commit).isFalse();
      assertThat(rig.count()).isZero();
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"PGJDBC", "MARIADB", "MYSQL"})
  void aFirstPhaseThatGetsNoAnswerIsRolledBack(Driver driver) throws Exception {
    try (JdbcRig debit = JdbcRig.under("timed", Driver.PGJDBC);
        JdbcRig credit = JdbcRig.under("timed", driver)) {
      Session session = writingTo(debit, credit);
      credit.proxy.dropReplies();

      expectRollback(session.attempt(GLOBAL_COMMIT));

      recover(session, credit);
      expectSettled(0, debit, credit);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"PGJDBC", "MARIADB", "MYSQL"})
  void aSecondPhaseThatGetsNoAnswerIsCompletedByRecovery(Driver driver) throws Exception {
    try (JdbcRig debit = JdbcRig.under("timed", Driver.PGJDBC);
        JdbcRig credit = JdbcRig.under("timed", driver);
        JdbcRig last = JdbcRig.under("patient", Driver.PGJDBC)) {
      Session session = writingTo(debit, credit, last);
      last.proxy.stall();
      session.start(GLOBAL_COMMIT);
      assertThat(Eventually.within(10_000, last.proxy::holdsARequest)).isTrue();
      credit.proxy.blackHoleOpenConnections();
      last.proxy.heal();

      JdbcOutcome commit = Expect.end(session);
      assertThat(commit.succeeded()).as("%s", commit).isTrue();
      assertThat(credit.count()).isZero();

      recover(session, credit);
      expectSettled(1, debit, credit, last);
    }
  }

  /** Increments the count of each in one transaction, and stays with the last. */
  private static Session writingTo(JdbcRig... branches) throws Exception {
    Session session = branches[0].session();
    write(session, branches);
    return session;
  }

  private static void write(Session session, JdbcRig... branches) throws Exception {
    session.run(GLOBAL_BEGIN);
    for (JdbcRig branch : branches) {
      session.run(ENLIST, branch.xaSource());
      session.run(EXECUTE, branch.increment());
    }
  }

  private static void recover(Session session, JdbcRig inDoubt) throws Exception {
    inDoubt.proxy.heal();
    for (int scans = 0; scans < 3 && inDoubt.isLocked(); scans++) {
      session.run(RECOVER);
    }
  }

  private static void expectRollback(JdbcOutcome commit) {
    assertThat(commit.type()).as("%s", commit).isEqualTo(RollbackException.class.getName());
  }

  private static void expectSettled(int count, JdbcRig... branches) throws Exception {
    for (JdbcRig branch : branches) {
      assertThat(branch.isLocked()).as("%s holds a lock", branch.driver).isFalse();
      assertThat(branch.count()).as("%s", branch.driver).isEqualTo(count);
    }
  }
}
