package io.seawall.it.launch;

import static io.seawall.it.launch.Launches.FLAG;
import static io.seawall.it.launch.Launches.POLICY;
import static io.seawall.it.launch.Launches.START_LINE;
import static org.assertj.core.api.Assertions.assertThat;

import com.acme.launch.Hello;
import io.seawall.it.support.Jdk;
import io.seawall.it.support.Jvm;
import io.seawall.it.support.RunningJvm;
import io.seawall.it.support.RunningJvm.Exit;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** JAVA_TOOL_OPTIONS reaches every JVM: the application's, the JDK's tools and our own commands. */
class ToolsIT {
  private static final String OPTIONS = "JAVA_TOOL_OPTIONS";

  /** A JVM in which the agent starts with this flag exits with 2. */
  private static final String FATAL_FLAG = FLAG + "=absent.yaml";

  @TempDir Path directory;

  @ParameterizedTest
  @MethodSource("io.seawall.it.launch.Launches#jdks")
  void theAgentStartsInTheApplicationButNotInJcmd(int version) throws Exception {
    Jdk jdk = Jdk.of(version);
    try (RunningJvm application =
        Jvm.of(Hello.class).on(jdk).env(OPTIONS, FLAG + "=" + file(POLICY)).start()) {
      assertThat(application.readLine()).isEqualTo("main ran");
      assertThat(application.stderr().lines()).last().asString().matches(START_LINE);

      ProcessBuilder builder =
          new ProcessBuilder(jdk.tool("jcmd").toString(), "" + application.pid(), "VM.version");
      builder.environment().put(OPTIONS, FATAL_FLAG);
      Process jcmd = builder.redirectErrorStream(true).start();
      assertThat(jcmd.inputReader().lines())
          .anyMatch(line -> line.startsWith("JDK " + version))
          .noneMatch(line -> line.contains("seawall:"));
      assertThat(jcmd.waitFor()).isZero();
    }
  }

  @ParameterizedTest
  @MethodSource("io.seawall.it.launch.Launches#jdks")
  void checkRunsWithoutStartingTheAgent(int jdk) throws Exception {
    Exit exit =
        command("check", "--strict", Jvm.ROOT.resolve("policies-example.yaml").toString())
            .on(Jdk.of(jdk))
            .env(OPTIONS, FATAL_FLAG)
            .env("PAYMENTS_HOST", "pay.example")
            .run();
    assertThat(exit.status()).as(exit.stderr()).isZero();
    assertThat(exit.stdout()).contains("    match: {host: [pay.example]}");
    assertThat(exit.stderr().lines()).singleElement().asString().startsWith("Picked up");
  }

  @Test
  void checkRunsFromACopyOfTheJar() throws Exception {
    Path copy = Files.copy(Jvm.AGENT_JAR, directory.resolve("copy.jar"));
    Exit exit = Jvm.of("-jar", copy.toString(), "--version").env(OPTIONS, FATAL_FLAG).run();
    assertThat(exit.stdout())
        .as(exit.stderr())
        .singleElement()
        .asString()
        .matches("seawall \\d+\\.\\d+\\.\\d+\\S*");
  }

  @Test
  void theExitStatusOfCheckReachesTheShell() throws Exception {
    assertThat(command("check", "--strict", file("policies: [{name: p}]")).run().status())
        .isEqualTo(1);
    assertThat(command("check", file("policies: 1")).run().status()).isEqualTo(2);
  }

  @Test
  void anApplicationWithAHomeIsNotTakenForATool() throws Exception {
    Exit exit = Jvm.of(Hello.class).policy(POLICY).options("-Dapplication.home=" + directory).run();
    assertThat(exit.stderr().lines()).singleElement().asString().matches(START_LINE);
  }

  @Test
  void anApplicationRunFromSourceIsNotTakenForTheCompiler() throws Exception {
    Exit exit = Jvm.of("src/main/java/com/acme/launch/Hello.java").policy(POLICY).run();
    assertThat(exit.stdout()).containsExactly("main ran");
    assertThat(exit.stderr().lines()).singleElement().asString().matches(START_LINE);
  }

  private static Jvm command(String... arguments) {
    return Jvm.of("-jar", Jvm.AGENT_JAR.toString()).args(arguments);
  }

  private String file(String text) throws IOException {
    return Files.writeString(directory.resolve("policies.yaml"), text).toString();
  }
}
