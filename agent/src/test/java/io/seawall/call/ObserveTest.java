package io.seawall.call;

import static io.seawall.guard.FakeWorld.admitted;
import static io.seawall.policy.settings.TimeoutSettings.NONE;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.guard.BreakerState;
import io.seawall.guard.Count;
import io.seawall.guard.FakeWorld;
import io.seawall.guard.Guard;
import io.seawall.guard.Meter;
import io.seawall.guard.Outcome;
import io.seawall.guard.Permit;
import io.seawall.guard.Role;
import io.seawall.policy.destination.Destination;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class ObserveTest implements Meter {
  private final FakeWorld world = new FakeWorld(1);
  private final List<Count> events = new ArrayList<>();
  private final List<Long> millis = new ArrayList<>();
  private int calls;
  private int peak;

  private Guard observing(String sections) {
    return new Guard(
        FakeWorld.policy("mode: observe, " + sections),
        Destination.http("host", 80),
        world.environment,
        this,
        null);
  }

  @Test
  void countsAHangAsItWouldHaveEndedAndStillMeasuresAllOfIt() {
    Guard guard = observing("timeout: 1s, breaker: {consecutive-failures: 1, open: 3s}");
    FakeCall hanging = new FakeCall(world, guard).begin();
    world.run(999);
    assertThat(events).isEmpty();
    world.run(1);
    assertThat(admitted(guard)).isNotNull();
    assertThat(events).containsExactly(Count.TIMEOUTS, Count.BREAKER_REFUSALS);
    world.advance(2000);
    hanging.last().answer("ok");
    assertThat(hanging.answers).containsExactly("ok");
    assertThat(hanging.last().abortedAt).isEqualTo(-1);
    assertThat(millis).containsExactly(3000L);
    assertThat(calls).isEqualTo(2);
  }

  @Test
  void countsRefusalsAndRetriesAndMakesNone() {
    Guard guard =
        observing("bulkhead: 1, rate-limit: {rate: 1/h, burst: 2}, retry: {budget: {burst: 1}}");
    Permit first = admitted(guard);
    assertThat(List.of(admitted(guard), admitted(guard))).hasSize(2);
    first.end(Outcome.FAILURE);
    assertThat(first.retry(0, NONE)).isNull();
    assertThat(first.retry(0, NONE)).isNull();
    assertThat(events)
        .containsExactly(
            Count.BULKHEAD_REFUSALS,
            Count.RATE_LIMIT_REFUSALS,
            Count.RETRIES,
            Count.RETRIES_SUPPRESSED);
    assertThat(peak).isEqualTo(3);
  }

  @Test
  void aSlowReaderAStreamAndARejectedCallWouldNotHaveTimedOut() {
    Guard guard = observing("timeout: 1s");
    new FakeCall(world, guard).begin().last().returned("headers");
    new FakeCall(world, guard).begin().last().streams();
    new FakeCall(world, observing("timeout: 1s, breaker: {force: open}")).begin();
    world.run(5000);
    assertThat(events).containsExactly(Count.BREAKER_REFUSALS);
  }

  @Test
  void aCallThatIsAbandonedBetweenTwoStepsLeavesTheShadowsBulkhead() {
    Guard guard = observing("bulkhead: 1");
    new FakeCall(world, guard).begin().last().endStep();
    world.run(300);
    admitted(guard);
    assertThat(events).isEmpty();
  }

  @Test
  void aCallThatWouldHaveTimedOutBeforeItsLateAdmissionIsNoProbe() throws Throwable {
    Guard guard = observing("timeout: 1s, breaker: {consecutive-failures: 1, probes: 1}");
    admitted(guard).end(Outcome.FAILURE);
    world.advance(5000);
    FakeCall slow = new FakeCall(world, guard);
    slow.hasCache = true;
    slow.begin().last().permit.waitsForDestination(false);
    world.run(1000);
    slow.last().requireAdmission(true);
    admitted(guard).end(Outcome.SUCCESS);
    assertThat(guard.breakerState()).isEqualTo(BreakerState.CLOSED);
  }

  @Override
  public boolean called(Role role, long now) {
    calls++;
    return false;
  }

  @Override
  public void waiting(Role role, int waiting) {
    peak = Math.max(peak, waiting);
  }

  @Override
  public void ended(Role role, Outcome outcome, long waitedNanos, boolean stream) {
    millis.add(waitedNanos / FakeWorld.MS);
  }

  @Override
  public void stillReading() {}

  @Override
  public void count(Count event) {
    events.add(event);
  }

  @Override
  public void breakerChanged(BreakerState state) {}
}
