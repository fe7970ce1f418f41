package io.seawall.it.grpc;

import static io.grpc.Status.Code.DEADLINE_EXCEEDED;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.it.support.Contract;
import io.seawall.it.support.WaitingReport;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;

/** What a call waits for and who made it, in the list and in its timeout. */
@Contract
class PhasesIT {
  private static final String TASK = com.example.Task.class.getName();

  @EachVersion
  void aTimeoutNamesItsPhaseAndItsCaller(Version version) throws IOException {
    try (Scene scene = Scene.connected(version);
        Scene unconnected = new Scene(scene.app)) {
      unconnected.proxy.stall();
      assertTimedOut(unconnected.call("timeout.Orders/Put", "ok"), "connect, caller: " + TASK);
      assertTimedOut(scene.call("timeout.Orders/Put", "hang"), "answer, caller: " + TASK);
      assertTimedOut(scene.call("idle.Orders/Put", "headers"), "body, caller: " + TASK);
      assertTimedOut(
          scene.call("timeout.Orders/Put", "hang", "style=future"), "answer, caller: " + TASK);
    }
  }

  @EachVersion
  void aUnaryCallIsListedAndAStreamIsNot(Version version, @TempDir Path directory)
      throws IOException {
    WaitingReport report = new WaitingReport(directory);
    String policy = report.key() + "policies: [{name: all, match: {protocol: grpc}, bulkhead: 9}]";
    try (App app = new App(version.jvmOf(io.seawall.it.grpc.app.Application.class), policy);
        Scene scene = new Scene(app)) {
      var unused = scene.start("a.Orders/Watch", "hang", "style=server-stream");
      unused = scene.start("a.Orders/Put", "hang");
      unused = scene.start("a.Orders/Put", "hang", "style=future");
      report.awaitJust("grpc://127.0.0.1:" + scene.proxy.port() + " 2 answer " + TASK);
      assertThat(report.file()).contains("blocked-threads: 1");
    }
  }

  private static void assertTimedOut(Answer answer, String ending) {
    assertThat(answer.is(DEADLINE_EXCEEDED, "timeout").description())
        .contains("ran out (phase: " + ending + ")");
  }
}
