package io.seawall.guard;

import static io.seawall.guard.BreakerState.CLOSED;
import static io.seawall.guard.BreakerState.HALF_OPEN;
import static io.seawall.guard.BreakerState.OPEN;
import static io.seawall.guard.FakeWorld.MS;
import static io.seawall.guard.FakeWorld.admitted;
import static io.seawall.guard.FakeWorld.calls;
import static io.seawall.guard.Outcome.FAILURE;
import static io.seawall.guard.Outcome.SUCCESS;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.monitor.measure.Meters;
import io.seawall.monitor.report.Report;
import io.seawall.monitor.report.Traffic;
import io.seawall.policy.PolicyFile;
import io.seawall.policy.destination.Destination;
import io.seawall.policy.yaml.PolicyReader;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What counts for a destination and against it. */
class BlameTest {
  private final FakeWorld world = new FakeWorld(1);

  private static Permit unread(Guard guard, int status) {
    Permit permit = admitted(guard);
    FakeWorld.answer(permit, status);
    permit.stopWaiting();
    return permit;
  }

  private void timeOutAfterQueueing(Guard guard, long queuedMillis) {
    Permit permit = admitted(guard);
    permit.waitsForDestination(false);
    world.skip(queuedMillis);
    permit.waitsForDestination(queuedMillis < 1000);
    world.advance(1000 - queuedMillis);
    permit.timed().endAsTimedOut(false);
  }

  @Test
  void unreadSuccessesEndARunOfFailuresAndLowerTheRate() {
    Guard guard = world.guard("breaker: on");
    for (int i = 1; i <= 400; i++) {
      unread(guard, i % 5 == 0 ? 503 : 200);
    }
    assertThat(world.breakerChanges).isEmpty();
  }

  @Test
  void aBodyThatFailsContinuesTheRunThatItsHeadersEnded() {
    Guard guard = world.guard("breaker: {consecutive-failures: 4}");
    unread(guard, 503);
    unread(guard, 200).end(FAILURE);
    unread(guard, 503);
    assertThat(world.breakerChanges).isEmpty();
    unread(guard, 200).end(FAILURE);
    assertThat(world.breakerChanges).containsExactly(OPEN);
  }

  @Test
  void stalledBodiesOpenItThoughOtherHeadersComeBetween() {
    Guard guard = world.guard("breaker: {consecutive-failures: 3}");
    for (Permit stalled : Stream.generate(() -> unread(guard, 200)).limit(3).toList()) {
      unread(guard, 200);
      unread(guard, 200);
      stalled.end(FAILURE);
    }
    assertThat(world.breakerChanges).containsExactly(OPEN);
  }

  @Test
  void aCallCountsOnceThoughItsHeadersAndItsBodyAreBothGood() {
    Guard guard = world.guard("breaker: {min-calls: 4, failure-rate: 50%, open: 3s}");
    for (int i = 0; i < 2; i++) {
      unread(guard, 503);
      assertThat(world.breakerChanges).isEmpty();
      unread(guard, 200).end(SUCCESS);
    }
    assertThat(world.breakerChanges).containsExactly(OPEN);
  }

  @Test
  void aProbeCountsAtOnceIfNobodyReadsItsBodyButNotWhileSomebodyDoes() {
    Guard guard = world.guard("breaker: {open: 3s}");
    calls(guard, 10, FAILURE);
    world.advance(5000);
    Permit probe = unread(guard, 200);
    probe.resumeWaiting();
    assertThat(admitted(guard)).isNull();
    probe.stopWaiting();
    assertThat(admitted(guard)).isNotNull();
    assertThat(world.breakerChanges).containsExactly(OPEN, HALF_OPEN, CLOSED);
  }

  @Test
  void anUnreadSuccessIsMeasuredOnce() throws Exception {
    PolicyFile file = PolicyReader.parse("policies: [{name: all}]");
    Meters meters = new Meters(world::now);
    Destination host = Destination.http("host", 80);
    Meter meter = meters.of(file.policies.get(0), host);
    Guard guard = new Guard(file.policies.get(0), host, world.environment, meter, null);
    unread(guard, 200);
    Permit closedLate = unread(guard, 200);
    unread(guard, 200).end(SUCCESS);
    unread(guard, 200).resumeWaiting();
    world.advance(1);
    world.advance(1000);
    closedLate.end(SUCCESS);

    Report report = new Report();
    meters.describe(report, file, List.of());
    Traffic traffic = report.traffic.get(0);
    assertThat(traffic.count(Count.SUCCESSES)).isEqualTo(3);
    assertThat(traffic.latency.count()).isEqualTo(3);
  }

  @ParameterizedTest
  @ValueSource(strings = {"enforce", "observe"})
  void aTimeoutCountsOnlyIfTheDestinationHadHalfTheTime(String mode) {
    Guard guard =
        world.guard("mode: " + mode + ", timeout: 1s, breaker: {consecutive-failures: 1}");
    timeOutAfterQueueing(guard, 1000);
    timeOutAfterQueueing(guard, 600);
    assertThat(world.breakerChanges).isEmpty();
    timeOutAfterQueueing(guard, 400);
    assertThat(world.breakerChanges).containsExactly(OPEN);
  }

  @Test
  void aQueueDoesNotShieldADestinationThatHasFallenSilent() {
    Guard guard = world.guard("timeout: 1s, breaker: {consecutive-failures: 3}");
    timeOutAfterQueueing(guard, 0);
    unread(guard, 200);
    for (int i = 0; i < 3; i++) {
      timeOutAfterQueueing(guard, 900);
    }
    timeOutAfterQueueing(guard, 0);
    timeOutAfterQueueing(guard, 900);
    timeOutAfterQueueing(guard, 1000);
    assertThat(world.breakerChanges).isEmpty();
    timeOutAfterQueueing(guard, 900);
    assertThat(world.breakerChanges).containsExactly(OPEN);
  }

  @Test
  void timeInTheClientsQueueDoesNotMakeACallSlow() {
    Guard guard = world.guard("breaker: {slow-call: 1s, consecutive-failures: 1}");
    for (long atServerMillis : new long[] {900, 1100}) {
      assertThat(world.breakerChanges).isEmpty();
      Permit permit = admitted(guard);
      permit.waitsForDestination(false);
      world.skip(5000);
      permit.waitsForDestination(true);
      world.advance(atServerMillis);
      FakeWorld.answer(permit, 200);
      permit.end(SUCCESS);
    }
    assertThat(world.breakerChanges).containsExactly(OPEN);
  }

  @Test
  void noRetryPausesBeyondTheCallersOwnTimeout() {
    Permit permit = admitted(world.guard("retry: {backoff: 100ms, jitter: none}"));
    permit.end(FAILURE);
    assertThat(permit.retry(0, 100 * MS)).isNull();
    assertThat(permit.retry(0, 101 * MS)).isNotNull();
  }
}
