package io.seawall.it.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.it.jdbc.app.Migrations;
import io.seawall.it.jdbc.app.Redeploy;
import io.seawall.it.jdbc.app.StandIns;
import io.seawall.it.jdbc.app.StuckDriver;
import io.seawall.it.jdbc.app.Untouched;
import io.seawall.it.support.DatabaseServer;
import io.seawall.it.support.FaultProxy;
import io.seawall.it.support.Jvm;
import io.seawall.it.support.MariaDb;
import io.seawall.it.support.Postgres;
import io.seawall.it.support.RunningJvm;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The agent beside programs that have broken under others, each in a JVM of its own. */
@Order(1) // Its tests run one by one. JVMs that start together slow each other's first login.
final class HarmlessIT {
  private static final String USER = DatabaseServer.USER;
  private static final String PASSWORD = DatabaseServer.PASSWORD;
  private static final String TIMEOUT = "java.sql.SQLTimeoutException: seawall: timeout";
  private static final String ALL = "policies: [{name: all, timeout: 2s}]";
  private static final String EXEMPTING =
      """
      policies:
        - {name: migrations, match: {class: [org.flywaydb.**, liquibase.**]}, mode: off}
        - {name: all, timeout: 2s}
      """;

  private static Jvm onPostgres(Class<?> main, String mode, String database) throws Exception {
    Postgres server = Postgres.shared();
    return Jvm.of(main)
        .withJarsIn(Path.of("target/lib"))
        .args(mode, server.url(server.port(), database), USER, PASSWORD);
  }

  @Test
  @Execution(ExecutionMode.SAME_THREAD)
  void objectsKeepTheirClassesAndIdentity() throws Exception {
    List<String> alone = onPostgres(Untouched.class, "identity", "postgres").run().stdout();
    assertThat(alone).endsWith("true", "true", "true", "0 0", "2");
    String policy = "policies: [{name: all, timeout: 1m, breaker: on, bulkhead: 1, retry: on}]";
    assertThat(onPostgres(Untouched.class, "identity", "postgres").policy(policy).run().stdout())
        .isEqualTo(alone);
  }

  @Test
  @Execution(ExecutionMode.SAME_THREAD)
  void mocksAndLazyWrappersSeeNoCallOfOursAndTheirErrorsPass() throws Exception {
    List<String> alone = Jvm.of(StandIns.class).withJarsIn(Path.of("target/lib")).run().stdout();
    assertThat(alone)
        .containsSubsequence("mock next", "lazy setReadOnly", "the same error", "the same error")
        .endsWith("null in " + StandIns.class.getName());

    RunningJvm.Exit exit =
        Jvm.of(StandIns.class)
            .withJarsIn(Path.of("target/lib"))
            .policy("policies: [{name: all, timeout: 1m}]")
            .run();
    assertThat(exit.stdout()).as(exit.stderr()).isEqualTo(alone);
  }

  @Test
  @Execution(ExecutionMode.SAME_THREAD)
  void callsWithNoCallSiteOfTheApiAreTimed() throws Exception {
    RunningJvm.Exit exit = onPostgres(Untouched.class, "indirect", "postgres").policy(ALL).run();
    assertThat(exit.stdout())
        .as(exit.stderr())
        .hasSize(4)
        .allMatch(line -> line.startsWith(TIMEOUT));
  }

  @ParameterizedTest
  @ValueSource(strings = {"flyway", "liquibase"})
  @Execution(ExecutionMode.SAME_THREAD)
  void exemptedMigrationsAreNotCut(String tool) throws Exception {
    String database = Postgres.shared().createDatabase();
    RunningJvm.Exit exit = onPostgres(Migrations.class, tool, database).policy(EXEMPTING).run();
    assertThat(exit.status()).as(exit.stderr()).isZero();
    assertThat(Postgres.shared().query(database, "select n from migrated")).containsExactly("1");
  }

  @Test
  @Execution(ExecutionMode.SAME_THREAD)
  void aMigrationThatIsCutNamesThePolicy() throws Exception {
    String database = Postgres.shared().createDatabase();
    RunningJvm.Exit exit = onPostgres(Migrations.class, "flyway", database).policy(ALL).run();
    assertThat(exit.status()).isNotZero();
    assertThat(exit.stderr()).contains(TIMEOUT + ": policy 'all'");
  }

  @Test
  @Execution(ExecutionMode.SAME_THREAD)
  void aDriverWhoseCancelAndAbortBlockDelaysNoOtherTimeout() throws Exception {
    try (FaultProxy silent = FaultProxy.silentServer()) {
      String address = "//127.0.0.1:" + silent.port() + "/";
      RunningJvm.Exit exit =
          Jvm.of(StuckDriver.class)
              .withJarsIn(Path.of("target/lib"))
              .policy(ALL)
              .args("jdbc:mariadb:" + address, "http:" + address)
              .run();
      assertThat(exit.stdout()).as(exit.stderr()).hasSize(3);
      assertThat(exit.stdout().get(0)).startsWith(TIMEOUT);
      assertThat(exit.stdout().get(1)).contains("SocketTimeoutException: seawall: timeout");
      assertThat(Integer.parseInt(exit.stdout().get(2))).as("helper threads").isBetween(1, 24);
    }
  }

  @Test
  @Execution(ExecutionMode.SAME_THREAD)
  void aRedeployedApplicationAndItsDriverAreCollected() throws Exception {
    MariaDb server = MariaDb.shared();
    RunningJvm.Exit exit =
        Jvm.of(Redeploy.class)
            .options("-XX:SoftRefLRUPolicyMSPerMB=0")
            .policy(ALL)
            .args(
                "target/lib/mariadb-java-client.jar",
                server.url(server.port(), "mysql"),
                USER,
                PASSWORD)
            .run();
    assertThat(exit.stdout())
        .as(exit.stderr())
        .containsExactly("java.sql.SQLTimeoutException", "collected");
  }
}
