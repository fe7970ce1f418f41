package io.seawall.guard;

import static io.seawall.guard.FakeWorld.MS;
import static io.seawall.guard.FakeWorld.admitted;
import static io.seawall.policy.settings.TimeoutSettings.NONE;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DeadlineTest {
  private final FakeWorld world = new FakeWorld(1);
  private final Guard guard =
      world.guard(
          "timeout: 2s, retry: {jitter: none}, breaker: {consecutive-failures: 1, open: 1m}");

  @Test
  void capsEachCallAndItsRetriesButLengthensNone() {
    Deadline deadline = new Deadline(world.now(), 3000 * MS, 3000 * MS);
    assertThat(admitted(guard, Role.CALL, deadline).allowanceNanos()).isEqualTo(2000 * MS);
    world.advance(2950);
    Permit late = admitted(guard, Role.CALL, deadline);
    assertThat(late.allowanceNanos()).isEqualTo(50 * MS);
    assertThat(late.timeoutKind()).isEqualTo(TimeoutKind.DEADLINE);
    assertThat(late.retry(0, NONE)).isNull();
  }

  @Test
  void onceItHasPassedOnlyRollbackAndCloseStart() {
    Deadline deadline = new Deadline(world.now(), 10 * MS, 10 * MS);
    world.advance(10);
    assertThat(guard.begin(Role.CALL, deadline).acquire().getNow(null).message())
        .startsWith("seawall: timeout")
        .endsWith("the deadline of the incoming request ran out");
    assertThat(admitted(guard, Role.CONTINUATION, deadline)).isNull();
    assertThat(admitted(guard, Role.UPKEEP, deadline).allowanceNanos()).isEqualTo(2000 * MS);
  }

  /** A call whose caller's header gave it this long. Returns whether it was sent. */
  private boolean hangs(long millis, long configuredNanos) {
    Permit permit =
        admitted(guard, Role.CALL, new Deadline(world.now(), millis * MS, configuredNanos));
    if (permit != null) {
      world.advance(millis);
      permit.end(Outcome.FAILURE);
    }
    return permit != null;
  }

  @ParameterizedTest
  @CsvSource({"1, CLOSED, true", "99, CLOSED, true", "499, OPEN, true", "500, OPEN, false"})
  void aShortHeaderCannotShutOutCallersWithMoreTime(
      long millis, BreakerState state, boolean othersPass) {
    hangs(millis, 1000 * MS);
    assertThat(guard.breakerState()).isEqualTo(state);
    Deadline whole = new Deadline(world.now(), 1000 * MS, 1000 * MS);
    assertThat(admitted(guard, Role.CALL, whole) != null).isEqualTo(othersPass);
  }

  @Test
  void deadlinesThatComeOnlyByHeaderDoNotExcuseADeadDependency() {
    hangs(300, NONE);
    Deadline same = new Deadline(world.now(), 300 * MS, NONE);
    assertThat(admitted(guard, Role.CALL, same)).as("a probe").isNotNull();
    assertThat(admitted(guard, Role.CALL, same)).isNull();
    FakeWorld.calls(guard, 1, Outcome.SUCCESS);
    assertThat(guard.breakerState()).isEqualTo(BreakerState.CLOSED);
  }
}
