package io.seawall.it.jdbc;

import static io.seawall.it.jdbc.app.Step.BEGIN;
import static io.seawall.it.jdbc.app.Step.COMMIT;
import static io.seawall.it.jdbc.app.Step.EXECUTE;
import static io.seawall.it.jdbc.app.Step.ROLLBACK_TO_SAVEPOINT;
import static io.seawall.it.jdbc.app.Step.SAVEPOINT;
import static io.seawall.it.jdbc.app.Step.VALIDATE;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.it.jdbc.Application.Session;
import io.seawall.it.jdbc.app.Pool;
import java.nio.file.Path;
import java.sql.Connection;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The drivers of services on Java 8, whose insides differ where a cancel reaches into them. */
@Execution(ExecutionMode.SAME_THREAD) // JVMs that start together slow each other's first login.
final class OldDriversIT {
  @ParameterizedTest
  @CsvSource({
    "PGJDBC, postgresql-42.2.29.jar",
    "MARIADB, mariadb-java-client-2.7.12.jar",
    "MYSQL, mysql-connector-java-5.1.49.jar",
    "MYSQL, mysql-connector-java-8.0.28.jar"
  })
  void aConfirmedCancelIsToldFromALostReply(Driver driver, String jar) throws Exception {
    try (Application application =
            Application.with(Path.of("target/drivers", jar), JdbcRig.policies());
        JdbcRig rig = JdbcRig.in(application, "timed", driver)) {
      Session session =
          rig.open(Pool.RAW, rig.url() + (jar.contains("5.1") ? "&useSSL=false" : ""));
      session.awaitFirstLogin();
      Connection holder = rig.lockRow();

      Expect.timeout(session.attempt(EXECUTE, rig.increment()));
      holder.rollback();
      rig.proxy.dropReplies();
      Expect.unknownOutcome(session.attempt(EXECUTE, rig.increment()));

      assertThat(rig.count()).isEqualTo(1);
    }
  }

  /** The server answers the cancel and the cancelled statement at the same moment. */
  @Test
  void theFirstCancelBreaksNoClassOfMariaDbsDriver() throws Exception {
    Path jar = Path.of("target/drivers/mariadb-java-client-3.0.11.jar");
    try (Application application =
            Application.with(jar, JdbcRig.policies(), "-Dslow.loggers=true");
        JdbcRig rig = JdbcRig.in(application, "timed", Driver.MARIADB)) {
      Session session = rig.open(Pool.RAW);
      session.awaitFirstLogin();

      Expect.timeout(session.attempt(EXECUTE, rig.slowQuery()));

      session.run(EXECUTE, rig.insert(2));
      Expect.driversOwn(session.attempt(EXECUTE, rig.insert(2)), "23000");
    }
  }

  /** With no transaction open, these drivers send nothing for a rollback to a savepoint. */
  @ParameterizedTest
  @ValueSource(strings = {"3.0.11", "3.3.3"})
  void noSavepointBringsBackWhatWasRolledBackWhole(String version) throws Exception {
    Path jar = Path.of("target/drivers/mariadb-java-client-" + version + ".jar");
    try (Application application = Application.with(jar, JdbcRig.policies());
        JdbcRig rig = JdbcRig.in(application, "timed", Driver.MARIADB)) {
      Session session = rig.open(Pool.RAW);
      session.awaitFirstLogin();
      session.run(BEGIN);
      session.run(EXECUTE, rig.insert(2));
      session.run(SAVEPOINT);
      Expect.timeout(session.attempt(EXECUTE, rig.slowQuery()));
      session.run(EXECUTE, "do release_lock('a')");

      session.run(ROLLBACK_TO_SAVEPOINT);
      session.run(EXECUTE, rig.insert(3));
      Expect.doomed(session.attempt(COMMIT));
      session.run(ROLLBACK_TO_SAVEPOINT);
      Expect.doomed(session.attempt(COMMIT));
      assertThat(rig.inserted()).isEmpty();
    }
  }

  /** MySQL's driver forgets the server's status at a ping, which is no sign of an end. */
  @ParameterizedTest
  @CsvSource({
    "MARIADB, lib/mariadb-java-client.jar",
    "MARIADB, drivers/mariadb-java-client-2.7.12.jar",
    "MYSQL, lib/mysql-connector-j.jar",
    "MYSQL, drivers/mysql-connector-java-5.1.49.jar",
    "MYSQL, drivers/mysql-connector-java-8.0.28.jar"
  })
  void aTransactionOpenedBySqlEndsOnlyWhenTheServerSaysSo(Driver driver, String jar)
      throws Exception {
    try (Application application = Application.with(Path.of("target", jar), JdbcRig.policies());
        JdbcRig rig = JdbcRig.in(application, "timed", driver)) {
      Session session =
          rig.open(Pool.RAW, rig.url() + (jar.contains("5.1") ? "&useSSL=false" : ""));
      session.awaitFirstLogin();
      session.run(EXECUTE, "begin");
      session.run(EXECUTE, rig.insert(2));
      Expect.driversOwn(session.attempt(EXECUTE, rig.insert(2)), "23000");
      session.run(VALIDATE);
      Expect.timeout(session.attempt(EXECUTE, rig.slowQuery()));
      Expect.doomed(session.attempt(EXECUTE, "commit"));
      session.run(EXECUTE, "rollback");

      session.run(EXECUTE, "begin");
      session.run(EXECUTE, "create table made_" + rig.table + " (id int)");
      Expect.timeout(session.attempt(EXECUTE, rig.slowQuery()));
      session.run(EXECUTE, "commit");

      assertThat(rig.inserted()).isEmpty();
    }
  }
}
