package io.seawall.it.grpc;

import static io.grpc.Status.Code.DEADLINE_EXCEEDED;
import static io.grpc.Status.Code.NOT_FOUND;
import static io.grpc.Status.Code.OK;
import static io.grpc.Status.Code.RESOURCE_EXHAUSTED;
import static io.grpc.Status.Code.UNAVAILABLE;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.it.grpc.Backend.Arrival;
import io.seawall.it.grpc.app.Methods;
import io.seawall.it.support.Contract;
import io.seawall.it.support.Eventually;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** What each section of a policy does to a gRPC call. */
@Contract
class ContractIT {
  private static final String CLOSED_ONCE = "start close traced false";

  @EachVersion
  void theTimeoutIsTheDeadlineThatTheServerIsToldAndStopsItsWork(Version version)
      throws IOException {
    try (Scene scene = Scene.connected(version)) {
      Answer answer = scene.call("timeout.Orders/Put", "hang").is(DEADLINE_EXCEEDED, "timeout");
      answer.assertDueAfter(1000);
      assertThat(answer.seen()).isEqualTo(CLOSED_ONCE);
      assertThat(scene.backend.arrivals)
          .singleElement()
          .satisfies(it -> assertThat(it.millisLeft()).isBetween(0L, 1000L));
      Eventually.holds("the server has stopped", scene.backend::isIdle);
    }
  }

  @EachVersion
  void aDeadlineOfTheApplicationIsShortenedAndNeverLengthened(Version version) throws IOException {
    try (Scene scene = Scene.connected(version)) {
      for (String way : List.of("deadline", "context-deadline", "default-deadline")) {
        scene.call("patient.Orders/Put", "ok", way + "=10000").is(OK);
        assertThat(scene.backend.arrivals.remove(0).millisLeft()).as(way).isBetween(1L, 10_000L);
        scene.call("patient.Orders/Put", "ok", way + "=50000").is(OK);
        assertThat(scene.backend.arrivals.remove(0).millisLeft())
            .as(way)
            .isBetween(20_000L, 30_000L);
      }
    }
  }

  @EachVersion
  void idleEndsACallThatStallsAfterItsHeaders(Version version) throws IOException {
    try (Scene scene = Scene.connected(version)) {
      Answer answer = scene.call("idle.Orders/Put", "headers").is(DEADLINE_EXCEEDED, "timeout");
      answer.assertDueAfter(1000);
      assertThat(answer.seen()).isEqualTo("start headers close traced false");
      Eventually.holds("the server has stopped", scene.backend::isIdle);
    }
  }

  @EachVersion
  void aStreamOfEachKindOutlivesTheTimeout(Version version) throws IOException {
    try (Scene scene = Scene.connected(version)) {
      for (CompletableFuture<Answer> stream :
          List.of(
              scene.start("timeout.Orders/Watch", "drip:1500", "style=server-stream"),
              scene.start("timeout.Orders/Load", "ok", "style=client-stream", "pause=1500"),
              scene.start("timeout.Orders/Chat", "drip:750", "style=bidi-stream", "pause=750"))) {
        assertThat(stream.join().is(OK).millis()).isGreaterThan(1400);
      }
      assertThat(scene.backend.arrivals)
          .extracting(Arrival::millisLeft)
          .containsOnly(Backend.NO_DEADLINE);
    }
  }

  @EachVersion
  void aNamedMethodIsRetriedWithItsWholeRequestBelowTheInterceptors(Version version)
      throws IOException {
    try (Scene scene = Scene.connected(version)) {
      for (String style : List.of("blocking", "future", "proxy")) {
        String script = "UNAVAILABLE,RESOURCE_EXHAUSTED,ok#" + style;
        assertThat(scene.call("patient.Orders/Get", script, "style=" + style).is(OK).seen())
            .isEqualTo("start headers <ok> close traced false");
        assertThat(scene.backend.count(script)).isEqualTo(3);
      }
      assertThat(scene.backend.arrivals.stream().map(Arrival::headers).distinct())
          .singleElement()
          .asString()
          .contains("user=ada ");
      assertThat(scene.call("patient.Orders/Get", "UNAVAILABLE").is(UNAVAILABLE).seen())
          .as("the last attempt's trailers")
          .isEqualTo("start close traced true");
      assertThat(scene.backend.count("UNAVAILABLE")).isEqualTo(3);
    }
  }

  @EachVersion
  void aNamedMethodIsRetriedAfterATimeout(Version version) throws IOException {
    try (Scene scene = Scene.connected(version)) {
      scene.call("retry.Orders/Get", "hang,ok").is(OK).assertDueAfter(1000);
    }
  }

  @EachVersion
  void nothingElseIsRetried(Version version) throws IOException {
    try (Scene scene = Scene.connected(version)) {
      scene.call("retry.Orders/AnyWrite", "UNAVAILABLE,ok#wildcard").is(UNAVAILABLE);
      scene.call("patient.Orders/Put", "UNAVAILABLE,ok#inherited").is(UNAVAILABLE);
      scene.call("patient.Orders/Get", "NOT_FOUND,ok").is(NOT_FOUND);
      scene.call("patient.Orders/Get", "headers:UNAVAILABLE,ok").is(UNAVAILABLE);
      scene.call("patient.Orders/Get", "UNAVAILABLE:-1,ok").is(UNAVAILABLE);
      scene.call("patient.Orders/Get", "UNAVAILABLE:60000,ok").is(UNAVAILABLE);
      scene
          .call("patient.Orders/Get", "UNAVAILABLE,ok#stream", "style=server-stream")
          .is(UNAVAILABLE);
      assertThat(scene.backend.arrivals).hasSize(7);
      assertThat(scene.call("patient.Orders/Get", "UNAVAILABLE:400,ok").is(OK).millis())
          .isGreaterThan(380);
    }
  }

  @EachVersion
  void anOpenBreakerRefusesCallsAndTheStartOfStreams(Version version) throws IOException {
    try (Scene scene = Scene.connected(version)) {
      scene.call("breaker.Orders/Put", "UNAVAILABLE").is(UNAVAILABLE);
      scene.call("breaker.Orders/Put", "hang").is(DEADLINE_EXCEEDED, "timeout");
      scene.call("breaker.Orders/Put", "DEADLINE_EXCEEDED").is(DEADLINE_EXCEEDED);
      for (String style : List.of("blocking", "future", "server-stream", "bidi-stream")) {
        Answer answer = scene.call("breaker.Orders/Put", "ok", "style=" + style);
        assertThat(answer.is(UNAVAILABLE, "breaker").seen()).isEqualTo(CLOSED_ONCE);
      }
      assertThat(scene.backend.count("ok")).isZero();
      scene.call("breaker.Orders/Put", "ok", "style=server-stream", "wait-for-ready").is(OK);
    }
  }

  @EachVersion
  void theBreakerCountsNeitherAnAnswerNorWhatTheApplicationDid(Version version) throws IOException {
    try (Scene scene = Scene.connected(version)) {
      for (String harmless :
          List.of(
              "NOT_FOUND",
              "INTERNAL",
              "RESOURCE_EXHAUSTED",
              "hang deadline=30",
              "hang context-deadline=30",
              "hang context-cancel=30",
              "hang style=future cancel=30",
              "ok tiny",
              Methods.UNWRITABLE)) {
        for (int i = 0; i < 4; i++) {
          Answer answer = scene.call("breaker.Orders/Put", harmless);
          assertThat(answer.failed()).as(harmless).isTrue();
          assertThat(answer.description()).as(harmless).doesNotContain("breaker:");
        }
      }
      scene.call("breaker.Orders/Put", "ok").is(OK);
    }
  }

  @EachVersion
  void theApplicationsOwnDeadlineOpensTheBreakerForCallsWithNoMoreTime(Version version)
      throws IOException {
    try (Scene scene = Scene.connected(version)) {
      // One call is a probe, whatever its deadline.
      Eventually.holds(
          "a call is refused",
          () ->
              Stream.of("deadline=400", "deadline=400", "context-deadline=400")
                  .map(way -> scene.start("breaker.Orders/Put", "hang", way))
                  .toList()
                  .stream()
                  .map(CompletableFuture::join)
                  .anyMatch(answer -> answer.description().startsWith("seawall: breaker")));
      // The policy would hold it open for an hour after failures.
      scene.call("breaker.Orders/Put", "ok").is(OK);
    }
  }

  @EachVersion
  void aBulkheadCountsCallsAndNoStreams(Version version) throws IOException {
    try (Scene scene = Scene.connected(version)) {
      CompletableFuture<Answer> stream =
          scene.arrive("bulkhead.Orders/Watch", "hang#1", "style=server-stream");
      scene.call("bulkhead.Orders/Put", "ok").is(OK);
      CompletableFuture<Answer> call = scene.arrive("bulkhead.Orders/Put", "hang#2");
      scene.call("bulkhead.Orders/Put", "ok").is(UNAVAILABLE, "bulkhead");
      scene.call("bulkhead.Orders/Watch", "ok", "style=server-stream").is(OK);
      scene.proxy.reset();
      assertThat(List.of(stream.join(), call.join())).allMatch(Answer::failed);
      scene.call("bulkhead.Orders/Put", "ok", "wait-for-ready").is(OK);
    }
  }

  @EachVersion
  void aRateLimitRefuses(Version version) throws IOException {
    try (Scene scene = Scene.connected(version)) {
      scene.call("rate.Orders/Put", "ok").is(OK);
      scene.call("rate.Orders/Put", "ok").is(UNAVAILABLE, "rate limit");
      assertThat(scene.backend.arrivals).hasSize(1);
    }
  }

  @EachVersion
  void anInjectedFaultIsNeverSent(Version version) throws IOException {
    try (Scene scene = Scene.connected(version)) {
      scene.call("fault.Orders/Io", "ok").is(UNAVAILABLE, "fault");
      scene.call("fault.Orders/Status", "ok").is(RESOURCE_EXHAUSTED, "fault");
      scene.call("fault.Orders/Delay", "ok").is(DEADLINE_EXCEEDED, "timeout").assertDueAfter(1000);
      assertThat(scene.backend.arrivals).isEmpty();
    }
  }

  @EachVersion
  void aPolicyMatchesByClassAndOnlyIfItNamesTheProtocol(Version version) throws IOException {
    try (Scene scene = Scene.connected(version)) {
      scene.call("patient.Orders/Put", "ok", "billing").is(UNAVAILABLE, "breaker");
      scene.call("patient.Orders/Put", "ok", "billing", "style=future").is(UNAVAILABLE, "breaker");
      scene.call("unnamed.Orders/Put", "slow:100").is(OK);
      assertThat(scene.backend.arrivals)
          .extracting(Arrival::millisLeft)
          .containsExactly(Backend.NO_DEADLINE);
    }
  }

  @EachVersion
  void theLogNamesOnceWhatGrpcCannotHave(Version version) throws IOException {
    try (Scene scene = Scene.connected(version)) {
      for (String method : List.of("mixed.A/B", "mixed.A/C", "idle.A/B", "retry.Orders/Any")) {
        scene.call(method, "ok");
      }
      scene.call("rate.A/B", "ok", "style=server-stream");
      String[] lines = {
        "gRPC cannot have fallback, so policy 'mixed'",
        "gRPC cannot have deadline-header, so policy 'mixed'",
        "gRPC cannot have an inherited retry, so policy 'mixed'",
        "gRPC cannot have timeout.connect, so policy 'idle'",
        "does not spell out cannot have retry, so policy 'retry'",
        "a gRPC stream cannot have rate-limit, so policy 'rate'"
      };
      String log = scene.app.stderrWith(lines);
      Stream.of(lines).forEach(line -> assertThat(log).containsOnlyOnce(line));
      assertThat(log).doesNotContain("through gRPC", "relocated");
    }
  }
}
