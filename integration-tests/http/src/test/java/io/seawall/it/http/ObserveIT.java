package io.seawall.it.http;

import static io.seawall.it.support.http.Reply.OK;
import static io.seawall.it.support.http.Reply.RESET;
import static io.seawall.it.support.http.Reply.status;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.it.support.Eventually;
import io.seawall.it.support.http.Exchange;
import io.seawall.it.support.http.FaultServer;
import io.seawall.it.support.http.Reply;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.function.Function;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A policy with every section, which would refuse, cut, repeat and replace if it were enforced. */
final class ObserveIT {
  @RegisterExtension
  static final HttpRig RIG =
      new HttpRig(
          """
      - name: observed
        mode: observe
        timeout: 50ms
        retry: {backoff: 1ms, methods: [GET, POST]}
        breaker: {consecutive-failures: 1, open: 1h}
        bulkhead: 1
        rate-limit: {rate: 1/h, burst: 4}
        fallback: {status: 200, body: spare}
        fault: {probability: 100%, error: io}
        deadline-header: X-Timeout-Ms
      """);

  @EachCaller
  void theServerAndTheApplicationSeeWhatTheyDoWithNoAgent(Caller caller) throws Exception {
    List<Object> observed = transcript(server -> RIG.get(caller, server, "/orders?page=1"));
    assertThat(observed)
        .isEqualTo(transcript(server -> RIG.alone(caller, server, "/orders?page=1")));
    Eventually.holds(
        "the log says what would have happened",
        () -> RIG.app(caller.client(), true).stderr().contains("observed, not enforced: breaker"));
  }

  private static List<Object> transcript(Function<FaultServer, Order> order) throws IOException {
    List<Object> seen = new ArrayList<>();
    FaultServer server = RIG.server(OK);
    for (Reply reply : List.of(status(503, "busy"), OK.after(200), RESET, OK)) {
      server.script(reply);
      for (Order call :
          List.of(order.apply(server), order.apply(server).sending("POST", "order"))) {
        HttpOutcome outcome = call.call();
        seen.add(List.of(outcome.failed(), outcome.status(), outcome.seen().text("body")));
      }
    }
    for (Exchange request : server.requests()) {
      seen.add(
          new TreeMap<>(request.head()).toString().replace(":" + server.port(), "")
              + request.method()
              + request.target()
              + request.body());
    }
    return seen;
  }
}
