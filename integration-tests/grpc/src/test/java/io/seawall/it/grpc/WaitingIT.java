package io.seawall.it.grpc;

import static io.grpc.Status.Code.CANCELLED;
import static io.grpc.Status.Code.DEADLINE_EXCEEDED;
import static io.grpc.Status.Code.NOT_FOUND;
import static io.grpc.Status.Code.OK;
import static io.grpc.Status.Code.UNAVAILABLE;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.it.grpc.Backend.Arrival;
import io.seawall.it.grpc.app.Methods;
import io.seawall.it.support.Eventually;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Calls that wait with the agent, where their channel cannot see them, and silent connections. */
class WaitingIT {
  private static final String QUEUE = "queue.Orders/Put";
  private static final String BACKOFF = "backoff.Orders/Get";

  @EachVersion
  void aCallThatWaitedIsSentAsItWasMade(Version version) throws IOException {
    try (Scene scene = Scene.connected(version)) {
      CompletableFuture<Answer> first = scene.arrive(QUEUE, "slow:700");
      for (CompletableFuture<Answer> waiting :
          Stream.of("blocking", "future", "proxy")
              .map(style -> scene.start(QUEUE, "ok#" + style, "style=" + style))
              .toList()) {
        assertThat(waiting.join().is(OK).seen()).isEqualTo(first.join().seen());
      }
      assertThat(scene.backend.arrivals)
          .hasSize(4)
          .extracting(Arrival::headers)
          .containsOnly(scene.backend.arrivals.get(0).headers());
    }
  }

  @EachVersion
  void theApplicationCanEndAWaitInEveryWay(Version version) throws IOException {
    try (Scene scene = Scene.connected(version)) {
      CompletableFuture<Answer> first = scene.arrive(QUEUE, "hang");
      for (String way : List.of("deadline=200", "context-deadline=200")) {
        scene.call(QUEUE, "ok", way).is(DEADLINE_EXCEEDED).assertDueAfter(200);
      }
      for (String way : List.of("context-cancel=200", "interrupt=200", "style=future cancel=200")) {
        Answer answer = scene.call(QUEUE, "ok", way).is(CANCELLED);
        answer.assertDueAfter(200);
        assertThat(answer.seen()).isEqualTo("start close traced false");
      }
      // Late enough for the first attempt to have had its answer.
      for (CompletableFuture<Answer> backingOff :
          Stream.of("context-cancel=1500", "interrupt=1500", "style=future cancel=1500")
              .map(way -> scene.start(BACKOFF, "UNAVAILABLE", way))
              .toList()) {
        backingOff.join().is(CANCELLED).assertDueAfter(1500);
      }
      scene.call(QUEUE, Methods.UNWRITABLE).is(CANCELLED);
      assertThat(first).isNotDone();
      assertThat(scene.backend.count("ok")).isZero();
      scene.call(BACKOFF, "UNAVAILABLE", "deadline=10000").is(UNAVAILABLE).assertDueAfter(0);
    }
  }

  @EachVersion
  void aShutdownLosesNoCallThatHadBegun(Version version) throws IOException {
    try (Scene scene = Scene.connected(version)) {
      CompletableFuture<Answer> first = scene.arrive(QUEUE, "slow:1500");
      CompletableFuture<Answer> backingOff = scene.arrive(BACKOFF, "UNAVAILABLE,ok");
      assertThat(scene.call(QUEUE, "ok", "style=future", "then-shutdown").is(OK).seen())
          .isEqualTo("start headers <ok> close traced false");
      assertThat(backingOff.join().is(UNAVAILABLE).description()).isEqualTo("said so");
      first.join().is(OK);
      assertThat(scene.call(QUEUE, "ok").is(UNAVAILABLE).description()).contains("shutdown");
      assertThat(scene.shutDown("gently")).isTrue();
      assertThat(scene.backend.arrivals).hasSize(3);
    }
  }

  @EachVersion
  void anExecutorThatDropsACallsCallbacksKeepsNoPermit(Version version) throws IOException {
    try (Scene scene = Scene.connected(version)) {
      scene.arrive("bulkhead.Orders/Put", "ok#1", "style=dropped").join().is(OK);
      Eventually.holds(
          "the permit is back", () -> scene.call("bulkhead.Orders/Put", "ok").succeeded());
    }
  }

  @EachVersion
  void aDirectExecutorGetsRetriesAndRefusals(Version version) throws IOException {
    try (Scene scene = Scene.connected(version, "channel=direct")) {
      scene.call("patient.Orders/Get", "UNAVAILABLE,ok", "style=future").is(OK);
      scene.call("fault.Orders/Io", "ok", "style=future").is(UNAVAILABLE, "fault");
      scene.call("idle.Orders/Put", "hang", "style=future").is(DEADLINE_EXCEEDED, "timeout");
    }
  }

  @EachVersion
  void ourRetriesDoNotMultiplyThoseOfGrpc(Version version) throws IOException {
    try (Scene scene = Scene.connected(version, "channel=retries")) {
      scene.call("patient.Orders/Get", "UNAVAILABLE").is(UNAVAILABLE);
      assertThat(scene.backend.arrivals).hasSize(2);
    }
  }

  @EachVersion
  void streamsAloneGetPastABreakerOnceTheServerIsBack(Version version) throws IOException {
    try (Scene scene = Scene.connected(version)) {
      Eventually.holds(
          "it opens",
          () -> scene.call("recovering.A/B", "UNAVAILABLE").description().contains("breaker"));
      Eventually.holds(
          "streams pass",
          () ->
              IntStream.range(0, 5)
                  .allMatch(
                      i -> scene.call("recovering.A/B", "ok", "style=server-stream").succeeded()));
    }
  }

  @EachVersion
  void aConnectionThatAnswersOthersIsKept(Version version) throws IOException {
    try (Scene scene = Scene.connected(version)) {
      for (int i = 0; i < 8; i++) {
        scene.call("timeout.Orders/Put", "hang", "deadline=300").is(DEADLINE_EXCEEDED);
        scene.call("patient.Orders/Put", "NOT_FOUND").is(NOT_FOUND);
      }
      assertThat(scene.proxy.accepted()).isEqualTo(1);
    }
  }
}
