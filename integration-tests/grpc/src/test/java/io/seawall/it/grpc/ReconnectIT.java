package io.seawall.it.grpc;

import static io.grpc.Status.Code.DEADLINE_EXCEEDED;
import static io.grpc.Status.Code.OK;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.it.grpc.app.Application;
import io.seawall.it.support.Eventually;
import io.seawall.it.support.Jdk;
import io.seawall.it.support.Jvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Timeouts for which a channel must not connect anew. These tests only wait. */
@Execution(ExecutionMode.CONCURRENT)
class ReconnectIT {
  @Test
  void deadlinesThatHadPassedAlreadyLeaveTheConnectionAlone() throws Exception {
    try (Scene scene = Scene.connected(Version.NEWEST_SHADED)) {
      for (int i = 0; i < 4; i++) {
        scene.call("patient.Orders/Put", "ok", "deadline=-1").is(DEADLINE_EXCEEDED);
        Thread.sleep(400);
      }
      assertWasNeverReplaced(scene);
    }
  }

  @Test
  void aSlowResolverIsLeftToFinish() throws IOException {
    try (Scene scene = new Scene(App.of(Version.NEWEST_SHADED))) {
      assertThat(
              Eventually.within(
                  30_000,
                  () ->
                      scene
                          .call("patient.Orders/Put", "ok", "channel=slow-resolver", "deadline=200")
                          .succeeded()))
          .isTrue();
      assertWasNeverReplaced(scene);
    }
  }

  @ParameterizedTest(name = "{0}, with the agent: {1}")
  @CsvSource({"NEWEST_SHADED, false", "NEWEST_SHADED, true", "OLDEST_SHADED, true"})
  void aSlowServerStaysReachableWhileItsNameDoesNotResolve(
      Version version, boolean agent, @TempDir Path directory) throws IOException {
    Path hosts = Files.writeString(directory.resolve("hosts"), "127.0.0.1 orders.test\n");
    // Java 8 reads no such file.
    Jvm jvm =
        version
            .jvmOf(Application.class)
            .on(Jdk.current())
            .options("-Djdk.net.hosts.file=" + hosts, "-Dsun.net.inetaddr.ttl=0");
    String policy = "policies: [{name: all, match: {protocol: grpc}, timeout: 1m}]";
    try (App app = new App(jvm, agent ? policy : null);
        Scene scene = new Scene(app)) {
      scene.call("patient.Orders/Put", "ok", "channel=named").is(OK);
      Files.writeString(hosts, "");
      timeOutForLong(scene);
      assertWasNeverReplaced(scene);
      if (agent) {
        Eventually.holds("the log says why", () -> app.stderr().contains("does not resolve"));
      }
    }
  }

  @Test
  void aSlowServerStaysReachableWhileItsRegistryIsDown() throws IOException {
    try (Scene scene = Scene.connected(Version.NEWEST_SHADED, "channel=registry")) {
      timeOutForLong(scene);
      assertWasNeverReplaced(scene);
      Eventually.holds("the log says why", () -> scene.app.stderr().contains("is not DNS"));
    }
  }

  private static void timeOutForLong(Scene scene) {
    for (int i = 0; i < 6; i++) {
      scene.call("patient.Orders/Put", "hang", "deadline=400").is(DEADLINE_EXCEEDED);
    }
  }

  private static void assertWasNeverReplaced(Scene scene) {
    scene.call("patient.Orders/Put", "ok").is(OK);
    assertThat(scene.app.stderr()).doesNotContain(":" + scene.proxy.port() + " is replaced");
  }
}
