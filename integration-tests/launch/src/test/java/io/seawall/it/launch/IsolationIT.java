package io.seawall.it.launch;

import static io.seawall.it.launch.Launches.POLICY;
import static io.seawall.it.launch.Launches.START_LINE;
import static io.seawall.it.launch.Launches.assertProtected;
import static org.assertj.core.api.Assertions.assertThat;

import com.acme.launch.Hello;
import com.acme.launch.OwnLibraries;
import com.acme.launch.Server;
import io.seawall.it.support.Jdk;
import io.seawall.it.support.Jvm;
import io.seawall.it.support.RunningJvm.Exit;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import net.bytebuddy.ByteBuddy;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.Logger;
import org.slf4j.impl.SimpleLogger;
import org.yaml.snakeyaml.Yaml;

/** The agent and the application stay out of each other's way. */
class IsolationIT {
  @TempDir Path directory;

  @Test
  void aRenamedJarProtectsAnApplicationWithOtherVersionsOfItsLibraries() throws Exception {
    Path jar =
        Files.copy(
            Jvm.AGENT_JAR,
            Files.createDirectory(directory.resolve("a b+c%20")).resolve("other.jar"));
    Path file = Files.writeString(directory.resolve("p.yaml"), POLICY);
    Exit exit =
        assertProtected(
            Jvm.of(OwnLibraries.class)
                .withJarsOf(Yaml.class, ByteBuddy.class, Logger.class, SimpleLogger.class)
                .options("-javaagent:" + jar + "=" + file));
    assertThat(exit.stdout())
        .hasSize(2)
        .first()
        .isEqualTo("[main] [INFO] app - {a=1} com.acme.Made 1.6.99");
    assertThat(exit.stderr().lines()).allMatch(line -> line.contains("seawall: "));
  }

  @Test
  void theApplicationsLoggingSettingsDoNotReachTheAgent() throws Exception {
    Path log = directory.resolve("application.log");
    Exit exit =
        Jvm.of(Hello.class)
            .policy(POLICY)
            .options(
                "-Dslf4j.provider=com.acme.Absent",
                "-Dslf4j.internal.verbosity=DEBUG",
                "-Dorg.slf4j.simpleLogger.defaultLogLevel=off",
                "-Dorg.slf4j.simpleLogger.logFile=" + log)
            .run();
    assertThat(exit.stdout()).containsExactly("main ran");
    assertThat(exit.stderr().lines())
        .singleElement()
        .asString()
        .matches(START_LINE)
        .doesNotContain("[INFO]");
    assertThat(log).doesNotExist();
  }

  @ParameterizedTest
  @MethodSource("io.seawall.it.launch.Launches#jdks")
  void theApplicationStillChoosesItsLogManagerAndMBeanServer(int jdk) throws Exception {
    Exit exit =
        Jvm.of(Server.class)
            .on(Jdk.of(jdk))
            .policy(Files.readString(Jvm.ROOT.resolve("policies-example.yaml")))
            .run();
    assertThat(exit.stderr()).contains("mode enforce");
    assertThat(exit.stdout()).containsExactly("OwnLogManager", "acme");
  }

  @ParameterizedTest
  @ValueSource(ints = {8, 25})
  void aStartLoadsNoLoggingNoJmxAndNoCommand(int jdk) throws Exception {
    List<String> loaded =
        Jvm.of(Hello.class).on(Jdk.of(jdk)).policy(POLICY).options("-verbose:class").run().stdout();
    assertThat(loaded).anyMatch(line -> line.contains("io.seawall.policy.yaml.PolicyReader"));
    for (String unwanted :
        List.of(
            "java.util.logging.LogManager",
            "javax.management.",
            "picocli.",
            "io.seawall.command.")) {
      assertThat(loaded).filteredOn(line -> line.contains(" " + unwanted)).isEmpty();
    }
  }

  @Test
  void aDamagedJarDoesNotStopTheApplication() throws Exception {
    Path jar = Files.copy(Jvm.AGENT_JAR, directory.resolve("damaged.jar"));
    try (FileSystem contents = FileSystems.newFileSystem(jar)) {
      Files.writeString(
          contents.getPath("core/io/seawall/instrument/weave/Transformer.classdata"),
          "not a class");
    }
    Path file = Files.writeString(directory.resolve("p.yaml"), POLICY);
    assertRunsUnprotected(Jvm.of(Hello.class).options("-javaagent:" + jar + "=" + file));
  }

  @Test
  void aSecurityManagerThatDeniesTheAgentDoesNotStopTheApplication() throws Exception {
    assertRunsUnprotected(
        Jvm.of(Hello.class).on(Jdk.of(8)).policy(POLICY).options("-Djava.security.manager"));
  }

  private static void assertRunsUnprotected(Jvm jvm) throws Exception {
    Exit exit = jvm.run();
    assertThat(exit.status()).isZero();
    assertThat(exit.stdout()).containsExactly("main ran");
    assertThat(exit.stderr().lines()).singleElement().asString().contains("runs unprotected");
  }
}
