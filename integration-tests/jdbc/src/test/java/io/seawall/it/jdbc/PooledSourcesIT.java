package io.seawall.it.jdbc;

import static io.seawall.it.jdbc.app.Step.BEGIN;
import static io.seawall.it.jdbc.app.Step.BORROW;
import static io.seawall.it.jdbc.app.Step.EXECUTE;
import static io.seawall.it.jdbc.app.Step.OPEN_POOLED;
import static io.seawall.it.jdbc.app.Step.QUERY;
import static io.seawall.it.jdbc.app.Step.READ_ROWS;

import io.seawall.it.jdbc.Application.Session;
import io.seawall.it.jdbc.app.Pool;
import io.seawall.it.support.DatabaseServer;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A driver's pooled and XA data sources wrap its objects, and switch off none of its timeouts. */
final class PooledSourcesIT {
  @ParameterizedTest
  @EnumSource(names = {"PGJDBC", "MARIADB", "MYSQL", "H2"})
  void rowsAreTimedThroughAnXaSourceAndAfterIt(Driver driver) throws Exception {
    try (JdbcRig rig = JdbcRig.under("timed", driver)) {
      Session pooled = rig.session();
      pooled.run(OPEN_POOLED, rig.xaSource());

      for (Session session : List.of(pooled, rig.open(Pool.RAW))) {
        session.run(BORROW);
        session.run(BEGIN);
        session.run(QUERY, driver.manyRows(), driver.streamingFetchSize());
        rig.proxy.blackHoleOpenConnections();
        Expect.timeout(session.attempt(READ_ROWS));
      }
    }
  }

  @Test
  void soAreSqlServersStatements() throws Exception {
    try (TdsServer server = new TdsServer();
        Session pooled = JdbcRig.guarded().session("pooled SQL Server")) {
      String url = Driver.SQL_SERVER.url(server.port(), "timed") + ";encrypt=false";
      String type = "com.microsoft.sqlserver.jdbc.SQLServerConnectionPoolDataSource";
      pooled.run(OPEN_POOLED, type, url, DatabaseServer.USER, DatabaseServer.PASSWORD);

      try (Session plain = JdbcRig.guarded().open("plain SQL Server", Pool.RAW, url)) {
        for (Session session : List.of(pooled, plain)) {
          session.awaitFirstLogin();
          Expect.timeout(session.attempt(EXECUTE, "select " + TdsServer.NEVER_ANSWERED));
          session.run(EXECUTE, "select 1");
        }
      }
    }
  }
}
