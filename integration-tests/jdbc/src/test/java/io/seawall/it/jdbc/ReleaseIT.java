package io.seawall.it.jdbc;

import static io.seawall.it.jdbc.app.Step.BORROW;
import static io.seawall.it.jdbc.app.Step.CLOSE;
import static io.seawall.it.jdbc.app.Step.ENTER_REQUEST;
import static io.seawall.it.jdbc.app.Step.EXECUTE;
import static io.seawall.it.jdbc.app.Step.EXECUTE_AS_PREPARED;
import static io.seawall.it.jdbc.app.Step.LEAVE_REQUEST;
import static io.seawall.it.jdbc.app.Step.QUERY;
import static io.seawall.it.jdbc.app.Step.READ_ROWS;
import static io.seawall.it.jdbc.app.Step.ROLLBACK;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.it.jdbc.Application.Session;
import io.seawall.it.jdbc.app.Pool;
import io.seawall.it.support.Eventually;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Nothing refuses a statement that gives something back. */
final class ReleaseIT {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          PGJDBC  | select pg_advisory_lock(hashtext('%s')) | select pg_advisory_unlock(hashtext('%s'))
          PGJDBC  | select pg_advisory_lock(hashtext('%s')) | SELECT pg_advisory_unlock_all()
          MARIADB | select get_lock('%s', 0)                | select release_lock('%s')
          MYSQL   | do get_lock('%s', 0)                    | do release_lock('%s')
          """)
  void aSessionsLockIsReleasedPastAnOpenBreakerAndTheDeadline(
      Driver driver, String lock, String unlock) throws Exception {
    try (JdbcRig rig = JdbcRig.under("opens", driver)) {
      Session session = rig.connected(Pool.HIKARI);
      session.run(EXECUTE, lock.formatted(rig.table));
      String isFree =
          driver == Driver.PGJDBC
              ? "select pg_try_advisory_lock(hashtext('%s'))::int".formatted(rig.table)
              : "select is_free_lock('%s')".formatted(rig.table);
      refuseEverything(rig, session);
      assertThat(rig.query(isFree)).containsExactly("0");

      session.run(EXECUTE_AS_PREPARED, unlock.formatted(rig.table));

      session.run(LEAVE_REQUEST);
      assertThat(rig.query(isFree)).containsExactly("1");
    }
  }

  @Test
  void soAreTables() throws Exception {
    try (JdbcRig rig = JdbcRig.under("opens", Driver.MARIADB)) {
      Session session = rig.connected(Pool.HIKARI);
      session.run(EXECUTE, "lock tables " + rig.table + " write");
      refuseEverything(rig, session);

      session.run(EXECUTE, "unlock tables");

      session.run(LEAVE_REQUEST);
      rig.admin("set lock_wait_timeout = 1", rig.increment());
      assertThat(rig.count()).isEqualTo(1);
    }
  }

  @Test
  void aLockThatIsGrantedAsItsCancelTravelsDoesNotStayInThePool() throws Exception {
    try (JdbcRig rig = JdbcRig.under("timed", Driver.PGJDBC)) {
      Session session = rig.connected(Pool.HIKARI);
      rig.proxy.delayNewConnections(Duration.ofMillis(300));
      String lock = "advisory_lock(hashtext('" + rig.table + "'))";

      Expect.timeout(session.attempt(EXECUTE, "select pg_" + lock + " from pg_sleep(2.15)"));

      String isFree = "select pg_try_" + lock + "::int";
      assertThat(Eventually.within(5000, () -> rig.query(isFree).contains("1"))).isTrue();
    }
  }

  @Test
  void norDoesOneThatAQueryTookBeforeItWasCancelled() throws Exception {
    try (JdbcRig rig = JdbcRig.under("timed", Driver.PGJDBC)) {
      Session session = rig.connected(Pool.HIKARI);
      String lock = "advisory_lock(hashtext('" + rig.table + "'))";

      Expect.timeout(session.attempt(EXECUTE, "select pg_" + lock + ", pg_sleep(30)"));

      String isFree = "select pg_try_" + lock + "::int";
      assertThat(Eventually.within(5000, () -> rig.query(isFree).contains("1"))).isTrue();
    }
  }

  @Test
  void theDeadlineDoesNotHideThatALockWasGranted() throws Exception {
    try (JdbcRig rig = JdbcRig.under("timed", Driver.PGJDBC)) {
      Session session = rig.connected(Pool.HIKARI);
      session.run(QUERY, "select pg_try_advisory_lock(hashtext('" + rig.table + "'))", 0);
      session.run(ENTER_REQUEST, 0);
      session.run(READ_ROWS);
      session.run(LEAVE_REQUEST);
    }
  }

  /**
   * PostgreSQL fails every statement of a transaction after a cancel, and a rollback keeps the
   * lock.
   */
  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "RAW")
  void aLockWhoseUnlockFailedForOurCancelDoesNotStayInThePool(Pool pool) throws Exception {
    try (JdbcRig rig = JdbcRig.under("timed", Driver.PGJDBC)) {
      Session session = rig.inTransaction(pool);
      String key = "(hashtext('" + rig.table + "'))";
      session.run(EXECUTE, "select pg_advisory_lock" + key);
      Expect.timeout(session.attempt(EXECUTE, rig.slowQuery()));
      Expect.driversOwn(session.attempt(EXECUTE, "select pg_advisory_unlock" + key), "25P02");
      session.run(ROLLBACK);
      session.attempt(CLOSE);

      String isFree = "select pg_try_advisory_lock" + key + "::int";
      assertThat(Eventually.within(5000, () -> rig.query(isFree).contains("1"))).isTrue();
      session.run(BORROW);
      session.run(EXECUTE, rig.increment());
    }
  }

  /** Under row-level security every transaction begins so. */
  @Test
  void aSettingTakesNoTransactionPastAnOpenBreaker() throws Exception {
    try (JdbcRig rig = JdbcRig.under("opens", Driver.PGJDBC)) {
      Session session = rig.inTransaction(Pool.HIKARI);
      Expect.timeout(rig.connected(Pool.RAW).attempt(EXECUTE, rig.slowQuery()));

      session.run(EXECUTE, "select set_config('app.tenant', 'a', true)");

      Expect.refusedStatement(session.attempt(EXECUTE, rig.increment()), "breaker");
    }
  }

  private static void refuseEverything(JdbcRig rig, Session session) throws Exception {
    Expect.timeout(rig.connected(Pool.RAW).attempt(EXECUTE, rig.slowQuery()));
    Expect.refusedStatement(session.attempt(EXECUTE, "select 1"), "breaker");
    session.run(ENTER_REQUEST, 100);
    Thread.sleep(200);
  }
}
