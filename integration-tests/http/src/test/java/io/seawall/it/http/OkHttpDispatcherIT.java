package io.seawall.it.http;

import static io.seawall.it.support.http.Reply.OK;
import static io.seawall.it.support.http.Reply.SILENCE;
import static io.seawall.it.support.http.Reply.status;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.it.support.http.FaultServer;
import io.seawall.it.support.http.Reply;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** OkHttp's dispatcher is busy for as long as a call is open, also while only we hold the call. */
final class OkHttpDispatcherIT {
  private static final Reply BUSY = status(503, "busy");

  @RegisterExtension
  static final HttpRig RIG =
      new HttpRig(
          """
          - {name: timed, match: {path: /timed}, timeout: 1s}
          - {name: paused, match: {path: /paused}, retry: {backoff: 1s, jitter: none}}
          - {name: single, match: {path: /single}, bulkhead: {max-concurrent: 1, max-wait: 1m}}
          """);

  private static void hasNoComplaint(Caller caller) {
    assertThat(RIG.app(caller.client(), true).complaints()).isEmpty();
  }

  @ParameterizedTest
  @MethodSource("io.seawall.it.http.Caller#asyncOkHttp")
  void noRetryBeginsOnceTheDispatcherIsShutDown(Caller caller) throws Exception {
    FaultServer server = RIG.server(BUSY.after(1000), OK);
    RIG.get(caller, server, "/paused").with("then", "close").call().is(503, "busy");
  }

  @ParameterizedTest
  @MethodSource("io.seawall.it.http.Caller#asyncOkHttp")
  void aCallThatWaitsForAPermitIsAmongTheDispatchersQueuedCalls(Caller caller) throws Exception {
    Hold hold = new Hold();
    FaultServer server = RIG.server(hold.then(OK), OK);
    Pending first = RIG.get(caller, server, "/single").start();
    server.awaitRequests(1);
    HttpOutcome second = RIG.get(caller, server, "/single").with("then", "cancel-queued").call();
    hold.release();

    assertThat(second.isFailure(IOException.class).seen().number("queued")).isEqualTo(1);
    assertThat(second.seen().flag("executedAtOnce")).isTrue();
    first.outcome().isOk();
    assertThat(server.requests()).hasSize(1);
  }

  @ParameterizedTest
  @MethodSource("io.seawall.it.http.Caller#asyncOkHttp")
  void itTerminatesOnlyAfterTheCallbackForATimeout(Caller caller) throws Exception {
    Order order = RIG.get(caller, RIG.server(SILENCE), "/timed").with("slowCallback", 500);
    order.with("then", "close").call().isTimeout(caller.client());

    hasNoComplaint(caller);
  }

  @ParameterizedTest
  @MethodSource("io.seawall.it.http.Caller#asyncOkHttp")
  void anInterceptorThatTriesUntilACancelStopsAtOurTimeout(Caller caller) throws Exception {
    Order order = RIG.get(caller, RIG.server(SILENCE), "/timed").with("interceptor", "insists");
    // The outcome comes only once the executor has terminated.
    order.with("then", "close").call().isTimeout(caller.client());
  }

  @Test
  void anExecutorOfVirtualThreadsTerminatesOnlyAfterACallThatWaitsForAPermit() throws Exception {
    Caller caller =
        new Caller(new Client("OkHttp on Java 21", Client.Family.OKHTTP, "okhttp5", 21), true);
    FaultServer server = RIG.server(OK.after(1500), OK);
    RIG.get(caller, server, "/single").start();
    server.awaitRequests(1);
    RIG.get(caller, server, "/single").with("virtual", true).with("then", "close").call().isOk();

    hasNoComplaint(caller);
  }

  @ParameterizedTest
  @MethodSource("io.seawall.it.http.Caller#asyncOkHttp")
  void itIsNotIdleInThePauseBeforeARetry(Caller caller) throws Exception {
    FaultServer server = RIG.server(BUSY.after(500), OK);
    RIG.get(caller, server, "/paused").with("then", "idle").call().isOk();

    hasNoComplaint(caller);
  }

  @ParameterizedTest
  @MethodSource("io.seawall.it.http.Caller#asyncOkHttp")
  void itIsIdleOnceTheRetryThatWeHeldIsCancelled(Caller caller) throws Exception {
    FaultServer server = RIG.server(status(503, "busy", "Retry-After: 4").after(500));
    Pending call = RIG.get(caller, server, "/paused").with("then", "idle").start();
    assertThat(call.within(2000)).isEmpty();

    call.cancel().outcome().isFailure(IOException.class);
    hasNoComplaint(caller);
  }
}
