package io.seawall.it.grpc;

import static io.grpc.Status.Code.DEADLINE_EXCEEDED;
import static io.grpc.Status.Code.OK;
import static io.grpc.Status.Code.UNAVAILABLE;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.it.grpc.app.Application;
import io.seawall.it.grpc.app.OnlyContext;
import io.seawall.it.support.Jvm;
import io.seawall.it.support.RunningJvm;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** The agent in JVMs with policies or libraries of their own. Nothing here is timed. */
@Execution(ExecutionMode.CONCURRENT)
class RolloutIT {
  @Test
  void theReportListsUnmatchedCallsAndSuggestSparesALongPoll(@TempDir Path folder)
      throws Exception {
    Path report = folder.resolve("report.yaml");
    String host;
    try (App app =
        new App(
            Version.NEWEST_SHADED,
            "report: " + report + "\ninbound: [{name: web, rate-limit: 1/h}]")) {
      try (Scene scene = new Scene(app)) {
        host = "127.0.0.1:" + scene.proxy.port();
        scene.call("a.Jobs/Watch", "drip:10", "style=server-stream").is(OK);
        scene.call("a.Jobs/Put", "ok").is(OK);
        scene.call("a.Jobs/Put", "UNAVAILABLE").is(UNAVAILABLE);
        scene.call("a.Jobs/Poll", "hang", "billing", "deadline=5500").is(DEADLINE_EXCEEDED);
      }
      app.serve();
      try (Caller caller = new Caller(app)) {
        assertThat(caller.call("a.B/C", "here ok")).isEqualTo(caller.call("a.B/C", "here ok"));
      }
      app.stderrWith("the inbound section has no effect on gRPC's server");
      assertThat(app.start("exit")).failsWithin(30, SECONDS);
    }
    assertThat(Files.readString(report))
        .contains(
            "grpc://" + host,
            "protocol: grpc",
            "calls: 4",
            "streams: 1",
            "successes: 1",
            "failures: 1",
            "long-reads: 1");
    RunningJvm.Exit suggestion =
        Jvm.of("-jar", Jvm.AGENT_JAR.toString(), "suggest", report.toString()).run();
    assertThat(String.join("\n", suggestion.stdout()))
        .contains("match: {protocol: grpc, host: '" + host + "'}\n    timeout: 10m\n");
  }

  @Test
  void anOldCensusKeepsACallToOneAttempt() throws Exception {
    Jvm jvm = Version.OLDEST_SHADED.jvmOf(Application.class).withJarsIn(Path.of("target/census"));
    String policy = "policies: [{name: a, match: {protocol: grpc, path: /a.B/Get}, retry: on}]";
    try (App app = new App(jvm, policy);
        Scene scene = new Scene(app)) {
      scene.call("a.B/Get", "UNAVAILABLE,ok").is(UNAVAILABLE);
      app.stderrWith("grpc-census before 1.40 cannot have retry");
    }
  }

  @Test
  void theContextWorksWithoutTheRestOfGrpc() throws Exception {
    RunningJvm.Exit exit =
        Jvm.of(OnlyContext.class)
            .withJars(Path.of("target/oldest/grpc-context-1.30.2.jar"))
            .policy("inbound: [{name: all, match: {protocol: grpc}, deadline: 1s}]")
            .run();
    assertThat(exit.stdout()).containsExactly("kept");
    assertThat(exit.stderr()).doesNotContain("internal fault", "not protected");
  }
}
