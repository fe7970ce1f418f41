package io.seawall.it.jdbc;

import static io.seawall.it.jdbc.app.Step.BORROW;
import static io.seawall.it.jdbc.app.Step.CLOSE;
import static io.seawall.it.jdbc.app.Step.EXECUTE;
import static io.seawall.it.jdbc.app.Step.OPEN_FULL;
import static io.seawall.it.support.DatabaseServer.PASSWORD;
import static io.seawall.it.support.DatabaseServer.USER;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.it.jdbc.Application.Session;
import io.seawall.it.jdbc.app.Pool;
import io.seawall.it.jdbc.app.Step;
import io.seawall.it.support.Eventually;
import io.seawall.it.support.Jdk;
import java.sql.SQLTimeoutException;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** One borrow can open or check all of a pool's connections. */
final class FullPoolIT {
  private static final Duration SLOW_LOGIN = Duration.ofMillis(400);

  @ParameterizedTest
  @EnumSource(names = {"DBCP", "TOMCAT"})
  void aPoolStartsThoughItsLoginsTogetherOutlastTheTimeout(Pool pool) throws Exception {
    try (JdbcRig rig = JdbcRig.under("timed", Driver.PGJDBC)) {
      rig.proxy.delayNewConnections(SLOW_LOGIN);
      Session session = open(rig, pool, "select 1");

      session.run(BORROW);

      assertThat(rig.proxy.open()).isEqualTo(10);
    }
  }

  @Test
  void soDoesMariaDbsOwn() throws Exception {
    try (JdbcRig rig = JdbcRig.under("timed", Driver.MARIADB)) {
      rig.proxy.delayNewConnections(SLOW_LOGIN);
      Session session = rig.open(Pool.RAW, rig.url() + "?pool=true");

      session.run(BORROW);

      session.run(EXECUTE, rig.increment());
    }
  }

  @Test
  void aLaterLoginThatHangsIsStillEnded() throws Exception {
    try (JdbcRig rig = JdbcRig.under("timed", Driver.PGJDBC)) {
      rig.proxy.delayNewConnections(SLOW_LOGIN);
      Session session = open(rig, Pool.TOMCAT, "select 1");
      session.start(BORROW);
      Eventually.holds("a third login", () -> rig.proxy.accepted() >= 3);
      rig.proxy.blackHole();

      Expect.ours(Expect.end(session), SQLTimeoutException.class, "timeout");
    }
  }

  @Test
  void oneCheckThatHangsCostsOneConnection() throws Exception {
    try (JdbcRig rig = JdbcRig.under("timed", Driver.PGJDBC)) {
      String checks = rig.table + "_checks";
      rig.admin("create sequence " + checks);
      String check =
          "select pg_sleep(case nextval('" + checks + "') when 100 then 30 else .05 end)";
      Session session = started(rig, check);
      rig.admin("alter sequence " + checks + " restart 100");

      session.run(BORROW);

      Eventually.holds("nine connections are left", () -> rig.proxy.open() == 9);
    }
  }

  @Test
  void aBorrowerDoesNotWaitOutACancelForEachDeadConnection() throws Exception {
    try (JdbcRig rig = JdbcRig.under("timed", Driver.PGJDBC)) {
      Session session = started(rig, "select 1");
      rig.proxy.blackHole();

      JdbcOutcome outcome = session.attempt(BORROW);

      Expect.ours(outcome, SQLTimeoutException.class, "timeout");
      outcome.assertEndedBetween(JdbcRig.TIMEOUT_MILLIS, JdbcRig.TIMEOUT_MILLIS + 2000);
    }
  }

  @Test
  void anInterruptThatMeetsACheckCostsAVirtualThreadNoConnection() throws Exception {
    try (Application application = Application.withPoolsOn(Jdk.of(21), JdbcRig.policies());
        JdbcRig rig = JdbcRig.in(application, "timed", Driver.PGJDBC)) {
      Session first = rig.open(Pool.TOMCAT);
      first.awaitFirstLogin();
      first.run(EXECUTE, rig.increment());
      int logins = rig.proxy.accepted();

      Session session = rig.session();
      session.run(Step.OPEN_CHECKING_LATE, rig.url(), USER, PASSWORD);
      session.run(Step.BORROW_ON_A_VIRTUAL_THREAD);
      session.run(EXECUTE, rig.increment());
      assertThat(rig.proxy.accepted()).isEqualTo(logins + 1);
    }
  }

  private static Session started(JdbcRig rig, String check) throws Exception {
    Session session = open(rig, Pool.DBCP, check);
    session.run(BORROW);
    session.run(CLOSE);
    return session;
  }

  private static Session open(JdbcRig rig, Pool pool, String check) throws Exception {
    Session session = rig.session();
    session.run(OPEN_FULL, pool, rig.url(), USER, PASSWORD, check);
    return session;
  }
}
