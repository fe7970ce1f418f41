package io.seawall.it.rollout;

import static io.seawall.it.rollout.Operator.ask;
import static io.seawall.it.rollout.Operator.command;
import static io.seawall.it.rollout.Operator.output;
import static org.assertj.core.api.Assertions.assertThat;

import com.example.courier.Courier;
import io.seawall.it.support.DatabaseServer;
import io.seawall.it.support.Jdk;
import io.seawall.it.support.Jvm;
import io.seawall.it.support.Postgres;
import io.seawall.it.support.RunningJvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

final class AttachIT {
  @TempDir Path directory;
  @AutoClose final Dependency dependency = new Dependency();
  private Path file;

  AttachIT() throws IOException {}

  @BeforeEach
  void writeThePolicy() throws IOException {
    file =
        Files.writeString(
            directory.resolve("my policies.yaml"), "policies: [{name: all, timeout: 2s}]");
  }

  @ParameterizedTest
  @ValueSource(ints = {8, 17, 25})
  void protectsClientsThatAreAlreadyInUse(int jdk) throws Exception {
    Postgres postgres = Postgres.shared();
    String sql =
        "sql %s&user=%s&password=%s "
            .formatted(
                postgres.url(postgres.port(), postgres.createDatabase()),
                DatabaseServer.USER,
                DatabaseServer.PASSWORD);
    try (RunningJvm courier =
        Jvm.of(Courier.class).withJarsOf(org.postgresql.Driver.class).on(Jdk.of(jdk)).start()) {
      assertThat(ask(courier, "get " + dependency.url("/"))).isEqualTo("ok");
      assertThat(ask(courier, sql + "select 1")).isEqualTo("true");
      assertThat(output("attach", courier.pid(), file)).contains("1 policy", "Until a restart");
      assertThat(ask(courier, "get " + dependency.url("/hang"))).contains("seawall: timeout");
      assertThat(ask(courier, sql + "select pg_sleep(60)")).contains("seawall: timeout");
      assertRefused(courier.pid(), file, "already runs");
    }
  }

  @Test
  void aBadFileOrAJvmThatTheSignalWouldEndIsLeftUnharmed() throws Exception {
    try (RunningJvm courier = Jvm.of(Courier.class).options("-Xrs").start()) {
      assertThat(ask(courier, "get " + dependency.url("/"))).isEqualTo("ok");
      assertRefused(
          courier.pid(),
          Files.writeString(directory.resolve("bad.yaml"), "policies: [{name: a, timeout: 5}]"),
          "add a unit");
      assertRefused(courier.pid(), file, "-Xrs");
      assertThat(ask(courier, "get " + dependency.url("/"))).isEqualTo("ok");
      assertThat(courier.stderr()).isEmpty();
    }
  }

  @Test
  void aProcessThatIsNoJvmIsLeftUnharmed() throws Exception {
    Process sleeper = new ProcessBuilder("sleep", "120").start();
    try {
      assertRefused(sleeper.pid(), file, "is not a JVM");
      assertThat(sleeper.isAlive()).isTrue();
    } finally {
      sleeper.destroyForcibly().waitFor();
    }
    assertRefused(sleeper.pid(), file, "no process has the id");
  }

  private static void assertRefused(long pid, Path policy, String cause) throws Exception {
    RunningJvm.Exit exit = command("attach", pid, policy);
    assertThat(exit.status()).isEqualTo(2);
    assertThat(exit.stderr().lines()).singleElement().asString().contains(cause);
  }
}
