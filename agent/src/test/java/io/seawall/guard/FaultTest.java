package io.seawall.guard;

import static io.seawall.guard.FakeWorld.admitted;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FaultTest {
  private final FakeWorld world = new FakeWorld(1);

  @Test
  void hitsItsShareOfTriesAndSparesWorkUnderWay() {
    Guard guard = world.guard("fault: {probability: 25%, error: io}");
    assertThat(hits(guard, Role.CALL)).isBetween(2350L, 2650L);
    assertThat(hits(guard, Role.CONTINUATION)).isZero();
    assertThat(hits(guard, Role.UPKEEP)).isZero();
    assertThat(hits(world.guard("mode: observe, fault: {probability: 100%, error: io}"), Role.CALL))
        .isZero();
  }

  @Test
  void aDelayHoldsAPermitAndCountsAgainstTheTimeout() {
    Guard guard = world.guard("timeout: 1s, bulkhead: 1, fault: {probability: 100%, delay: 300ms}");
    long start = world.now();
    Permit permit = guard.begin(Role.CALL, null);
    CompletableFuture<Problem> verdict = permit.acquire();
    world.advance(299);
    assertThat(verdict).isNotDone();
    assertThat(admitted(guard)).isNull();
    world.advance(1);
    assertThat(verdict).isCompletedWithValue(null);
    assertThat(permit.injected()).isNull();
    assertThat(permit.start()).isEqualTo(start);
  }

  @Test
  void aDelayLongerThanTheTimeoutEndsAsThatTimeout() {
    Permit permit =
        world
            .guard("timeout: 1s, fault: {probability: 100%, delay: 1h, error: 503}")
            .begin(Role.CALL, null);
    CompletableFuture<Problem> verdict = permit.acquire();
    world.advance(1000);
    assertThat(verdict).isCompletedWithValue(null);
    assertThat(permit.injected().message()).endsWith("the attempt limit of 1s ran out");
  }

  private static long hits(Guard guard, Role role) {
    return Stream.generate(() -> admitted(guard, role))
        .limit(10_000)
        .filter(permit -> permit.injected() != null)
        .count();
  }
}
