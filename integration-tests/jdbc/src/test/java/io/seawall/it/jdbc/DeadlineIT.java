package io.seawall.it.jdbc;

import static io.seawall.it.jdbc.app.Step.AUTO_COMMIT;
import static io.seawall.it.jdbc.app.Step.BORROW;
import static io.seawall.it.jdbc.app.Step.CLOSE_ROWS;
import static io.seawall.it.jdbc.app.Step.COMMIT;
import static io.seawall.it.jdbc.app.Step.ENTER_REQUEST;
import static io.seawall.it.jdbc.app.Step.EXECUTE;
import static io.seawall.it.jdbc.app.Step.EXECUTE_AS_PREPARED;
import static io.seawall.it.jdbc.app.Step.HOLD;
import static io.seawall.it.jdbc.app.Step.LEAVE_REQUEST;
import static io.seawall.it.jdbc.app.Step.PREPARE;
import static io.seawall.it.jdbc.app.Step.QUERY;
import static io.seawall.it.jdbc.app.Step.READ_ROWS;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.it.jdbc.Application.Session;
import io.seawall.it.jdbc.app.Pool;
import io.seawall.it.jdbc.app.Step;
import java.sql.SQLTimeoutException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The deadline of an incoming request, over a policy whose own timeout is a minute. */
final class DeadlineIT {
  private static final int PASSED = 0;

  private static void expectDeadline(JdbcOutcome outcome) {
    Expect.ours(outcome, SQLTimeoutException.class, "timeout");
    assertThat(outcome.message()).contains("deadline");
  }

  @ParameterizedTest
  @EnumSource(names = {"PGJDBC", "MARIADB", "MYSQL", "H2"})
  void cancelsAQueryOnTheServer(Driver driver) throws Exception {
    try (JdbcRig rig = JdbcRig.under("patient", driver)) {
      Session session = rig.connected(Pool.HIKARI);
      session.run(ENTER_REQUEST, 3000);
      session.start(EXECUTE, rig.slowQuery());
      rig.awaitRunning(1);
      expectDeadline(Expect.end(session));
      rig.awaitRunning(0);
      session.run(LEAVE_REQUEST);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"BORROW", "READ_ROWS", "SAVEPOINT"})
  void endsAWaitInABlackHoleAndOpensNoBreaker(Step step) throws Exception {
    try (JdbcRig rig = JdbcRig.under("patient", Driver.PGJDBC)) {
      Session session = rig.inTransaction(Pool.RAW);
      session.run(QUERY, rig.driver.manyRows(), 2);
      rig.proxy.blackHole();
      session.run(ENTER_REQUEST, 2000);
      expectDeadline(session.attempt(step));
      session.run(LEAVE_REQUEST);
      rig.proxy.heal();
      rig.connected(Pool.RAW).run(EXECUTE, rig.increment());
    }
  }

  @ParameterizedTest
  @EnumSource(Pool.class)
  void nothingStartsAfterItAndTheConnectionIsKept(Pool pool) throws Exception {
    try (JdbcRig rig = JdbcRig.under("patient", Driver.PGJDBC)) {
      Session session = rig.connected(pool);
      session.run(QUERY, rig.driver.manyRows(), 0);
      int logins = rig.proxy.accepted();
      session.run(ENTER_REQUEST, PASSED);
      expectDeadline(session.attempt(READ_ROWS));
      expectDeadline(session.attempt(EXECUTE, rig.increment()));
      expectDeadline(session.attempt(PREPARE, "select ?", 1));
      expectDeadline(session.attempt(HOLD));
      session.run(CLOSE_ROWS);
      session.run(LEAVE_REQUEST);
      session.run(EXECUTE, rig.increment());
      assertThat(rig.count()).isEqualTo(1);
      assertThat(rig.proxy.accepted()).isEqualTo(logins);
    }
  }

  @Test
  void aTransactionThatItInterruptedCannotCommitLater() throws Exception {
    try (JdbcRig rig = JdbcRig.under("patient", Driver.PGJDBC)) {
      Session session = rig.inTransaction(Pool.HIKARI);
      session.run(EXECUTE, rig.insert(2));
      session.run(ENTER_REQUEST, PASSED);
      expectDeadline(session.attempt(EXECUTE, rig.insert(3)));
      session.run(LEAVE_REQUEST);
      Expect.doomed(session.attempt(COMMIT));
      assertThat(rig.inserted()).isEmpty();
    }
  }

  /** After a commit that failed, Spring does not roll back but restores auto-commit. */
  @Test
  void aCommitAfterItIsNotSentEvenByTheTidyingUp() throws Exception {
    try (JdbcRig rig = JdbcRig.under("patient", Driver.PGJDBC)) {
      Session session = rig.inTransaction(Pool.HIKARI);
      session.run(EXECUTE, rig.insert(2));
      session.run(ENTER_REQUEST, PASSED);
      Expect.doomed(session.attempt(COMMIT));
      session.run(AUTO_COMMIT);
      session.run(LEAVE_REQUEST);
      session.run(EXECUTE, rig.insert(3));
      assertThat(rig.inserted()).containsExactly("3");
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"ROLLBACK", "CLOSE"})
  void rollbackAndCloseGetAFullAttemptAfterIt(Step end) throws Exception {
    try (JdbcRig rig = JdbcRig.under("timed", Driver.PGJDBC)) {
      Session healthy = rig.inTransaction(Pool.HIKARI);
      healthy.run(EXECUTE, rig.increment());
      Session cutOff = rig.inTransaction(Pool.HIKARI);
      cutOff.run(EXECUTE, rig.insert(2));
      healthy.run(ENTER_REQUEST, PASSED);
      healthy.run(end);
      healthy.run(LEAVE_REQUEST);
      rig.admin("set lock_timeout = '1s'", rig.increment());
      assertThat(rig.count()).isEqualTo(1);

      rig.proxy.blackHole();
      cutOff.run(ENTER_REQUEST, PASSED);
      Expect.timeout(cutOff.attempt(end));
      cutOff.run(LEAVE_REQUEST);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"unmatched", "observed"})
  void leavesAloneWhatNoPolicyEnforces(String policy) throws Exception {
    try (JdbcRig rig = JdbcRig.under(policy, Driver.PGJDBC)) {
      Session session = rig.open(Pool.RAW);
      session.run(ENTER_REQUEST, PASSED);
      session.run(BORROW);
      session.run(EXECUTE_AS_PREPARED, rig.increment());
      session.run(QUERY, rig.driver.manyRows(), 0);
      session.run(LEAVE_REQUEST);
      assertThat(rig.count()).isEqualTo(1);
    }
  }
}
