package io.seawall.it.grpc;

import static io.grpc.Status.Code.DEADLINE_EXCEEDED;
import static io.grpc.Status.Code.OK;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.it.support.Eventually;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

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

  private static void assertWasNeverReplaced(Scene scene) {
    scene.call("patient.Orders/Put", "ok").is(OK);
    assertThat(scene.app.stderr()).doesNotContain(":" + scene.proxy.port() + " is replaced");
  }
}
