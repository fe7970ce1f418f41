package io.seawall.it.http;

import static io.seawall.it.support.http.Reply.OK;
import static io.seawall.it.support.http.Reply.SILENCE;
import static io.seawall.it.support.http.Reply.status;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.it.support.Eventually;
import io.seawall.it.support.http.Connection;
import io.seawall.it.support.http.FaultServer;
import io.seawall.it.support.http.Reply;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What is refused, and that every permit and probe slot comes back however a call ends. */
final class BreakerAndBulkheadIT {
  private static final Reply BROKEN = status(500, "broken");

  @RegisterExtension
  static final HttpRig RIG =
      new HttpRig(
          """
          - name: breaker
            match: {path: /breaker}
            timeout: 1m
            breaker: {statuses: 5xx, consecutive-failures: 2, open: 1m}
          - name: stall
            match: {path: /stall}
            timeout: 1s
            breaker: {statuses: 5xx, consecutive-failures: 2, open: 1m}
          # Its timeout keeps a slot from expiring, which would hide one that leaks.
          - name: probe
            match: {path: /probe}
            timeout: 1m
            breaker: {statuses: 5xx, consecutive-failures: 1, open: 1s, probes: 1}
          - name: expiring
            match: {path: /expiring}
            breaker: {statuses: 5xx, consecutive-failures: 1, open: 1s, probes: 1}
          - name: both
            match: {path: /both}
            breaker: {statuses: 5xx, consecutive-failures: 1, open: 500ms, probes: 1}
            bulkhead: 1
          - {name: patient, match: {path: /patient}, bulkhead: {max-concurrent: 1, max-wait: 20s}}
          - name: pausing
            match: {path: /pausing}
            bulkhead: 1
            retry: {backoff: 3s, jitter: none}
          - {name: twenty, match: {path: /twenty}, timeout: 3s, bulkhead: 20}
          - {name: brief, match: {path: /brief}, timeout: 100ms}
          """);

  @EachCaller
  void aNotFoundIsNoFailure(Caller caller) throws Exception {
    RIG.get(caller, RIG.server(status(404, "no")), "/breaker")
        .call(4)
        .forEach(outcome -> outcome.is(404, "no"));
  }

  @EachCaller
  void goodHeadersAndAStalledBodyOpenTheBreaker(Caller caller) throws Exception {
    Order order =
        RIG.get(caller, RIG.server(status(200, "half").then(SILENCE)), "/stall")
            .with("style", "stream");
    order.call(2).forEach(outcome -> outcome.isTimeoutInBody(caller.client()));
    order.call().isRefusal("breaker");
  }

  @SharedRule
  void oneProbeGoesThroughAndItsOutcomeDecides(Caller caller) throws Exception {
    Hold hold = new Hold();
    FaultServer server = RIG.server(BROKEN, hold.then(BROKEN), OK);
    Order order = RIG.get(caller, server, "/probe");
    Pending probe = openAndProbe(order, order);
    server.awaitRequests(2);
    order.call().isRefusal("breaker");

    hold.release();
    probe.outcome().is(500, "broken");
    order.call().isRefusal("breaker");
    assertRecovers(order, server);
  }

  @EachCaller
  void aProbeThatEndsInABugGivesItsSlotBack(Caller caller) throws Exception {
    for (String crash : List.of("exception", "error")) {
      FaultServer server = RIG.server(BROKEN, OK);
      Order order = RIG.get(caller, server, "/probe");
      HttpOutcome probe =
          openAndProbe(order, RIG.get(caller, server, "/probe").with("crash", crash)).outcome();

      assertThat(probe.messages()).contains("crash");
      assertRecovers(order, server);
    }
  }

  @EachCaller
  void aProbeThatIsCancelledGivesItsSlotBack(Caller caller) throws Exception {
    FaultServer server = RIG.server(BROKEN, SILENCE);
    Order order = RIG.get(caller, server, "/probe");
    Pending probe = openAndProbe(order, order);
    server.awaitRequests(2);
    caller.giveUp(probe).outcome();

    assertRecovers(order, server);
  }

  @EachCaller
  void aProbeThatNeverEndsOrIsNeverReadExpires(Caller caller) throws Exception {
    for (Reply reply : List.of(SILENCE, status(200, "half").then(SILENCE))) {
      FaultServer server = RIG.server(BROKEN, reply);
      Order order = RIG.get(caller, server, "/expiring");
      openAndProbe(
          order,
          RIG.get(caller, server, "/expiring").with("style", "stream").with("neglect", "leak"));
      server.awaitRequests(2);
      assertRecovers(order, server);
    }
  }

  @EachCaller
  void aProbeThatTheBulkheadRefusesGivesItsSlotBack(Caller caller) throws Exception {
    Hold hold = new Hold();
    FaultServer server = RIG.server(BROKEN.then(hold), OK);
    Order order = RIG.get(caller, server, "/both");
    Pending reading = order.start();
    server.awaitRequests(1);
    Thread.sleep(1500);

    order.call(3).forEach(outcome -> outcome.isRefusal("bulkhead"));
    hold.release();
    reading.outcome().is(500, "broken");
    order.call(2).forEach(HttpOutcome::isOk);
  }

  @EachCaller
  void callsWaitTheirTurnAndOneThatGivesUpIsNeverSent(Caller caller) throws Exception {
    Hold hold = new Hold();
    FaultServer server = RIG.server(hold.then(OK));
    Order order = RIG.get(caller, server, "/patient");
    List<Pending> calls = order.start(3);
    server.awaitRequests(1);
    Pending impatient = order.start();
    assertThat(impatient.within(300)).isEmpty();

    assertThat(caller.giveUp(impatient).outcome().didNotWait().failed()).isTrue();
    assertThat(server.requests()).hasSize(1);
    hold.release();
    Pending.outcomes(calls).forEach(HttpOutcome::isOk);
    order.call().isOk();
    assertThat(server.requests()).hasSize(4);
  }

  @EachCaller
  void aPauseBetweenTriesKeepsNoPermit(Caller caller) throws Exception {
    FaultServer server = RIG.server(status(503, "busy"), OK);
    Order order = RIG.get(caller, server, "/pausing");
    Pending pausing = order.start();
    server.awaitRequests(1);
    assertThat(pausing.within(1000)).isEmpty();

    order.call().isOk();
    pausing.outcome().isOk();
  }

  @EachCaller
  void aFloodAtAHungServerIsRefusedOrTimedOutAndLeavesNoSocket(Caller caller) throws Exception {
    FaultServer server = RIG.server(SILENCE);
    List<HttpOutcome> outcomes = Pending.outcomes(RIG.get(caller, server, "/twenty").start(100));

    assertThat(outcomes)
        .filteredOn(outcome -> !outcome.refused())
        .hasSize(20)
        .allSatisfy(outcome -> outcome.isTimeout(caller.client()).took(3000));
    Eventually.holds("closed", () -> server.connections().stream().noneMatch(Connection::isOpen));
  }

  @EachCaller
  void everyOneOfManyTimeoutsHasTheRightTypeAndLeavesNoSocket(Caller caller) throws Exception {
    FaultServer server = RIG.server(SILENCE);
    Pending.outcomes(RIG.get(caller, server, "/brief").start(100))
        .forEach(outcome -> outcome.isTimeout(caller.client()));
    server.awaitIdle();
  }

  @EachClient
  void aCallThatEndsJustAtItsTimeoutLeavesNoInterrupt(Caller caller) throws Exception {
    AtomicInteger count = new AtomicInteger();
    FaultServer server =
        RIG.server(exchange -> OK.after(90 + count.incrementAndGet() % 12).serve(exchange));
    Order order = RIG.get(caller, server, "/brief").with("linger", 20);
    for (int round = 0; round < 15; round++) {
      for (HttpOutcome outcome : Pending.outcomes(order.start(4))) {
        HttpOutcome checked =
            outcome.failed() ? outcome.isTimeout(caller.client()) : outcome.isOk();
        assertThat(checked.seen().flag("interrupted")).isFalse();
      }
    }
  }

  /** Opens the breaker with one call, and starts the probe when it is half-open. */
  private static Pending openAndProbe(Order order, Order probe) throws InterruptedException {
    order.call().is(500, "broken");
    Thread.sleep(1200);
    return probe.start();
  }

  /** Only a closed breaker admits three slow calls at once. */
  private static void assertRecovers(Order order, FaultServer server) throws InterruptedException {
    server.script(OK);
    Eventually.holds("a call succeeds", () -> !order.with("linger", 100).call().failed());
    server.script(OK.after(100));
    Pending.outcomes(order.start(3)).forEach(HttpOutcome::isOk);
  }
}
