package io.seawall.it.grpc;

import static io.grpc.Status.Code.OK;
import static org.assertj.core.api.Assertions.assertThat;

import io.grpc.ClientCall;
import io.grpc.Metadata;
import io.seawall.it.support.Eventually;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** These only wait, for about 10 s, so they run beside the other classes. */
@Execution(ExecutionMode.CONCURRENT)
class LongWaitsIT {
  @EachVersion
  void aRequestThatNeverArrivesWholeGivesItsPermitBack(Version version) {
    try (Caller caller = new Caller(App.of(version))) {
      Eventually.holds(
          "it has the permit",
          () -> {
            caller
                .newCall("lost.Orders/Put", 100_000)
                .start(new ClientCall.Listener<>() {}, new Metadata());
            return caller.outcome("lost.Orders/Put", "here ok").equals("UNAVAILABLE");
          });
      Eventually.patiently(
          "the permit is back", () -> caller.outcome("lost.Orders/Put", "here ok").equals("ok"));
    }
  }

  /** gRPC retires the old connection 5 s after it has been replaced. */
  @EachVersion
  void replacingAConnectionHarmsNothingThatRunsOnIt(Version version) throws IOException {
    try (Scene scene = Scene.connected(version)) {
      CompletableFuture<Answer> call = scene.arrive("patient.Orders/Put", "slow:9000");
      CompletableFuture<Answer> stream =
          scene.arrive("timeout.Orders/Chat", "ok", "style=bidi-stream", "pause=9000");
      Eventually.holds(
          "a new connection",
          () ->
              scene.call("timeout.Orders/Put", "hang", "deadline=200").failed()
                  && scene.proxy.accepted() == 2);
      call.join().is(OK);
      stream.join().is(OK);
      assertThat(scene.backend.count("slow:9000") + scene.backend.count("ok")).isEqualTo(2);
      Eventually.holds("the old one is closed", () -> scene.proxy.open() == 1);
    }
  }
}
