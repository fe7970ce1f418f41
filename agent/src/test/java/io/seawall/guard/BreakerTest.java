package io.seawall.guard;

import static io.seawall.guard.BreakerState.CLOSED;
import static io.seawall.guard.BreakerState.HALF_OPEN;
import static io.seawall.guard.BreakerState.OPEN;
import static io.seawall.guard.FakeWorld.admitted;
import static io.seawall.guard.FakeWorld.calls;
import static io.seawall.guard.Outcome.FAILURE;
import static io.seawall.guard.Outcome.IGNORED;
import static io.seawall.guard.Outcome.SUCCESS;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A breaker whose keys are written. {@link AutoBreakerTest} has the defaults. */
class BreakerTest {
  private final FakeWorld world = new FakeWorld(1);

  private Guard halfOpen(String sections) {
    Guard guard = world.guard(sections);
    calls(guard, 10, FAILURE);
    world.advance(3000);
    return guard;
  }

  @Test
  void opensAfterConsecutiveFailuresAndSaysWhy() {
    Guard guard = world.guard("breaker: {open: 3s}");
    calls(guard, 9, FAILURE);
    assertThat(world.breakerChanges).isEmpty();
    calls(guard, 1, FAILURE);

    assertThat(guard.begin(Role.CALL, null).acquire().join().message())
        .isEqualTo(
            "seawall: breaker: policy 'p' for host:80: open, since 10 calls in a row failed");
  }

  @Test
  void staysOpenForItsPeriodPlusTheMachinesShareOfATenth() {
    world.machineOffset = 0.5;
    Guard guard = world.guard("breaker: {open: 3s}");
    calls(guard, 10, FAILURE);
    world.advance(3149);
    assertThat(admitted(guard)).isNull();
    world.advance(1);
    assertThat(admitted(guard)).isNotNull();
  }

  @Test
  void closesOnlyWhenEveryProbeHasSucceeded() {
    Guard guard = halfOpen("breaker: {open: 3s, probes: 3}");
    calls(guard, 2, SUCCESS);
    Permit last = admitted(guard);
    assertThat(admitted(guard)).isNull();
    last.end(SUCCESS);
    assertThat(world.breakerChanges).containsExactly(OPEN, HALF_OPEN, CLOSED);
  }

  @Test
  void oneFailedProbeReopensIt() {
    Guard guard = halfOpen("breaker: {open: 3s, probes: 3}");
    calls(guard, 2, SUCCESS);
    calls(guard, 1, FAILURE);
    assertThat(world.breakerChanges).containsExactly(OPEN, HALF_OPEN, OPEN);
  }

  @Test
  void aProbeThatIsCancelledOrNeverEndsFreesItsSlot() {
    Guard guard = halfOpen("breaker: {open: 3s}, timeout: 1s");
    calls(guard, 1, IGNORED);
    assertThat(admitted(guard)).isNotNull();
    world.advance(3999);
    assertThat(admitted(guard)).isNull();
    world.advance(1);
    calls(guard, 1, SUCCESS);
    assertThat(world.breakerChanges).containsExactly(OPEN, HALF_OPEN, CLOSED);
  }

  @Test
  void aProbeWhoseGoodResponseIsNeverReadSucceedsWhenItExpires() {
    Guard guard = halfOpen("breaker: {open: 3s}");
    FakeWorld.answer(admitted(guard), 200);
    world.advance(5000);
    assertThat(admitted(guard)).isNotNull();
    assertThat(world.breakerChanges).endsWith(CLOSED);
  }

  @Test
  void aProbeThatTheBulkheadRefusesReturnsItsSlotAndIsNoFailure() {
    Guard guard = halfOpen("breaker: {open: 3s}, bulkhead: 1");
    Permit commit = admitted(guard, Role.CONTINUATION);
    assertThat(guard.begin(Role.CALL, null).acquire().join().reason)
        .isEqualTo(Problem.Reason.BULKHEAD);
    commit.end(IGNORED);
    calls(guard, 1, SUCCESS);
    assertThat(world.breakerChanges).containsExactly(OPEN, HALF_OPEN, CLOSED);
  }

  @Test
  void aCallFromBeforeItOpenedCannotDisturbTheProbes() {
    Guard guard = world.guard("breaker: {open: 3s}");
    Permit old = admitted(guard);
    calls(guard, 10, FAILURE);
    world.advance(5000);
    Permit probe = admitted(guard);
    old.end(FAILURE);
    probe.end(SUCCESS);
    assertThat(world.breakerChanges).containsExactly(OPEN, HALF_OPEN, CLOSED);
  }

  @Test
  void slowCallsAndListedStatusesFailAndA404DoesNot() {
    Guard guard = world.guard("breaker: {consecutive-failures: 2, slow-call: 1s}");
    for (int status : new int[] {502, 404, 503}) {
      Permit permit = admitted(guard);
      FakeWorld.answer(permit, status);
      permit.end(SUCCESS);
    }
    assertThat(world.breakerChanges).isEmpty();
    Permit slow = admitted(guard);
    world.advance(1001);
    slow.end(SUCCESS);
    assertThat(world.breakerChanges).containsExactly(OPEN);
  }

  @Test
  void connectsCountOnlyWhenTheyFailAndAreNeverProbes() {
    Guard guard = world.guard("breaker: {consecutive-failures: 2, open: 3s}");
    for (Outcome outcome : List.of(FAILURE, SUCCESS, FAILURE)) {
      admitted(guard, Role.CONNECT).end(outcome);
    }
    assertThat(admitted(guard, Role.CONNECT)).isNull();
    assertThat(admitted(guard, Role.CONTINUATION)).isNotNull();
    assertThat(admitted(guard, Role.UPKEEP)).isNotNull();
    world.advance(5000);
    admitted(guard, Role.CONNECT).end(SUCCESS);
    assertThat(world.breakerChanges).containsExactly(OPEN, HALF_OPEN);
    assertThat(admitted(guard)).isNotNull();
  }

  @Test
  void opensExactlyWhenAListOfAllCallsSaysItShould() {
    record Call(long second, boolean failed) {}
    int opened = 0;
    for (int seed = 0; seed < 300; seed++) {
      Random random = new Random(seed);
      Guard guard =
          new FakeWorld(seed).guard("breaker: {consecutive-failures: 10, window: 10s, open: 3s}");
      FakeWorld own = (FakeWorld) guard.environment.listener;
      double failureRate = random.nextDouble() * 0.5;
      List<Call> history = new ArrayList<>();
      long millis = 0;
      int inARow = 0;
      boolean open = false;
      while (!open && history.size() < 150) {
        int gap = random.nextInt(20) == 0 ? random.nextInt(12_000) : random.nextInt(400);
        own.advance(gap);
        millis += gap;
        boolean failed = random.nextDouble() < failureRate;
        calls(guard, 1, failed ? FAILURE : SUCCESS);

        long second = millis / 1000;
        history.add(new Call(second, failed));
        inARow = failed ? inARow + 1 : 0;
        List<Call> window = history.stream().filter(call -> second - call.second < 10).toList();
        long failures = window.stream().filter(Call::failed).count();
        open = inARow >= 10 || (window.size() >= 20 && failures * 2 >= window.size());
        assertThat(guard.breaker.state()).as("seed %d", seed).isEqualTo(open ? OPEN : CLOSED);
      }
      opened += open ? 1 : 0;
    }
    assertThat(opened).isBetween(30, 270);
  }

  @Test
  void itsStateMovesWithoutACall() {
    Guard guard = world.guard("breaker: {open: 3s}");
    calls(guard, 10, FAILURE);
    world.advance(2999);
    assertThat(guard.breakerState()).isEqualTo(OPEN);
    world.advance(1);
    assertThat(guard.breakerState()).isEqualTo(HALF_OPEN);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "{open: 3s} | CLOSED",
        "{open: 3s, failure-rate: 50%} | OPEN",
        "{open: 3s, min-calls: 20} | OPEN",
        "{open: 3s, window: 10s} | OPEN",
        "{open: 3s, consecutive-failures: none} | OPEN",
        "{open: 3s, window: 10s, failure-rate: none} | CLOSED"
      })
  void theFailureRateAppliesOnlyWhereAKeyCallsForIt(String keys, BreakerState state) {
    Guard guard = world.guard("breaker: " + keys);
    for (int i = 0; i < 10; i++) {
      calls(guard, 1, SUCCESS);
      calls(guard, 1, FAILURE);
    }
    assertThat(guard.breakerState()).isEqualTo(state);
  }

  @Test
  void aForcedBreakerIgnoresCallsAndTime() {
    FakeWorld own = new FakeWorld(1);
    Guard closed = own.guard("breaker: {force: closed}");
    calls(closed, 100, FAILURE);
    assertThat(FakeWorld.admitted(closed)).isNotNull();
    Guard open = own.guard("breaker: {force: open}");
    own.advance(3_600_000);
    assertThat(open.begin(Role.CALL, null).acquire().getNow(null).message())
        .endsWith("the policy forces it");
    assertThat(FakeWorld.admitted(open, Role.CONTINUATION)).isNotNull();
  }
}
