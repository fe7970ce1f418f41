package io.seawall.call;

import static io.seawall.guard.FakeWorld.MS;
import static io.seawall.guard.FakeWorld.admitted;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.guard.BreakerState;
import io.seawall.guard.Count;
import io.seawall.guard.Deadline;
import io.seawall.guard.FakeWorld;
import io.seawall.guard.Guard;
import io.seawall.guard.Outcome;
import io.seawall.guard.Role;
import io.seawall.guard.TimeoutKind;
import io.seawall.guard.WaitPhase;
import io.seawall.monitor.measure.Meters;
import io.seawall.monitor.report.Traffic;
import io.seawall.policy.Policy;
import io.seawall.policy.destination.Destination;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each timeout is one failure, whoever is to blame, and so is each try that fails without one. */
class FiguresTest {
  private static final String TOUCHY = "timeout: 1s, breaker: {consecutive-failures: 1, open: 1h}";

  private final FakeWorld world = new FakeWorld(1);
  private final Meters meters = new Meters(world::now);

  @ParameterizedTest
  @ValueSource(strings = {"enforce", "observe"})
  void aTimeoutAndAnErrorAreAFailureEach(String mode) {
    Guard guard = guard("timeout: 1s, mode: " + mode);
    FakeCall hanging = new FakeCall(world, guard).begin();
    world.run(1000);
    assertFigures(1, 1, 1);
    hanging.last().fail("reset");
    new FakeCall(world, guard).begin().last().fail("reset");
    assertFigures(2, 2, 1);
  }

  @Test
  void anObservedCallThatAnswersLateIsAFailureAndStillHasItsLatency() {
    FakeCall slow = new FakeCall(world, guard("timeout: 1s, mode: observe")).begin();
    world.run(3000);
    slow.last().answer("ok");
    assertFigures(1, 1, 1);
    assertThat(traffic().latency.max()).isGreaterThanOrEqualTo(3_000_000);
  }

  @Test
  void aDeadlineIsAFailureButNoneToTheBreaker() {
    Guard guard = guard(TOUCHY);
    Deadline deadline = new Deadline(world.now(), 50 * MS, 1000 * MS);
    new FakeCall(world, guard).begin(deadline);
    world.run(100);
    new FakeCall(world, guard).begin(deadline);
    assertFigures(2, 2, 2);
    assertThat(admitted(guard)).isNotNull();
  }

  @Test
  void soIsATotalThatRunsOutInTheQueue() {
    Guard guard =
        guard("timeout: {total: 1s}, bulkhead: {max-concurrent: 1, max-wait: 5s}, breaker: on");
    admitted(guard);
    new FakeCall(world, guard).begin();
    world.run(1000);
    assertFigures(2, 1, 1);
  }

  @Test
  void anInjectedTimeoutIsOneFailure() {
    new FakeCall(world, guard("timeout: 1s, fault: {probability: 100%, delay: 1h}")).begin();
    world.run(1000);
    assertFigures(1, 1, 1);
  }

  @Test
  void aTimeoutOutsideTheEngineIsOneFailureAndReachesTheBreaker() {
    Guard guard = guard(TOUCHY);
    guard.recordTimeout(Outcome.FAILURE);
    guard.timedOut(TimeoutKind.ATTEMPT, WaitPhase.BODY);
    assertFigures(0, 1, 1);
    assertThat(guard.breakerState()).isEqualTo(BreakerState.OPEN);
  }

  @Test
  void aRequestForAConnectionIsACallOnlyIfItGetsNone() {
    Guard guard = guard(TOUCHY);
    admitted(guard, Role.CONNECT).end(Outcome.SUCCESS);
    assertFigures(0, 0, 0);
    admitted(guard, Role.CONNECT).end(Outcome.IGNORED);
    assertFigures(1, 1, 0);
    admitted(guard, Role.CONNECT).end(Outcome.FAILURE);
    assertFigures(2, 2, 0);
    assertThat(admitted(guard, Role.CONNECT)).isNull();
    assertFigures(3, 2, 0);
    assertThat(traffic().count(Count.BREAKER_REFUSALS)).isEqualTo(1);
  }

  private Guard guard(String sections) {
    Policy policy = FakeWorld.policy(sections);
    Destination host = Destination.http("host", 80);
    return new Guard(policy, host, world.environment, meters.of(policy, host), null);
  }

  private Traffic traffic() {
    return meters.traffic(List.of()).get(0);
  }

  private void assertFigures(long calls, long failures, long timeouts) {
    assertThat(traffic().counts)
        .containsEntry(Count.CALLS, calls)
        .containsEntry(Count.FAILURES, failures)
        .containsEntry(Count.TIMEOUTS, timeouts);
  }
}
