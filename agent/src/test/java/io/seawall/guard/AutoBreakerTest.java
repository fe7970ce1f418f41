package io.seawall.guard;

import static io.seawall.guard.BreakerState.CLOSED;
import static io.seawall.guard.BreakerState.HALF_OPEN;
import static io.seawall.guard.BreakerState.OPEN;
import static io.seawall.guard.FakeWorld.admitted;
import static io.seawall.guard.FakeWorld.answer;
import static io.seawall.guard.FakeWorld.calls;
import static io.seawall.guard.Outcome.FAILURE;
import static io.seawall.guard.Outcome.SUCCESS;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code breaker: on}. */
class AutoBreakerTest {
  private final FakeWorld world = new FakeWorld(1);
  private final Guard guard = world.guard("breaker: on");

  private static List<Permit> begin(Guard guard, int calls) {
    return Stream.generate(() -> admitted(guard)).limit(calls).toList();
  }

  private void tenHangFor(long millis) {
    List<Permit> hanging = begin(guard, 10);
    world.advance(millis);
    hanging.forEach(permit -> permit.end(FAILURE));
  }

  /** Opens it, and uses up the early turn of the usual request. */
  private void openWithAProbeOut(long millis) {
    tenHangFor(millis);
    assertThat(admitted(guard)).isNotNull();
  }

  private long millisToNextProbe() {
    long waited = 0;
    for (; admitted(guard) == null; waited++) {
      world.advance(1);
    }
    return waited;
  }

  @ParameterizedTest
  @CsvSource({"500, CLOSED", "501, CLOSED", "429, CLOSED", "502, OPEN", "503, OPEN", "504, OPEN"})
  void onlyAGatewaysErrorsOpenIt(int status, BreakerState state) {
    for (Permit permit : begin(guard, 10)) {
      answer(permit, status);
      permit.end(SUCCESS);
    }
    assertThat(guard.breakerState()).isEqualTo(state);
  }

  @ParameterizedTest
  @CsvSource({"auto, CLOSED", "10, OPEN"})
  void callsThatHangWhileAnotherIsAnsweredAreNoEvidence(String failures, BreakerState state) {
    Guard own = world.guard("breaker: {consecutive-failures: " + failures + "}");
    List<Permit> locked = begin(own, 12);
    world.advance(100);
    calls(own, 1, SUCCESS);
    world.advance(1900);
    locked.forEach(permit -> permit.end(FAILURE));
    assertThat(own.breakerState()).isEqualTo(state);
  }

  @ParameterizedTest
  @CsvSource({"50, 5, 5", "1000, 50, 56", "30000, 1000, 1000"})
  void thePauseGrowsWithTheOutageAndWaitsForNoHangingProbe(long outage, long least, long most) {
    openWithAProbeOut(outage);
    millisToNextProbe();
    assertThat(millisToNextProbe()).isBetween(least, most);
    assertThat(world.breakerChanges).containsExactly(OPEN);
  }

  @Test
  void oneGoodAnswerClosesItAlsoToACallFromBefore() {
    Permit earlier = admitted(guard);
    tenHangFor(1000);
    answer(earlier, 200);
    assertThat(world.breakerChanges).containsExactly(OPEN, CLOSED);
    tenHangFor(1000);
    answer(admitted(guard), 404);
    assertThat(world.breakerChanges).containsExactly(OPEN, CLOSED, OPEN, CLOSED);
  }

  @Test
  void aSlowAnswerFromBeforeAnEarlierOpeningClosesItToo() {
    List<Permit> slow = begin(guard, 2);
    for (Permit late : slow) {
      world.advance(10);
      tenHangFor(1);
      assertThat(guard.breakerState()).isEqualTo(OPEN);
      late.end(SUCCESS);
      assertThat(guard.breakerState()).isEqualTo(CLOSED);
    }
  }

  @Test
  void writtenProbesMustAllSucceed() {
    Guard own = world.guard("breaker: {probes: 2}");
    calls(own, 10, FAILURE);
    calls(own, 1, SUCCESS);
    calls(own, 1, FAILURE);
    world.advance(5);
    calls(own, 1, SUCCESS);
    assertThat(world.breakerChanges).containsExactly(OPEN);
    calls(own, 1, SUCCESS);
    assertThat(world.breakerChanges).containsExactly(OPEN, CLOSED);
  }

  @Test
  void aDifferentRequestDoesNotWaitForItsTurn() {
    openWithAProbeOut(1000);
    millisToNextProbe();
    Permit login = guard.begin(Role.CALL, null);
    login.isFor(() -> RequestKind.of("GET /login"));
    assertThat(admitted(guard)).isNull();
    assertThat(login.acquire().join()).isNull();
    assertThat(RequestKind.of("GET /orders/7")).isEqualTo(RequestKind.of("GET /orders/123"));
  }

  @Test
  void aProbeThatOutlastsTheFailuresLetsOthersFollow() {
    openWithAProbeOut(1);
    world.advance(3);
    assertThat(admitted(guard)).isNull();
    world.advance(1);
    List<Permit> following = begin(guard, 20);
    assertThat(following).doesNotContainNull();
    following.get(0).end(FAILURE);
    assertThat(admitted(guard)).isNull();
  }

  @Test
  void withNoCallsItStopsRejectingAndThenCloses() {
    tenHangFor(1000);
    world.advance(1049);
    assertThat(guard.breakerState()).isEqualTo(OPEN);
    world.advance(1);
    assertThat(guard.breakerState()).isEqualTo(HALF_OPEN);
    assertThat(begin(guard, 100)).doesNotContainNull();
    world.advance(8950);
    assertThat(guard.breakerState()).isEqualTo(CLOSED);
  }

  @Test
  void whereBodiesBreakOnlyAWholeOneClosesIt() {
    for (Permit permit : begin(guard, 10)) {
      answer(permit, 200);
      permit.end(FAILURE);
    }
    Permit probe = admitted(guard);
    answer(probe, 200);
    assertThat(guard.breakerState()).isEqualTo(OPEN);
    probe.end(SUCCESS);
    assertThat(guard.breakerState()).isEqualTo(CLOSED);
  }

  @Test
  void connectsAreRationedOnlyWhileNoneSucceedsAndDoNotCloseIt() {
    tenHangFor(1000);
    Permit borrow = admitted(guard, Role.CONNECT);
    assertThat(admitted(guard, Role.CONNECT)).isNull();
    assertThat(admitted(guard, Role.CONTINUATION)).isNotNull();
    borrow.end(SUCCESS);
    assertThat(admitted(guard, Role.CONNECT)).isNotNull();
    assertThat(admitted(guard, Role.CONNECT)).isNotNull();
    assertThat(guard.breakerState()).isEqualTo(OPEN);
  }
}
