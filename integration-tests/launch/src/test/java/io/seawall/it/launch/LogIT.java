package io.seawall.it.launch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.acme.launch.Fetcher;
import io.seawall.it.support.Eventually;
import io.seawall.it.support.FaultProxy;
import io.seawall.it.support.Jdk;
import io.seawall.it.support.Jvm;
import io.seawall.it.support.Prerequisites;
import io.seawall.it.support.RunningJvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.yaml.snakeyaml.Yaml;

/** The key {@code log}. */
final class LogIT {
  private static final String SECRET = "marker-7Qx";
  private static final String POLICIES = "\npolicies: [{name: 'a \"b\" \\', timeout: 200ms}]";

  @TempDir Path directory;
  @AutoClose private final FaultProxy server = FaultProxy.silentServer();
  private Path log;
  private Path policy;

  LogIT() throws IOException {}

  @BeforeEach
  void nameTheFiles() {
    log = directory.resolve("seawall.log");
    policy = directory.resolve("policies.yaml");
  }

  @ParameterizedTest
  @ValueSource(ints = {8, 25})
  void allLinesGoToTheFileAsJsonWithFieldsAndNoSecret(int jdk) throws Exception {
    Instant start = Instant.now().minusMillis(1);
    Jvm jvm = fetcher("log: {format: json, file: '${LOGS}/seawall.log'}").on(Jdk.of(jdk));
    try (RunningJvm app = start(jvm.env("LOGS", directory.toString()))) {
      timeOut(app);
      app.send("");
      assertThat(app.awaitExit().stderr()).isEmpty();
    }

    assertThat(log).content().doesNotContain(SECRET);
    List<Map<String, String>> lines =
        Files.readAllLines(log).stream().map(new Yaml()::<Map<String, String>>load).toList();
    assertThat(lines).hasSize(2);
    assertThat(lines.get(0)).containsEntry("level", "INFO");
    assertThat(lines.get(1))
        .containsEntry("level", "WARN")
        .containsEntry("policy", "a \"b\" \\")
        .containsEntry("destination", "127.0.0.1:" + server.port())
        .containsEntry("mode", "enforce")
        .containsEntry("reason", "timeout")
        .hasEntrySatisfying(
            "phase", phase -> assertThat(phase).isIn("queue", "look-up", "connect", "answer"))
        .containsEntry("caller", Fetcher.class.getName());
    assertThat(Instant.parse(lines.get(1).get("time"))).isBetween(start, Instant.now());
  }

  @Test
  void aTimeoutLoadsNothingForAFileOrATraceThatIsNotThere() throws Exception {
    Path classes = directory.resolve("classes");
    try (RunningJvm app = start(fetcher("").options("-Xlog:class+load:file=" + classes))) {
      timeOut(app);
      app.send("");
      app.awaitExit();
    }
    assertThat(classes)
        .content()
        .contains("io.seawall.jvm.log.Timestamp")
        .doesNotContain("io.seawall.jvm.trace.", "TraceNotes", "LogFile");
  }

  @Test
  void aReloadMovesTheLog() throws Exception {
    try (RunningJvm app = start(fetcher(""))) {
      Files.writeString(policy, "log: {file: " + log + "}" + POLICIES);
      awaitLines(log, 1);
      timeOut(app);
      assertThat(awaitLines(log, 2).get(1)).matches("WARN seawall: timeout: .*" + Launches.TIME);

      Files.writeString(policy, "log: {file: " + policy + "}" + POLICIES);
      assertThat(awaitLines(log, 4).get(2)).contains("would be written into the policy file");

      Files.writeString(policy, "log: {format: json}" + POLICIES);
      app.awaitOnStderr(Pattern.compile("\"message\":\"reloaded .*\n"));
      assertThat(app.stderr().lines()).hasSize(2);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"create", "copytruncate", "nocreate"})
  void logrotateLosesNoLine(String way) throws Exception {
    Path logrotate = Path.of("/usr/sbin/logrotate");
    Prerequisites.require(Files.exists(logrotate), "logrotate", "apt-get install logrotate");
    Path rules =
        Files.writeString(directory.resolve("rules"), log + " {\nrotate 1\n" + way + "\n}");
    try (RunningJvm app = start(fetcher("log: {file: " + log + "}"))) {
      timeOut(app);
      List<String> before = awaitLines(log, 2);
      run("" + logrotate, "--force", "--state", "" + directory.resolve("state"), "" + rules);
      timeOut(app);

      assertThat(awaitLines(log, 1).get(0)).startsWith("WARN seawall: timeout");
      assertThat(Files.readAllLines(Path.of(log + ".1"))).isEqualTo(before);
      assertThat(app.stderr()).isEmpty();
    }
  }

  @Test
  void aFifoThatNobodyReadsIsLeftForStderr() throws Exception {
    run("mkfifo", "" + log);
    try (RunningJvm app = start(fetcher("log: {file: " + log + "}"))) {
      timeOut(app);
      app.awaitOnStderr(Pattern.compile("seawall: timeout"));
      assertThat(app.stderr()).containsOnlyOnce("not a regular file").contains("1 policy");
    }
  }

  /** A limit on the size of files cuts a write short as a full disk does. */
  @Test
  void aLineThatAFullDiskCutsGoesToStderrAndSpoilsNoLaterOne() throws Exception {
    Files.writeString(log, "x".repeat(100_000) + "\n");
    try (RunningJvm app = start(fetcher("log: {file: " + log + "}"))) {
      awaitLines(log, 2);
      run("prlimit", "--pid", "" + app.pid(), "--fsize=" + (Files.size(log) + 4) + ":");
      timeOut(app);
      timeOut(app);
      app.awaitOnStderr(Pattern.compile("(?s)seawall: timeout.*seawall: timeout"));
      run("prlimit", "--pid", "" + app.pid(), "--fsize=unlimited:");
      timeOut(app);

      List<String> lines = awaitLines(log, 4);
      assertThat(lines.get(2)).isEqualTo("WARN");
      assertThat(lines.get(3)).startsWith("WARN seawall: timeout");
      assertThat(app.stderr()).containsOnlyOnce("cannot write the log");
    }
  }

  @Test
  void theFileMayBeStdout() throws Exception {
    try (RunningJvm app = fetcher("log: {file: /dev/stdout}").start()) {
      assertThat(app.readLine()).startsWith("INFO seawall: version");
      assertThat(app.stderr()).isEmpty();
    }
  }

  private Jvm fetcher(String logKey) throws IOException {
    return Jvm.of(Fetcher.class).policy(Files.writeString(policy, logKey + POLICIES)).args(SECRET);
  }

  private static RunningJvm start(Jvm fetcher) throws Exception {
    RunningJvm app = fetcher.start();
    assertThat(app.readLine()).as("the time zone that it chose").isEqualTo("Asia/Tokyo");
    return app;
  }

  private void timeOut(RunningJvm app) throws Exception {
    app.send("http://user:" + SECRET + "@127.0.0.1:" + server.port() + "/?token=" + SECRET);
    assertThat(app.readLine()).startsWith("seawall: timeout");
  }

  private static List<String> awaitLines(Path file, int count) {
    return Eventually.gets(
        count + " lines in " + file,
        () -> Files.exists(file) ? Files.readAllLines(file) : List.<String>of(),
        lines -> lines.size() == count);
  }

  private static void run(String... command) throws Exception {
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    byte[] output = process.getInputStream().readAllBytes();
    assertThat(process.waitFor()).as(new String(output, UTF_8)).isZero();
  }
}
