package io.seawall.it.launch;

import static io.seawall.it.launch.Launches.FLAG;
import static io.seawall.it.launch.Launches.POLICY;
import static io.seawall.it.launch.Launches.START_LINE;
import static io.seawall.it.launch.Launches.assertProtected;
import static io.seawall.it.launch.Launches.assertUnprotected;
import static org.assertj.core.api.Assertions.assertThat;

import com.acme.launch.Caller;
import com.acme.launch.Hello;
import io.seawall.it.support.Jdk;
import io.seawall.it.support.Jvm;
import io.seawall.it.support.RunningJvm.Exit;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class StartIT {
  private static final String INVALID = "policies:\n- name: all\n  timeout: 5\n  retyr: on\n";

  @TempDir Path directory;

  @ParameterizedTest
  @MethodSource("io.seawall.it.launch.Launches#jdks")
  void aGoodStartPrintsOneLineOnStderr(int jdk) throws Exception {
    Path file = file("my policies=1.yaml", POLICY);
    Exit exit = Jvm.of(Hello.class).on(Jdk.of(jdk)).options(FLAG + "=" + file).run();
    assertThat(exit.status()).isZero();
    assertThat(exit.stdout()).containsExactly("main ran");
    assertThat(exit.stderr().lines())
        .singleElement()
        .asString()
        .matches(START_LINE)
        .contains(file.toString());
  }

  @Test
  void warningsAreCountedInThatLine() throws Exception {
    Exit exit =
        Jvm.of(Hello.class)
            .policy("defaults: {bulkhead: 9}\npolicies: [{name: a, timeout: 1s}, {name: b}]")
            .run();
    assertThat(exit.stderr().lines())
        .singleElement()
        .asString()
        .contains("2 policies, mode enforce", "2 warnings", "check");
  }

  @Test
  void theArgumentComesBeforeThePropertyAndThatBeforeTheVariable() throws Exception {
    String variable = file("variable.yaml", POLICY).toString();
    String property = "-Dseawall.policy=" + file("property.yaml", POLICY);
    String argument = FLAG + "=" + file("argument.yaml", POLICY);
    assertThat(hello(FLAG).env("SEAWALL_POLICY", variable).run().stderr())
        .contains("variable.yaml, 1 policy");
    assertThat(hello(FLAG, property).env("SEAWALL_POLICY", variable).run().stderr())
        .contains("property.yaml, 1 policy");
    assertThat(hello(argument, property).env("SEAWALL_POLICY", variable).run().stderr())
        .contains("argument.yaml, 1 policy");
  }

  @ParameterizedTest
  @ValueSource(ints = {8, 25})
  void anInvalidFileStopsTheJvmWithEveryProblem(int jdk) throws Exception {
    Path file = file("bad.yaml", INVALID);
    assertThat(refusal(hello(FLAG + "=" + file).on(Jdk.of(jdk))))
        .containsExactly(
            file + ":3:12: '5' is not valid for attempt; add a unit, as in 5s or 5ms",
            file + ":4:3: unknown key 'retyr' in a policy; did you mean 'retry'?");
  }

  @Test
  void aMissingFileStopsTheJvm() throws Exception {
    assertThat(refusal(hello(FLAG + "=absent.yaml")))
        .singleElement()
        .asString()
        .startsWith("absent.yaml:1:1: there is no such file")
        .contains(Path.of("absent.yaml").toAbsolutePath().toString());
    assertThat(refusal(hello(FLAG)))
        .singleElement()
        .asString()
        .contains("-Dseawall.policy", "SEAWALL_POLICY");
  }

  @Test
  void aMistypedOptionStopsTheJvm() throws Exception {
    assertThat(refusal(hello("-Dseawall.mode=of", "-Dseawall.on-error=go").policy(POLICY)))
        .satisfiesExactly(
            line -> assertThat(line).contains("-Dseawall.mode"),
            line -> assertThat(line).contains("-Dseawall.on-error"));
  }

  @Test
  void onErrorContinueLogsTheSameAndRunsUnprotected() throws Exception {
    Path file = file("bad.yaml", "defaults: {timeout: 200ms}\n" + INVALID);
    Exit exit =
        assertUnprotected(
            Jvm.of(Caller.class).options(FLAG + "=" + file, "-Dseawall.on-error=continue"));
    assertThat(exit.stderr()).contains(file + ":4:12: ", file + ":5:3: ", "unprotected");
  }

  @Test
  void theKillSwitchLeavesCallsAlone() throws Exception {
    assertThat(
            assertUnprotected(Jvm.of(Caller.class).policy(POLICY).options("-Dseawall.mode=off"))
                .stderr())
        .contains("mode off")
        .hasLineCount(1);
  }

  @Test
  void theKillSwitchDoesNotReadTheFileAndCannotBeOverruled() throws Exception {
    Exit exit = hello("-Dseawall.mode=enforce").policy(INVALID).env("SEAWALL_MODE", "OFF").run();
    assertThat(exit.stdout()).containsExactly("main ran");
    assertThat(exit.stderr()).contains("mode off", "SEAWALL_MODE").hasLineCount(1);
  }

  @Test
  void anOptionCannotRaiseTheModeOfTheFile() throws Exception {
    assertUnprotected(
        Jvm.of(Caller.class).policy("mode: off\n" + POLICY).options("-Dseawall.mode=enforce"));
  }

  @Test
  void aSecondLoadChangesNothing() throws Exception {
    Path copy = Files.copy(Jvm.AGENT_JAR, directory.resolve("copy.jar"));
    Exit exit =
        assertProtected(
            Jvm.of(Caller.class).policy(POLICY).options("-javaagent:" + copy + "=absent.yaml"));
    assertThat(exit.stderr())
        .containsOnlyOnce("1 policy")
        .containsOnlyOnce("already running")
        .doesNotContain("absent.yaml");
  }

  private static Jvm hello(String... options) {
    return Jvm.of(Hello.class).options(options);
  }

  private static List<String> refusal(Jvm jvm) throws Exception {
    Exit exit = jvm.run();
    assertThat(exit.status()).as(exit.stderr()).isEqualTo(2);
    assertThat(exit.stdout()).isEmpty();
    return exit.stderr().lines().toList();
  }

  private Path file(String name, String text) throws IOException {
    return Files.writeString(directory.resolve(name), text);
  }
}
