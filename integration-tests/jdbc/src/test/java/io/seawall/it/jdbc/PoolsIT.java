package io.seawall.it.jdbc;

import static io.seawall.it.jdbc.app.Step.AUTO_COMMIT;
import static io.seawall.it.jdbc.app.Step.BEGIN;
import static io.seawall.it.jdbc.app.Step.BORROW;
import static io.seawall.it.jdbc.app.Step.CLOSE;
import static io.seawall.it.jdbc.app.Step.COMMIT;
import static io.seawall.it.jdbc.app.Step.EXECUTE;
import static io.seawall.it.jdbc.app.Step.EXPECT;
import static io.seawall.it.jdbc.app.Step.OPEN_VENDOR;
import static io.seawall.it.jdbc.app.Step.QUERY;
import static io.seawall.it.jdbc.app.Step.READ_ONLY;
import static io.seawall.it.jdbc.app.Step.READ_ROWS;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.it.jdbc.Application.Session;
import io.seawall.it.jdbc.app.Pool;
import io.seawall.it.support.DatabaseServer;
import io.seawall.it.support.Eventually;
import java.sql.Connection;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Pools with no validation lend no connection that we dropped, and get the others back clean. */
final class PoolsIT {
  private static final List<Driver> DRIVERS = List.of(Driver.PGJDBC, Driver.MARIADB, Driver.MYSQL);

  static Stream<Arguments> everyPoolAndDriver() {
    return Stream.of(Pool.values())
        .filter(pool -> pool != Pool.RAW)
        .flatMap(pool -> DRIVERS.stream().map(driver -> Arguments.of(pool, driver)));
  }

  @ParameterizedTest
  @MethodSource("everyPoolAndDriver")
  void aConnectionThatWasDroppedIsNotLentAgain(Pool pool, Driver driver) throws Exception {
    try (JdbcRig rig = JdbcRig.under("timed", driver)) {
      Session session = rig.inTransaction(pool);
      session.run(EXECUTE, rig.insert(2));
      rig.proxy.blackHoleOpenConnections();
      Expect.unknownOutcome(session.attempt(COMMIT));
      session.attempt(CLOSE);

      // Pools see no exception of a result set's.
      session.run(BORROW);
      session.run(BEGIN);
      session.run(QUERY, driver.manyRows(), driver.streamingFetchSize());
      rig.proxy.blackHoleOpenConnections();
      Expect.timeout(session.attempt(READ_ROWS));
      session.attempt(CLOSE);

      writeAndCommit(session, rig.insert(3));
      assertThat(rig.inserted()).containsExactly("3");
    }
  }

  @ParameterizedTest
  @MethodSource("everyPoolAndDriver")
  void aTransactionThatTimedOutDoesNotPassToTheNextBorrower(Pool pool, Driver driver)
      throws Exception {
    try (JdbcRig rig = JdbcRig.under("timed", driver)) {
      Session session = rig.inTransaction(pool);
      session.run(EXECUTE, rig.insert(2));
      Expect.timeout(session.attempt(EXECUTE, rig.slowQuery()));
      session.run(CLOSE);

      writeAndCommit(session, rig.insert(3));
      assertThat(rig.inserted()).containsExactly("3");
    }
  }

  /** The calls are those of Spring's transaction manager, which rolls no failed commit back. */
  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "RAW")
  void aReadOnlyTransactionThatTimedOutLeavesTheConnectionWritable(Pool pool) throws Exception {
    try (JdbcRig rig = JdbcRig.under("timed", Driver.PGJDBC)) {
      Session session = rig.connected(pool);
      session.run(READ_ONLY, true);
      session.run(BEGIN);
      Expect.timeout(session.attempt(EXECUTE, rig.slowQuery()));
      Expect.doomed(session.attempt(COMMIT));
      session.run(AUTO_COMMIT);
      session.run(READ_ONLY, false);
      session.run(CLOSE);

      writeAndCommit(session, rig.insert(2));
      assertThat(rig.inserted()).containsExactly("2");
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void mariaDbsOwnPoolLosesOnlyTheConnectionThatWasDropped(boolean byUrl) throws Exception {
    try (JdbcRig rig = JdbcRig.under("timed", Driver.MARIADB)) {
      Session first = fromMariaDbsPool(rig, byUrl);
      Session neighbour = fromMariaDbsPool(rig, byUrl);
      first.run(BORROW);
      neighbour.run(BORROW);
      first.run(EXECUTE, "set @owner = 'first'");
      neighbour.run(BEGIN);
      neighbour.run(EXECUTE, rig.insert(2));
      Connection holder = rig.lockRow();
      rig.proxy.delayNewConnections(Duration.ofSeconds(1));
      Expect.unknownOutcome(first.attempt(EXECUTE, rig.increment()));
      holder.rollback();
      rig.proxy.healNewConnections();

      Session next = fromMariaDbsPool(rig, byUrl);
      assertThat(Eventually.within(10_000, () -> next.attempt(BORROW).succeeded())).isTrue();
      next.run(EXPECT, "select coalesce(@owner, 'nobody')", "nobody");
      next.run(BEGIN);
      next.run(EXECUTE, rig.insert(3));
      first.attempt(CLOSE);
      next.run(COMMIT);
      neighbour.run(COMMIT);

      assertThat(rig.inserted()).containsExactly("2", "3");
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"MARIADB", "MYSQL"})
  void aCancelledProcedureLeavesTheNextBorrowerNoOpenTransaction(Driver driver) throws Exception {
    try (JdbcRig rig = JdbcRig.under("timed", driver)) {
      rig.admin(
          "create procedure p%s() begin start transaction; %s; %s; commit; end"
              .formatted(rig.table, rig.insert(2), rig.increment()));
      rig.lockRow();
      Session session = rig.connected(Pool.HIKARI);
      Expect.unknownOutcome(session.attempt(EXECUTE, "call p" + rig.table + "()"));
      session.attempt(CLOSE);

      session.run(BORROW);
      session.run(EXECUTE, rig.insert(3));
      assertThat(rig.inserted()).containsExactly("3");
    }
  }

  /** The driver keeps one pool for each URL. */
  private static Session fromMariaDbsPool(JdbcRig rig, boolean byUrl) throws Exception {
    String url = rig.url() + "?maxPoolSize=2&registerJmxPool=false";
    if (byUrl) {
      return rig.open(Pool.RAW, url + "&pool=true");
    }
    Session session = rig.session();
    session.run(
        OPEN_VENDOR,
        "org.mariadb.jdbc.MariaDbPoolDataSource",
        url,
        DatabaseServer.USER,
        DatabaseServer.PASSWORD,
        false);
    return session;
  }

  private static void writeAndCommit(Session session, String sql) throws Exception {
    session.run(BORROW);
    session.run(BEGIN);
    session.run(EXECUTE, sql);
    session.run(COMMIT);
    session.run(CLOSE);
  }
}
