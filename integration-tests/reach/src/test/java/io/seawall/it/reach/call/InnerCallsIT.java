package io.seawall.it.reach.call;

import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.it.reach.Answer;
import io.seawall.it.reach.App;
import io.seawall.it.reach.app.call.Inner;
import io.seawall.it.reach.app.call.Pooled;
import io.seawall.it.support.Contract;
import io.seawall.it.support.DatabaseServer;
import io.seawall.it.support.Eventually;
import io.seawall.it.support.FaultProxy;
import io.seawall.it.support.Jvm;
import io.seawall.it.support.Postgres;
import java.net.SocketTimeoutException;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.util.List;
import java.util.Map;
import org.apache.juli.logging.LogFactory;
import org.apache.tomcat.jdbc.pool.ConnectionPool;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

@Contract
class InnerCallsIT {
  private static final int TIMEOUT = 1_000;
  private static final String METHODS =
      Policies.of("timeout: " + TIMEOUT + "ms", "Inner#post", "Inner#query", "Inner#outer*");
  private static final String SLEEP = "select pg_sleep(20)";

  @ParameterizedTest
  @MethodSource(App.JDKS)
  void aRequestEndsInTheMethodsTimeAndIsSentOnce(int jdk) throws Exception {
    try (FaultProxy enforced = FaultProxy.silentServer();
        FaultProxy shorter = FaultProxy.silentServer();
        FaultProxy observed = FaultProxy.silentServer();
        FaultProxy unmatched = FaultProxy.silentServer();
        App app =
            new App(
                App.jvm(jdk),
                Policies.file(
                    METHODS,
                    host("enforced", enforced, "timeout: 30s"),
                    host("shorter", shorter, "timeout: 300ms"),
                    host("observed", observed, "timeout: 30s, mode: observe")))) {
      // The first call loads classes, which on a busy machine can outlast the method's time.
      Eventually.patiently("its own timeout", () -> post(app, shorter).text().contains("300ms"));
      Map.of(enforced, "'enforced'", observed, "'Inner#post'", unmatched, "'Inner#post'")
          .forEach(
              (server, policy) -> {
                post(app, server)
                    .failedWith(SocketTimeoutException.class, "seawall: timeout", policy)
                    .assertDueAfter(TIMEOUT);
                assertThat(server.accepted()).isOne();
                Eventually.holds("it is closed", () -> server.open() == 0);
              });
      app.assertHealthy();
    }
  }

  @ParameterizedTest
  @MethodSource(App.JDKS)
  void aQueryIsCancelledWithOrWithoutAPolicyOfItsOwn(int jdk) throws Exception {
    Postgres postgres = Postgres.shared();
    String database = postgres.createDatabase();
    try (FaultProxy enforced = new FaultProxy(postgres.port());
        FaultProxy unmatched = new FaultProxy(postgres.port());
        App app =
            new App(
                App.jvm(jdk).withJarsOf(org.postgresql.Driver.class),
                Policies.file(METHODS, host("enforced", enforced, "timeout: 30s")))) {
      String kept = postgres.url(enforced.port(), database);
      String bare = postgres.url(unmatched.port(), database);
      for (String url : List.of(kept, bare)) {
        app.run(Inner.class, "open", url, DatabaseServer.USER, DatabaseServer.PASSWORD).value();
      }
      app.run(Inner.class, "query", kept, SLEEP)
          .failedWith(SQLTimeoutException.class, "'enforced'", "the method around it")
          .assertDueAfter(TIMEOUT);
      assertThat(app.run(Inner.class, "unnamed", kept, "select 7").value()).isEqualTo("7");
      app.run(Inner.class, "query", bare, SLEEP)
          .failedWith(SQLTimeoutException.class, "seawall: timeout", "'Inner#post'")
          .assertDueAfter(TIMEOUT);
      assertThat(app.run(Inner.class, "unnamed", bare, "select 7").value()).isEqualTo("7");
      app.assertHealthy();
    }
  }

  @ParameterizedTest
  @MethodSource(App.JDKS)
  void anInnerMethodIsCappedAndTheOuterThrowsItsOwnType(int jdk) throws Exception {
    String policies = Policies.file(METHODS, Policies.of("timeout: 30s", "Inner#nested*"));
    try (App app = new App(App.jvm(jdk), policies)) {
      Answer answer = app.run(Inner.class, "outer");
      answer.failedWith(SocketTimeoutException.class, "'Inner#post'");
      app.run(Inner.class, "outer")
          .failedWith(SocketTimeoutException.class)
          .assertDueAfter(TIMEOUT);
      app.run(Inner.class, "outerThatUnwraps").failedWith(SocketTimeoutException.class);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"", ", {name: db, match: {protocol: jdbc}, timeout: 30s, mode: observe}"})
  void aDatabaseWithNoTimeoutKeepsItsPoolAndGetsNoStrayWrite(String more) throws Exception {
    Postgres postgres = Postgres.shared();
    String database = postgres.createDatabase("create table t (n int)");
    String slow = "insert into t select 1 from pg_sleep(20) as " + database;
    String policy = Policies.of("timeout: " + TIMEOUT + "ms", "Pooled#named*");
    Jvm jvm =
        App.jvm(Runtime.version().feature())
            .withJarsOf(org.postgresql.Driver.class, ConnectionPool.class, LogFactory.class);
    try (FaultProxy proxy = new FaultProxy(postgres.port());
        App app = new App(jvm, Policies.file(policy + more))) {
      // The driver then rolls back only the statement that fails, as other databases do.
      String url = postgres.url(proxy.port(), database);
      url += (url.contains("?") ? "&" : "?") + "autosave=always";
      app.run(Pooled.class, "open", url, DatabaseServer.USER, DatabaseServer.PASSWORD).value();
      app.run(Pooled.class, "named", slow, "insert into t values (2)")
          .failedWith(SQLException.class, "seawall: timeout");
      app.run(Pooled.class, "unnamed", "insert into t values (3)").value();
      assertThat(postgres.running(slow)).isZero();
      app.run(Pooled.class, "namedTransaction", "insert into t values (4)", slow)
          .failedWith(SQLException.class, "seawall: ");
      app.run(Pooled.class, "namedFetch", "select pg_sleep(n) from unnest('{0,0,3}'::int[]) n")
          .failedWith(SQLException.class, "seawall: timeout");
      app.run(Pooled.class, "unnamed", "select 1").value();
      proxy.blackHoleOpenConnections();
      app.run(Pooled.class, "named", "select 1", "select 1")
          .failedWith(SQLException.class, "seawall: timeout");
      app.run(Pooled.class, "unnamed", "insert into t values (5)").value();
      assertThat(postgres.query(database, "select n from t order by n")).containsExactly("3", "5");
      app.assertHealthy();
    }
  }

  private static Answer post(App app, FaultProxy server) {
    return app.run(Inner.class, "post", "http://127.0.0.1:" + server.port());
  }

  private static String host(String name, FaultProxy server, String keys) {
    return "{name: %s, match: {host: '127.0.0.1:%d'}, %s}".formatted(name, server.port(), keys);
  }
}
