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
    Attempt attempt = guard.begin(Role.CALL);
    CompletableFuture<Problem> verdict = attempt.admit();
    world.advance(299);
    assertThat(verdict).isNotDone();
    assertThat(admitted(guard)).isNull();
    world.advance(1);
    assertThat(verdict).isCompletedWithValue(null);
    assertThat(attempt.injected()).isNull();
    assertThat(attempt.start()).isEqualTo(start);
  }

  @Test
  void aDelayLongerThanTheTimeoutEndsAsThatTimeout() {
    Attempt attempt =
        world
            .guard("timeout: 1s, fault: {probability: 100%, delay: 1h, error: 503}")
            .begin(Role.CALL);
    CompletableFuture<Problem> verdict = attempt.admit();
    world.advance(1000);
    assertThat(verdict).isCompletedWithValue(null);
    assertThat(attempt.injected().message()).endsWith("the attempt limit of 1s ran out");
  }

  private static long hits(Guard guard, Role role) {
    return Stream.generate(() -> admitted(guard, role))
        .limit(10_000)
        .filter(attempt -> attempt.injected() != null)
        .count();
  }
}
