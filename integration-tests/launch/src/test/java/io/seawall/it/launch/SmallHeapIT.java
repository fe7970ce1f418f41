package io.seawall.it.launch;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.acme.launch.Hello;
import io.seawall.it.support.Jvm;
import io.seawall.it.support.RunningJvm;
import io.seawall.it.support.RunningJvm.Exit;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Large files in forked JVMs, whose heaps a tree of the file or a copy for each policy would fill.
 */
class SmallHeapIT {
  private static final String REPORT = "version: 1\nagent: a\ncomplete: true\n";
  private static final String TINY_ITEMS =
      "policies:\n"
          + times(75, i -> "- {name: p" + i + ", match: {host: [" + "a,".repeat(10_000) + "]}}\n");

  @TempDir Path directory;

  @Test
  void aServiceStartsWithALongBodyThatAllPoliciesInherit() throws Exception {
    String policy =
        ("defaults: {fallback: {status: 200, body: " + "x".repeat(65_536) + "}}\npolicies:\n")
            + times(2000, i -> "- {name: p" + i + ", match: {host: h" + i + "}}\n");
    Exit exit = Jvm.of(Hello.class).policy(policy).options("-Xmx32m").run();
    assertThat(exit.stderr()).contains("2000 policies").doesNotContain("unprotected");
  }

  @Test
  void checkReadsALargeFileOfTinyItems() throws Exception {
    Exit exit = command("-Xmx64m", "check", write("tiny.yaml", TINY_ITEMS));
    assertThat(exit.status()).as(exit.stderr()).isZero();
    assertThat(exit.stdout()).contains("  - name: p74");
  }

  @Test
  void statusReadsADenseReport() throws Exception {
    String buckets = times(500, i -> " " + (i + 1) + "=1");
    String report =
        (REPORT + "later-key:\n" + "- []\n".repeat(200_000) + "destinations:\n")
            + times(500, i -> "- destination: d" + i + "\n  latency-us:" + buckets + "\n");
    Exit exit = command("-Xmx24m", "status", write("dense.yaml", report));
    assertThat(exit.status()).as(exit.stderr()).isZero();
    assertThat(exit.stdout()).last().asString().startsWith("d499 ").contains("0.50ms");
  }

  @Test
  void aCommandThatRunsOutOfMemoryNamesItsFile() throws Exception {
    Exit exit = command("-Xmx16m", "check", write("tiny.yaml", TINY_ITEMS));
    assertThat(exit.status()).isEqualTo(2);
    assertThat(exit.stderr()).contains("tiny.yaml: there is not enough memory").hasLineCount(1);
  }

  @Test
  void aReloadThatRunsOutOfMemoryIsReportedAsFailed() throws Exception {
    Path report = directory.resolve("report.yaml");
    String outputs = "report: '" + report + "'\n";
    Path file = write("policies.yaml", outputs + Launches.POLICY);
    try (RunningJvm jvm = Jvm.of(Hello.class).policy(file).options("-Xmx20m").start()) {
      jvm.readLine();
      Files.move(write("next.yaml", TINY_ITEMS), file, ATOMIC_MOVE);
      jvm.awaitOnStderr(Pattern.compile("cannot reload .*policies.yaml.*not enough memory"));
      jvm.awaitExit();
      assertThat(report).content().contains("policy-file-valid: false", "mode: enforce");
    }
  }

  private static Exit command(String heap, String name, Path file) throws Exception {
    return Jvm.of("-jar", Jvm.AGENT_JAR.toString(), name, file.toString()).options(heap).run();
  }

  private Path write(String name, String text) throws IOException {
    return Files.writeString(directory.resolve(name), text);
  }

  private static String times(int count, IntFunction<String> line) {
    return IntStream.range(0, count).mapToObj(line).collect(joining());
  }
}
