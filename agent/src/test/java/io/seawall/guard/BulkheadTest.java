package io.seawall.guard;

import static io.seawall.guard.FakeWorld.admitted;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class BulkheadTest {
  private static final String ONE_WITH_A_QUEUE = "bulkhead: {max-concurrent: 1, max-wait: 100ms}";

  private final FakeWorld world = new FakeWorld(1);

  @Test
  void servesWaitersInOrderAndRefusesThemAfterMaxWait() {
    Guard guard = world.guard(ONE_WITH_A_QUEUE);
    Attempt running = admitted(guard);
    CompletableFuture<Problem> first = guard.begin(Role.CALL).admit();
    CompletableFuture<Problem> second = guard.begin(Role.CALL).admit();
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
    CompletableFuture<Problem> waiting = guard.begin(Role.CALL).admit();
    world.advance(50);
    assertThat(waiting.join().isTimeout()).isTrue();
  }

  @Test
  void anInterruptedWaiterLeavesTheQueue() {
    Guard guard = world.guard(ONE_WITH_A_QUEUE);
    Attempt running = admitted(guard);
    Thread.currentThread().interrupt();
    assertThatThrownBy(guard.begin(Role.CALL)::awaitAdmission)
        .isInstanceOf(InterruptedException.class);
    running.end(Outcome.SUCCESS);
    assertThat(guard.isBusy()).isFalse();
  }

  @Test
  void aBodyReadCountsWhileItBlocksAndIsNeverRefused() {
    Guard guard = world.guard("bulkhead: 1");
    Attempt reading = admitted(guard);
    reading.stopWaiting();
    Attempt other = admitted(guard);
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
