package io.seawall.it.http;

import static io.seawall.it.support.http.Reply.OK;
import static io.seawall.it.support.http.Reply.SILENCE;
import static io.seawall.it.support.http.Reply.status;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.it.support.Contract;
import io.seawall.it.support.WaitingReport;
import io.seawall.it.support.http.FaultServer;
import io.seawall.it.support.http.Reply;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Each client shows what a call waits for and who made it, in the list and in its timeout. */
@Contract
final class WaitingIT {
  private static final String TASK = com.example.Task.class.getName();
  private static final Reply STALLED_BODY =
      status(200, "start", "Content-Length: 1000").then(SILENCE);

  @RegisterExtension
  static final HttpRig RIG =
      new HttpRig(
              """
          - {name: timed, match: {path: /timed}, timeout: 3s}
          - {name: watched, match: {path: /watched}, mode: observe}
          """)
          .withReports();

  @EachCaller
  void aTimeoutNamesItsPhaseAndCaller(Caller caller) throws Exception {
    FaultServer unreachable = RIG.unreachableServer();
    FaultServer well = RIG.server(OK);
    Map<String, Pending> calls = new LinkedHashMap<>();
    calls.put("answer", RIG.get(caller, RIG.server(SILENCE), "/timed").start());
    calls.put("body", RIG.get(caller, RIG.server(STALLED_BODY), "/timed").start());
    calls.put("connect", RIG.get(caller, unreachable, "/timed").start());
    if (!caller.async() && !caller.isReactor()) {
      String url = well.url(HttpFault.gate(well), "/timed");
      calls.put("look-up", RIG.get(caller, well, "/timed").with("url", url).start());
    }
    if (caller.isApache() || (caller.isOkHttp() && caller.async())) {
      FaultServer busy = RIG.server(OK);
      Order queued = RIG.get(caller, busy, "/timed").with("busy", HttpFault.gate(busy));
      calls.put(caller.isApache() ? "pool" : "queue", queued.start());
    }
    calls.forEach(
        (phase, call) ->
            assertThat(call.outcome().messages())
                .contains("ran out (phase: " + phase + ", caller: " + TASK + ")"));
  }

  @EachCaller
  void callsThatNothingEndsAreListedAndASilentStreamIsNot(Caller caller) throws Exception {
    FaultServer unreachable = RIG.unreachableServer();
    FaultServer silent = RIG.server(SILENCE);
    FaultServer stalled = RIG.server(STALLED_BODY);
    FaultServer events =
        RIG.server(status(200, "data: 1\n\n", "Content-Type: text/event-stream").then(SILENCE));
    Stream.of(
            RIG.get(caller, events, "/watched"),
            RIG.get(caller, silent, "/watched?token=MARKER").header("Authorization", "MARKER"),
            RIG.get(caller, stalled, "/unmatched"),
            RIG.get(caller, unreachable, "/watched"))
        .forEach(order -> order.with("ownTimeouts", 120_000).start());

    WaitingReport report = RIG.reportOf(caller.client());
    report.awaitJustFor(
        List.of(events.port(), silent.port(), stalled.port(), unreachable.port()),
        "127.0.0.1:" + silent.port() + " 1 answer " + TASK,
        "127.0.0.1:" + stalled.port() + " 1 body " + TASK,
        "127.0.0.1:" + unreachable.port() + " 1 connect " + TASK);
    assertThat(events.requests()).hasSize(1);
    assertThat(report.file()).doesNotContain("MARKER");
  }
}
