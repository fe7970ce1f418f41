package io.seawall.guard;

import static io.seawall.guard.FakeWorld.admitted;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class BulkheadTest {
  private static final String ONE_WITH_A_QUEUE = "bulkhead: {max-concurrent: 1, max-wait: 100ms}";

  private final FakeWorld world = new FakeWorld(1);

  @Test
  void servesWaitersInOrderAndRefusesThemAfterMaxWait() {
    Guard guard = world.guard(ONE_WITH_A_QUEUE);
    Permit running = admitted(guard);
    CompletableFuture<Problem> first = guard.begin(Role.CALL, null).acquire();
    CompletableFuture<Problem> second = guard.begin(Role.CALL, null).acquire();
    world.advance(99);
    running.end(Outcome.SUCCESS);
    assertThat(first).isCompletedWithValue(null);
    assertThat(second).isNotDone();
    world.advance(1);
    assertThat(second.join().message()).startsWith("seawall: bulkhead").contains("1 ", "100ms");
  }

  @Test
  void theTotalAlsoEndsAWaitForAPermit() {
    Guard guard = world.guard(ONE_WITH_A_QUEUE + ", timeout: {total: 50ms}");
    assertThat(admitted(guard)).isNotNull();
    CompletableFuture<Problem> waiting = guard.begin(Role.CALL, null).acquire();
    world.advance(50);
    assertThat(waiting.join().isTimeout()).isTrue();
  }

  @Test
  void aBodyReadCountsWhileItBlocksAndIsNeverRefused() {
    Guard guard = world.guard("bulkhead: 1");
    Permit reading = admitted(guard);
    reading.stopWaiting();
    Permit other = admitted(guard);
    reading.resumeWaiting();
    other.end(Outcome.SUCCESS);
    assertThat(admitted(guard)).isNull();
    reading.stopWaiting();
    assertThat(admitted(guard)).isNotNull();
  }

  @Test
  void waitsForAConnectionHaveACountOfTheirOwn() {
    Guard guard = world.guard("bulkhead: 1");
    assertThat(admitted(guard, Role.CONNECT)).isNotNull();
    assertThat(admitted(guard, Role.CONNECT)).isNull();
    assertThat(admitted(guard, Role.CALL)).isNotNull();
    assertThat(admitted(guard, Role.CONTINUATION)).isNotNull();
  }
}
