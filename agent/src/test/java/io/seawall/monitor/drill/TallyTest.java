package io.seawall.monitor.drill;

import static io.seawall.guard.FakeWorld.MS;
import static io.seawall.guard.FakeWorld.admitted;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.guard.FakeWorld;
import io.seawall.guard.Guard;
import io.seawall.guard.Outcome;
import io.seawall.guard.Permit;
import io.seawall.guard.TimeoutKind;
import io.seawall.guard.WaitPhase;
import io.seawall.monitor.drill.Verdict.Result;
import io.seawall.policy.destination.Address;
import io.seawall.policy.destination.Destination;
import io.seawall.policy.settings.TimeoutSettings;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Each stall lasts 10 s. */
class TallyTest {
  private final FakeWorld world = new FakeWorld(1);
  private final Tally tally = new Tally(new Server(new Address("host", 80)), world::now);
  private final Guard sound = world.guard("timeout: 1s");
  private final Guard incoming = guardOf(Destination.INBOUND);
  private long stallEnd;

  @BeforeEach
  void listen() {
    world.environment.witness = tally;
  }

  @Test
  void recoveryIsTheFirstSuccessThatNoFailureFollows() {
    stall();
    timeOut(admitted(sound), 1000);
    heal();
    callAfter(100, sound, Outcome.SUCCESS);
    callAfter(1000, sound, Outcome.FAILURE);
    callAfter(400, sound, Outcome.SUCCESS);
    callAfter(1999, sound, Outcome.SUCCESS);
    assertThat(tally.isSettled()).isFalse();

    verdictIs(Result.PASS, "Time to recover     1.5 s", "Longest wait        1.0 s");
  }

  @Test
  void aTimeoutThatTheStallDoesNotReachFailsThoughTheClientsOwnFreedTheCaller() {
    Guard patient = world.guard("timeout: 30s");
    stall();
    Permit call = admitted(patient);
    world.skip(1000);
    call.end(Outcome.FAILURE);
    heal();
    callAfter(0, patient, Outcome.SUCCESS);

    verdictIs(Result.FAIL, "lets a try wait 30.0 s", "raise --for");
  }

  @Test
  void aCallThatOutlastsItsTimeoutFails() {
    stall();
    timeOut(admitted(sound), 3001);
    heal();
    callAfter(0, sound, Outcome.SUCCESS);

    verdictIs(Result.FAIL, "a call outlasted the 1.0 s that policy 'p' allows it");
  }

  @Test
  void retriesThatKeepTheCallerToTheEndFail() {
    Guard retrying = world.guard("timeout: {attempt: 6s}, retry: {attempts: 3, backoff: 1ms}");
    stall();
    world.skip(2000);
    Permit first = admitted(retrying);
    timeOut(first, 6000);
    Permit second = first.retry(0, TimeoutSettings.NONE);
    assertThat(second.acquire()).isNotNull();
    world.run(10);
    heal();
    second.end(Outcome.SUCCESS);

    verdictIs(Result.FAIL, "Set timeout.total", "Longest wait        8.0 s");
  }

  @Test
  void aCallThatBeganTooLateProvesNothing() {
    stall();
    world.skip(9500);
    Permit late = admitted(sound);
    heal();
    late.end(Outcome.SUCCESS);

    verdictIs(Result.UNPROVEN, "no call began early enough");
  }

  @Test
  void aBreakerMayStayOpenAsLongAsItWasToldTo() {
    Guard breaking = world.guard("timeout: 1s, breaker: {consecutive-failures: 1, open: 30s}");
    stall();
    timeOut(admitted(breaking), 1000);
    heal();
    Permit probe;
    while ((probe = admitted(breaking)) == null) {
      assertThat(tally.isSettled()).isFalse();
      world.advance(100);
    }
    probe.end(Outcome.SUCCESS);

    verdictIs(Result.PASS);
  }

  @Test
  void withNoSuccessAfterTheStallItFails() {
    stall();
    timeOut(admitted(sound), 1000);
    heal();
    FakeWorld.answer(admitted(sound), 503);

    verdictIs(Result.FAIL, "calls had not recovered 10.0 s after the stall");
  }

  @Test
  void aLoadThatStopsWithTheStallProvesNothing() {
    stall();
    timeOut(admitted(sound), 1000);
    heal();

    verdictIs(Result.UNPROVEN, "no call was made after the stall", "recover     not seen");
  }

  @Test
  void aPermitThatNeverComesBackFails() {
    Guard narrow = world.guard("timeout: 1s, bulkhead: 1");
    stall();
    timeOut(admitted(narrow), 1000);
    heal();
    assertThat(admitted(narrow)).isNotNull();
    assertThat(admitted(narrow)).isNull();

    verdictIs(Result.FAIL, "calls had not recovered");
  }

  @Test
  void aKeepAliveOfAnIdleClientProvesNothing() {
    stall();
    heal();

    verdictIs(Result.UNPROVEN, "no call was made", "protocol: tcp");
  }

  @Test
  void incomingRequestsThatBeginToFailAndGoOnFailIt() {
    keepFailingIncomingRequests();

    verdictIs(Result.FAIL, "incoming requests failed");
  }

  @Test
  void incomingRequestsThatFailedBeforeDoNot() {
    callAfter(0, incoming, Outcome.FAILURE);
    keepFailingIncomingRequests();

    verdictIs(Result.PASS);
  }

  @Test
  void anotherDestinationIsShownAndNotJudged() {
    Guard other = guardOf(Destination.http("other", 80));
    callAfter(0, other, Outcome.SUCCESS);
    stall();
    callAfter(0, other, Outcome.FAILURE);
    timeOut(admitted(sound), 1000);
    heal();
    callAfter(0, sound, Outcome.SUCCESS);

    verdictIs(Result.PASS, "other:80: 0.1/s, 1 of 1 failed", "(before: 0.5/s, 0 of 1 failed");
  }

  private void keepFailingIncomingRequests() {
    stall();
    timeOut(admitted(sound), 1000);
    heal();
    // Each look comes just after a success.
    for (int round = 0; !tally.isSettled(); round++) {
      assertThat(round).as("it has given up").isLessThan(60);
      callAfter(100, incoming, Outcome.FAILURE);
      callAfter(100, sound, Outcome.SUCCESS);
    }
  }

  private Guard guardOf(Destination destination) {
    return world.guard(FakeWorld.policy("bulkhead: 9"), destination);
  }

  private void stall() {
    world.skip(2000);
    stallEnd = world.now() + 10_000 * MS;
    tally.stallsUntil(stallEnd, 10_000 * MS);
    tally.held(Thread.currentThread());
  }

  private void heal() {
    world.skip((stallEnd - world.now()) / MS);
  }

  private void timeOut(Permit permit, long millis) {
    world.skip(millis);
    permit.guard.timedOut(TimeoutKind.ATTEMPT, WaitPhase.ANSWER);
    permit.endAsTimedOut(false);
  }

  private void callAfter(long millis, Guard guard, Outcome outcome) {
    world.skip(millis);
    admitted(guard).end(outcome);
  }

  private void verdictIs(Result result, String... parts) {
    while (!tally.isSettled()) {
      world.skip(1);
    }
    Verdict verdict = tally.verdict();
    String text = String.join("\n", verdict.lines);
    assertThat(verdict.result).as(text).isEqualTo(result);
    assertThat(text).contains(result.name() + ": ");
    for (String part : parts) {
      assertThat(text).contains(part);
    }
  }
}
