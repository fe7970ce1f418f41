package io.seawall.it.reach.call;

import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.it.reach.App;
import io.seawall.it.reach.app.call.Shapes;
import io.seawall.it.support.Contract;
import io.seawall.it.support.Eventually;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

@Contract
class WeavingIT {
  private static final String[] NAMED = {"Shapes$Port#*", "Shapes$Plain#*", "Shapes$Ancient#greet"};
  private static final String OPEN = Policies.file(Policies.of("breaker: {force: open}", NAMED));

  /** The numbers are versions of class files. */
  private static final Map<String, String> COVERED =
      Map.of(
          "static", "115",
          "recursive", "5",
          "implementation", "sent it",
          "super", "sent it again",
          "default", "ping",
          "inherited", "base",
          "proxy", "proxy",
          "48", "hello you",
          "49", "hello you",
          "50", "hello you");

  private static final Map<String, String> LEFT_ALONE =
      Map.of(
          "base",
          "base",
          "other",
          "other",
          "toString",
          "plain",
          "close",
          "closed",
          "lambda",
          "lambda",
          "getter",
          "0");

  @TempDir Path directory;

  @ParameterizedTest
  @MethodSource(App.JDKS)
  void everyShapeIsCoveredAndNothingElse(int jdk) throws Exception {
    try (App app = new App(App.jvm(jdk), OPEN)) {
      // First, so that the base is loaded before its heir shows what it is for.
      assertWork(app, LEFT_ALONE);
      assertRefused(app);
      assertWork(app, LEFT_ALONE);
      app.stderrWith("a lambda or method reference for " + Shapes.Port.class.getName() + "#send");
      app.assertHealthy();
    }
  }

  @ParameterizedTest
  @MethodSource(App.JDKS)
  void everyShapeRunsOnceAndNestedCallsShareOnePermit(int jdk) throws Exception {
    String policy =
        Policies.file(
            Policies.of("timeout: 30s, bulkhead: {max-concurrent: 1, max-wait: 0s}", NAMED));
    try (App app = new App(App.jvm(jdk), policy)) {
      assertWork(app, COVERED);
      app.assertHealthy();
    }
  }

  @ParameterizedTest
  @MethodSource(App.JDKS)
  void aReloadHooksLoadedClassesAndUnhooksThem(int jdk) throws Exception {
    Path file = Files.writeString(directory.resolve("policy.yaml"), "policies: []");
    try (App app = new App(App.jvm(jdk).policy(file), null)) {
      assertWork(app, COVERED);
      for (int round = 1; round <= 3; round++) {
        Path next =
            Files.writeString(directory.resolve("next"), round == 2 ? "policies: []" : OPEN);
        Files.move(next, file, StandardCopyOption.ATOMIC_MOVE);
        int reloads = round;
        Eventually.patiently(
            "a reload", () -> app.stderr().split("reloaded ", -1).length > reloads);
        if (round == 2) {
          assertWork(app, COVERED);
        } else {
          assertRefused(app);
        }
      }
      assertThat(app.stderr()).doesNotContain("cannot rewrite", "internal fault");
    }
  }

  @Test
  void theReportNamesTheTypeAndWhatMatchedNothing() throws Exception {
    Path report = directory.resolve("report.yaml");
    String policies =
        Policies.file(
            Policies.of("timeout: 30s", "Shapes$Port#send", "Shapes$Port#sned"),
            Policies.of("timeout: 30s", "Missing#post"));
    try (App app = new App(App.jvm(Runtime.version().feature()), policies + "report: " + report)) {
      app.run(Shapes.class, "call", "super").value();
      Eventually.patiently(
          "a report", () -> Files.exists(report) && Files.readString(report).contains("calls: 1"));
      String text = Files.readString(report);
      assertThat(text).contains(Shapes.Port.class.getName());
      assertThat(text.substring(text.indexOf("unused-policies")))
          .contains("Missing#post", "Shapes$Port#sned)")
          .doesNotContain("Shapes$Port#send)");
    }
  }

  private static void assertWork(App app, Map<String, String> shapes) {
    shapes.forEach(
        (shape, value) ->
            assertThat(app.run(Shapes.class, "call", shape).value()).isEqualTo(value));
  }

  private static void assertRefused(App app) {
    assertThat(COVERED.keySet())
        .allSatisfy(
            shape ->
                app.run(Shapes.class, "call", shape)
                    .failedWith(UncheckedIOException.class, "seawall: breaker"));
  }
}
