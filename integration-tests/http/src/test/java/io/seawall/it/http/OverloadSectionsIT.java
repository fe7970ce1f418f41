package io.seawall.it.http;

import static io.seawall.it.support.http.Reply.OK;
import static io.seawall.it.support.http.Reply.RESET;
import static io.seawall.it.support.http.Reply.SILENCE;
import static io.seawall.it.support.http.Reply.status;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.it.support.Eventually;
import io.seawall.it.support.http.FaultServer;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * Fallbacks, rate limits, injected faults, forced breakers, auto limits and the deadline header.
 */
final class OverloadSectionsIT {
  @RegisterExtension
  static final HttpRig RIG =
      new HttpRig(
          """
      - name: fallback
        match: {path: /fallback}
        timeout: 1500ms
        breaker: {statuses: 5xx, consecutive-failures: 3, open: 1h}
        fallback: {status: 200, body: spare, headers: {X-Marker: mine}}
      - {name: rate, match: {path: /rate}, rate-limit: {rate: 1/h, burst: 2}}
      - {name: paced, match: {path: /paced}, rate-limit: {rate: 1/s, max-wait: 9s}}
      - {name: status, match: {path: /status}, fault: {probability: 100%, error: 503}}
      - {name: io, match: {path: /io}, fault: {probability: 100%, error: io}}
      - {name: late, match: {path: /late}, fault: {probability: 100%, delay: 500ms}}
      - {name: stuck, match: {path: /stuck}, fault: {probability: 100%, delay: 1h}, timeout: 500ms}
      - {name: open, match: {path: /open}, breaker: {force: open}}
      - {name: closed, match: {path: /closed}, breaker: {statuses: 5xx, force: closed, consecutive-failures: 1}}
      - {name: auto, match: {path: /auto}, bulkhead: auto, timeout: 1500ms}
      - name: header
        match: {path: /header}
        timeout: {total: 20s}
        retry: {backoff: 300ms, jitter: none}
        deadline-header: X-Timeout-Ms
      """);

  @EachCaller
  void aFallbackStandsInForEachKindOfFailureAndSaysWhich(Caller caller) throws Exception {
    FaultServer server = RIG.server(OK);
    Order order = RIG.get(caller, server, "/fallback");
    order.call().isOk();
    server.script(status(500, "broken"));
    assertThat(order.call().is(200, "spare").seen().text("marker")).isEqualTo("mine");
    server.script(SILENCE);
    assertThat(reasonOf(order)).isEqualTo("timeout");
    server.script(RESET);
    assertThat(reasonOf(order)).isNotEmpty();
    assertThat(reasonOf(order)).isEqualTo("breaker");
  }

  private static String reasonOf(Order order) {
    return order.with("marker", "Seawall-Fallback").call().is(200, "spare").seen().text("marker");
  }

  @EachCaller
  void aFallbackHidesNeitherAClientErrorNorAFailedWrite(Caller caller) throws Exception {
    FaultServer server = RIG.server(status(404, "absent"), status(500, "broken"));
    RIG.get(caller, server, "/fallback").call().is(404, "absent");
    RIG.get(caller, server, "/fallback").sending("POST", "order").call().is(500, "broken");
  }

  @EachCaller
  void aRateLimitCountsEachCallOnce(Caller caller) throws Exception {
    FaultServer limited = RIG.server(OK);
    RIG.get(caller, limited, "/rate").call(2).forEach(HttpOutcome::isOk);
    RIG.get(caller, limited, "/rate").call().isRefusal("rate limit");
    assertThat(limited.requests()).hasSize(2);
  }

  @SharedRule
  void aRateLimitPacesCallsThatMayWait(Caller caller) throws Exception {
    long start = System.nanoTime();
    RIG.get(caller, RIG.server(OK), "/paced").start(3).forEach(call -> call.outcome().isOk());
    assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThan(Duration.ofMillis(1900));
  }

  @EachCaller
  void anInjectedFailureIsNeverSentAndADelayedCallIs(Caller caller) throws Exception {
    FaultServer server = RIG.server(OK);
    assertThat(RIG.get(caller, server, "/status").call().status()).isEqualTo(503);
    assertThat(RIG.get(caller, server, "/status").sending("POST", "order").call().status())
        .isEqualTo(503);
    assertThat(RIG.get(caller, server, "/io").call().isFailure(IOException.class).messages())
        .startsWith("seawall: ");
    RIG.get(caller, server, "/stuck").call().isTimeout(caller.client()).took(500);
    assertThat(server.requests()).isEmpty();
    RIG.get(caller, server, "/late").call().isOk().took(500);
  }

  @SharedRule
  void aForcedBreakerIgnoresTheCalls(Caller caller) throws Exception {
    FaultServer server = RIG.server(status(500, "broken"));
    RIG.get(caller, server, "/open").call().isRefusal("breaker");
    RIG.get(caller, server, "/closed").call(3).forEach(outcome -> outcome.is(500, "broken"));
    assertThat(server.requests()).hasSize(3);
  }

  @SharedRule
  void anAutoLimitLetsAHealthyServerBeAndFallsWhenCallsOnlyHang(Caller caller) throws Exception {
    FaultServer server = RIG.server(OK.after(200));
    Order order = RIG.get(caller, server, "/auto");
    order.start(10).forEach(call -> call.outcome().isOk());
    server.script(SILENCE);
    Eventually.patiently(
        "the limit has fallen below 25",
        () ->
            order.start(25).stream().map(Pending::outcome).toList().stream()
                .anyMatch(HttpOutcome::refused));
  }

  @EachCaller
  void eachTryTellsTheServerTheTimeLeft(Caller caller) throws Exception {
    FaultServer server = RIG.server(status(503, "busy"), OK);
    RIG.get(caller, server, "/header").call().isOk();
    List<Integer> left =
        server.requests().stream()
            .map(request -> Integer.valueOf(request.header("X-Timeout-Ms")))
            .toList();
    assertThat(left.get(0)).isBetween(15_000, 20_000);
    assertThat(left.get(1)).isBetween(1, left.get(0) - 290);
  }
}
