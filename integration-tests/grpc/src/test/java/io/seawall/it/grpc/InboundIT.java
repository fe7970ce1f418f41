package io.seawall.it.grpc;

import static io.grpc.Status.Code.UNAVAILABLE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.grpc.Status;
import io.seawall.it.support.Contract;
import io.seawall.it.support.Eventually;
import io.seawall.it.support.FaultProxy;
import io.seawall.it.support.http.FaultServer;
import io.seawall.it.support.http.Reply;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;

/** Limits and deadlines on gRPC's server. */
@Contract
class InboundIT {
  private static final String OUT_OF_TIME = "the deadline of the incoming request ran out";

  /** One test, since a JVM has only one such limit. */
  @EachVersion
  void aCallHoldsItsPermitExactlyAsLongAsItIsWorkedOn(Version version) throws Exception {
    try (Caller caller = new Caller(App.of(version));
        Backend backend = new Backend()) {
      String hang = "here grpc " + backend.port() + " hang";
      Future<String> stream = caller.start("one.Orders/Stream", hang, 50_000);
      Eventually.holds("the stream runs", () -> backend.arrivals.size() == 1);
      Future<String> call = caller.start("one.Orders/Put", hang, 50_000);
      Eventually.holds("the call runs", () -> backend.arrivals.size() == 2);
      assertThat(catchThrowable(() -> caller.call("one.Orders/Put", "here ok")))
          .hasMessageStartingWith("UNAVAILABLE: seawall: shed");
      assertThat(caller.call("grpc.health.v1.Health/Check", "here ok")).isEqualTo("ok");
      call.cancel(true);
      awaitRoom(caller);
      assertThat(stream).isNotDone();

      assertThat(caller.outcome("one.Orders/Put", "throw")).isEqualTo("UNKNOWN");
      assertThat(caller.call("one.Orders/Put", "elsewhere ok")).isEqualTo("ok");
      assertThat(catchThrowable(caller.start("one.Orders/Put", "never", 200)::get))
          .hasMessageContaining("DEADLINE_EXCEEDED");
      awaitRoom(caller);

      try (FaultProxy silent = FaultProxy.silentServer()) {
        call = caller.start("one.Orders/Put", "here http " + silent.port(), 50_000);
        Eventually.holds("the handler blocks", () -> silent.accepted() == 1);
        call.cancel(true);
        assertThat(Eventually.within(300, () -> hasRoom(caller)))
            .as("room while the handler runs on")
            .isFalse();
      }
      awaitRoom(caller);
    }
  }

  @EachVersion
  void aRateLimitShedsWithAPushbackAndOnlyIfItNamesTheProtocol(Version version) {
    try (Caller caller = new Caller(App.of(version))) {
      caller.call("rate.Orders/Put", "here ok");
      Throwable shed = catchThrowable(() -> caller.call("rate.Orders/Put", "here ok"));
      assertThat(Status.fromThrowable(shed).getCode()).isEqualTo(UNAVAILABLE);
      assertThat(Status.trailersFromThrowable(shed).toString())
          .contains("grpc-retry-pushback-ms=7000");
      assertThat(caller.outcome("unnamed.Orders/Put", "here ok")).isEqualTo("ok");
      assertThat(caller.outcome("unnamed.Orders/Put", "here ok")).isEqualTo("ok");
    }
  }

  @EachVersion
  void theDeadlineCapsCallsWhereverTheContextGoes(Version version) throws Exception {
    try (Caller caller = new Caller(App.of(version));
        FaultProxy silent = FaultProxy.silentServer();
        Backend backend = new Backend()) {
      List<Future<String>> calls = new ArrayList<>();
      for (String thread : List.of("here", "elsewhere", "task")) {
        for (String task : List.of(" http " + silent.port(), " grpc " + backend.port() + " hang")) {
          calls.add(caller.start("deadline.Orders/Put", thread + task, 20_000));
        }
      }
      for (Future<String> call : calls) {
        assertThat(call.get()).contains(OUT_OF_TIME);
      }
      assertThat(backend.arrivals).allMatch(it -> it.millisLeft() <= 1000);
    }
  }

  @EachVersion
  void aTaskThatIsGivenTheContextMayStillWrite(Version version) throws Exception {
    try (Caller caller = new Caller(App.of(version));
        FaultServer server = FaultServer.start(Reply.OK)) {
      String post = " late-post " + server.port() + " 1200";
      Future<String> here = caller.start("deadline.Orders/Put", "here" + post, 50_000);
      assertThat(caller.call("deadline.Orders/Put", "task" + post)).isEqualTo("posted 200");
      assertThat(here.get()).contains(OUT_OF_TIME);
    }
  }

  @EachVersion
  void theCallersDeadlineShortensIt(Version version) throws Exception {
    App app = App.of(version);
    try (Caller caller = new Caller(app);
        FaultProxy silent = FaultProxy.silentServer()) {
      caller.call("patient.Orders/Put", "here ok");
      Future<String> call = caller.start("patient.Orders/Put", "here http " + silent.port(), 1000);
      app.stderrWith(silent.port() + ": " + OUT_OF_TIME);
      call.cancel(true);
      Eventually.holds("its socket is closed", () -> silent.open() == 0);
    }
  }

  @EachVersion
  void aForkAndAStreamHaveNoDeadline(Version version) throws Exception {
    try (Caller caller = new Caller(App.of(version));
        Backend backend = new Backend()) {
      String slow = " grpc " + backend.port() + " slow:1500";
      Future<String> stream = caller.start("deadline.Orders/Stream", "here" + slow, 50_000);
      assertThat(caller.call("deadline.Orders/Put", "forked" + slow)).isEqualTo("ok");
      assertThat(stream.get()).isEqualTo("ok");
    }
  }

  private static void awaitRoom(Caller caller) {
    Eventually.holds("the permit is back", () -> hasRoom(caller));
  }

  private static boolean hasRoom(Caller caller) {
    return caller.outcome("one.Orders/Put", "here ok").equals("ok");
  }
}
