package io.seawall.it.http;

import static io.seawall.it.support.http.Reply.OK;
import static io.seawall.it.support.http.Reply.SILENCE;
import static io.seawall.it.support.http.Reply.status;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.it.support.http.Connection;
import io.seawall.it.support.http.FaultServer;
import io.seawall.it.support.http.Reply;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What is refused, and that every permit and probe slot comes back however a call ends. */
final class BreakerAndBulkheadIT {
  private static final Reply BROKEN = status(500, "broken");

  @RegisterExtension
  static final Rig RIG =
      new Rig(
          """
          - name: breaker
            match: {path: /breaker}
            timeout: 1m
            breaker: {consecutive-failures: 2, open: 1m}
          - name: stall
            match: {path: /stall}
            timeout: 1s
            breaker: {consecutive-failures: 2, open: 1m}
          # Its timeout keeps a slot from expiring, which would hide one that leaks.
          - name: probe
            match: {path: /probe}
            timeout: 1m
            breaker: {consecutive-failures: 1, open: 1s, probes: 1}
          - name: expiring
            match: {path: /expiring}
            breaker: {consecutive-failures: 1, open: 1s, probes: 1}
          - name: both
            match: {path: /both}
            breaker: {consecutive-failures: 1, open: 500ms, probes: 1}
            bulkhead: 1
          - {name: one, match: {path: /one}, bulkhead: 1}
          - {name: patient, match: {path: /patient}, bulkhead: {max-concurrent: 1, max-wait: 20s}}
          - name: pausing
            match: {path: /pausing}
            bulkhead: 1
            retry: {backoff: 3s, jitter: none}
          - {name: eight, match: {path: /eight}, bulkhead: {max-concurrent: 8, max-wait: 20ms}}
          - {name: twenty, match: {path: /twenty}, timeout: 3s, bulkhead: 20}
          - {name: brief, match: {path: /brief}, timeout: 100ms}
          """);

  @EachCaller
  void anOpenBreakerKeepsCallsFromOneServerOnly(Caller caller) throws Exception {
    FaultServer server = RIG.server(BROKEN);
    Order order = RIG.get(caller, server, "/breaker");
    order.call(2).forEach(outcome -> outcome.is(500, "broken"));

    Pending.outcomes(order.start(50)).forEach(outcome -> outcome.isRefusal("breaker"));
    assertThat(server.requests()).hasSize(2);
    RIG.get(caller, RIG.server(OK), "/breaker").call().isOk();
  }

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

  @EachCaller
  void oneProbeGoesThroughAndItsOutcomeDecides(Caller caller) throws Exception {
    Hold hold = new Hold();
    FaultServer server = RIG.server(BROKEN, hold.then(BROKEN), OK);
    Order order = RIG.get(caller, server, "/probe");
    Pending probe = openAndProbe(order, order);
    Eventually.sees(server, 2);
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
      Outcome probe =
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
    Eventually.sees(server, 2);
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
      Eventually.sees(server, 2);
      assertRecovers(order, server);
    }
  }

  @EachCaller
  void aProbeThatTheBulkheadRefusesGivesItsSlotBack(Caller caller) throws Exception {
    Hold hold = new Hold();
    FaultServer server = RIG.server(BROKEN.then(hold), OK);
    Order order = RIG.get(caller, server, "/both");
    Pending reading = order.start();
    Eventually.sees(server, 1);
    Thread.sleep(1500);

    order.call(3).forEach(outcome -> outcome.isRefusal("bulkhead"));
    hold.release();
    reading.outcome().is(500, "broken");
    order.call(2).forEach(Outcome::isOk);
  }

  @EachCaller
  void aFullBulkheadRefusesUntilACallEnds(Caller caller) throws Exception {
    Hold hold = new Hold();
    FaultServer server = RIG.server(hold.then(OK));
    Order order = RIG.get(caller, server, "/one");
    Pending first = order.start();
    Eventually.sees(server, 1);

    Pending.outcomes(order.start(50)).forEach(outcome -> outcome.isRefusal("bulkhead"));
    assertThat(server.requests()).hasSize(1);
    hold.release();
    first.outcome().isOk();
    order.call(20).forEach(Outcome::isOk);
  }

  @EachCaller
  void callsWaitTheirTurnAndOneThatGivesUpIsNeverSent(Caller caller) throws Exception {
    Hold hold = new Hold();
    FaultServer server = RIG.server(hold.then(OK));
    Order order = RIG.get(caller, server, "/patient");
    List<Pending> calls = order.start(3);
    Eventually.sees(server, 1);
    Pending impatient = order.start();
    assertThat(impatient.within(300)).isEmpty();

    assertThat(caller.giveUp(impatient).outcome().took(0).failed()).isTrue();
    assertThat(server.requests()).hasSize(1);
    hold.release();
    Pending.outcomes(calls).forEach(Outcome::isOk);
    order.call().isOk();
    assertThat(server.requests()).hasSize(4);
  }

  @EachCaller
  void aResponseThatIsNeverReadKeepsNoPermit(Caller caller) throws Exception {
    FaultServer server = RIG.server(status(200, "").then(SILENCE));
    RIG.get(caller, server, "/one")
        .with("style", "stream")
        .with("neglect", "leak")
        .call(3)
        .forEach(outcome -> outcome.is(200, ""));
  }

  @EachCaller
  void aPauseBetweenTriesKeepsNoPermit(Caller caller) throws Exception {
    FaultServer server = RIG.server(status(503, "busy"), OK);
    Order order = RIG.get(caller, server, "/pausing");
    Pending pausing = order.start();
    Eventually.sees(server, 1);
    assertThat(pausing.within(1000)).isEmpty();

    order.call().isOk();
    pausing.outcome().isOk();
  }

  @EachCaller
  void afterEveryKindOfEndingTheLimitIsExactlyWhatItWas(Caller caller) throws Exception {
    FaultServer server = RIG.server(OK.after(5));
    Random random = new Random(7);
    for (int round = 0; round < 15; round++) {
      Pending.outcomes(
          Stream.generate(() -> mistreat(RIG.get(caller, server, "/eight"), random))
              .limit(16)
              .toList());
    }
    Thread.sleep(1000);

    Hold hold = new Hold();
    List<Pending> calls = RIG.get(caller, server.script(hold.then(OK)), "/eight").start(9);
    Eventually.holds("one is refused", () -> calls.stream().anyMatch(Pending::isDone));
    Thread.sleep(300);
    hold.release();
    assertThat(Pending.outcomes(calls))
        .filteredOn(Outcome::failed)
        .singleElement()
        .matches(Outcome::refused);
  }

  private static Pending mistreat(Order order, Random random) {
    return switch (random.nextInt(6)) {
      case 0 -> order.start().cancel();
      case 1 -> order.start().interrupt();
      case 2 -> order.with("crash", "error").start();
      case 3 -> order.with("style", "stream").with("neglect", "close-twice").start();
      case 4 -> order.with("style", "stream").with("neglect", "leak").start();
      default -> order.start();
    };
  }

  @EachCaller
  void aFloodAtAHungServerIsRefusedOrTimedOutAndLeavesNoSocket(Caller caller) throws Exception {
    FaultServer server = RIG.server(SILENCE);
    List<Outcome> outcomes = Pending.outcomes(RIG.get(caller, server, "/twenty").start(100));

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
    Eventually.isIdle(server);
  }

  @EachClient
  void aCallThatEndsJustAtItsTimeoutLeavesNoInterrupt(Caller caller) throws Exception {
    AtomicInteger count = new AtomicInteger();
    FaultServer server =
        RIG.server(exchange -> OK.after(90 + count.incrementAndGet() % 12).serve(exchange));
    Order order = RIG.get(caller, server, "/brief").with("linger", 20);
    for (int round = 0; round < 15; round++) {
      for (Outcome outcome : Pending.outcomes(order.start(4))) {
        Outcome checked = outcome.failed() ? outcome.isTimeout(caller.client()) : outcome.isOk();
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
    Pending.outcomes(order.start(3)).forEach(Outcome::isOk);
  }
}
