package io.seawall.guard;

import static io.seawall.guard.FakeWorld.admitted;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class RateLimitTest {
  private final FakeWorld world = new FakeWorld(1);

  @Test
  void admitsExactlyWhenAPlainBucketHasAToken() {
    for (int seed = 0; seed < 50; seed++) {
      Random random = new Random(seed);
      Guard guard = world.guard("rate-limit: {rate: 50/s, burst: 7}");
      int twentieths = 7 * 20;
      for (int step = 0; step < 500; step++) {
        int millis = random.nextInt(30) == 0 ? random.nextInt(300) : random.nextInt(20);
        world.advance(millis);
        twentieths = Math.min(7 * 20, twentieths + millis);
        assertThat(admitted(guard) != null).as("seed %d", seed).isEqualTo(twentieths >= 20);
        twentieths -= twentieths >= 20 ? 20 : 0;
      }
    }
  }

  @Test
  void callsWaitInTurnHoldingNoPermitAndOneThatWouldWaitTooLongIsRefusedAtOnce() {
    Guard guard = world.guard("rate-limit: {rate: 10/s, burst: 1, max-wait: 250ms}, bulkhead: 9");
    admitted(guard).end(Outcome.SUCCESS);
    CompletableFuture<Problem> second = guard.begin(Role.CALL, null).acquire();
    CompletableFuture<Problem> third = guard.begin(Role.CALL, null).acquire();
    assertThat(guard.begin(Role.CALL, null).acquire().getNow(null).message())
        .isEqualTo("seawall: rate limit: policy 'p' for host:80: calls come faster than 10/s");
    assertThat(guard.permitsInUse()).isZero();
    world.advance(100);
    assertThat(second).isCompletedWithValue(null);
    assertThat(third).isNotDone();
    world.advance(100);
    assertThat(third).isCompletedWithValue(null);
    assertThat(guard.permitsInUse()).isEqualTo(2);
  }

  @Test
  void onlyCallsThatStartWorkTakeTokens() {
    Guard guard = world.guard("rate-limit: 1/h");
    assertThat(admitted(guard, Role.CONNECT)).isNotNull();
    assertThat(admitted(guard)).isNotNull();
    assertThat(admitted(guard, Role.CONTINUATION)).isNotNull();
    assertThat(admitted(guard, Role.UPKEEP)).isNotNull();
    assertThat(admitted(guard)).isNull();
  }
}
