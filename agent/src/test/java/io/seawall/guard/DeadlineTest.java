package io.seawall.guard;

import static io.seawall.guard.FakeWorld.MS;
import static io.seawall.guard.FakeWorld.admitted;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DeadlineTest {
  private final FakeWorld world = new FakeWorld(1);
  private final Guard guard =
      world.guard("timeout: 2s, retry: {jitter: none}, breaker: {consecutive-failures: 1}");

  @AfterEach
  void leaveTheRequest() {
    Deadline.set(null);
  }

  @Test
  void capsEachCallAndItsRetriesButLengthensNone() {
    Deadline.set(new Deadline(world.now(), 3000 * MS, 3000 * MS));
    assertThat(admitted(guard).allowanceNanos()).isEqualTo(2000 * MS);
    world.advance(2950);
    Attempt late = admitted(guard);
    assertThat(late.allowanceNanos()).isEqualTo(50 * MS);
    assertThat(late.limit()).isEqualTo(Limit.DEADLINE);
    assertThat(late.retry(0)).isNull();
  }

  @Test
  void onceItHasPassedOnlyRollbackAndCloseStart() {
    Deadline.set(new Deadline(world.now(), 10 * MS, 10 * MS));
    world.advance(10);
    assertThat(guard.begin(Role.CALL).admit().getNow(null).message())
        .startsWith("seawall: timeout")
        .endsWith("the deadline of the incoming request ran out");
    assertThat(admitted(guard, Role.CONTINUATION)).isNull();
    assertThat(admitted(guard, Role.UPKEEP).allowanceNanos()).isEqualTo(2000 * MS);
  }

  @ParameterizedTest
  @CsvSource({"1, CLOSED", "499, CLOSED", "500, OPEN"})
  void aCallersTinyHeaderCannotOpenABreaker(long millis, BreakerState state) {
    Deadline.set(new Deadline(world.now(), millis * MS, 1000 * MS));
    Attempt attempt = admitted(guard);
    world.advance(millis);
    attempt.end(Outcome.FAILURE);
    assertThat(guard.breakerState()).isEqualTo(state);
  }
}
