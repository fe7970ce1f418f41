package io.seawall.guard;

import static io.seawall.guard.FakeWorld.MS;
import static io.seawall.guard.FakeWorld.admitted;
import static io.seawall.policy.settings.TimeoutSettings.NONE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.seawall.policy.Policy;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jetbrains.lincheck.Lincheck;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Lincheck explores the interleavings of each race between a caller and the watchdog. */
@Tag("slow")
class RaceTest {
  private static final int INTERLEAVINGS = 150;
  private static final Policy QUEUEING =
      FakeWorld.policy("bulkhead: {max-concurrent: 1, max-wait: 10ms}");
  private static final Policy PROBING =
      FakeWorld.policy(
          "bulkhead: 1, breaker: {consecutive-failures: 1, probes: 1, open: 10ms},"
              + " retry: {jitter: none, budget: {burst: 1}}");

  private static void explore(Consumer<FakeWorld> scenario) {
    Lincheck.runConcurrentTest(INTERLEAVINGS, () -> scenario.accept(new FakeWorld(1)));
  }

  private static void atOnce(Runnable... parties) {
    Thread[] threads = new Thread[parties.length];
    for (int i = 0; i < parties.length; i++) {
      threads[i] = new Thread(parties[i]);
      threads[i].start();
    }
    for (Thread thread : threads) {
      try {
        thread.join();
      } catch (InterruptedException e) {
        throw new AssertionError(e);
      }
    }
  }

  @Test
  void eitherTheCallerDisarmsOrTheAlarmRings() {
    explore(
        world -> {
          CountingAlarm alarm = new CountingAlarm(world.watchdog);
          alarm.armAt(world.now());
          AtomicBoolean inTime = new AtomicBoolean();
          atOnce(() -> inTime.set(alarm.disarm()), world.watchdog::scan);
          assertEquals(inTime.get() ? 0 : 1, alarm.rings.get());
        });
  }

  @Test
  void oneCallsDeadlineNeverRingsForTheNext() {
    explore(
        world -> {
          CountingAlarm alarm = new CountingAlarm(world.watchdog);
          alarm.armAt(world.now());
          AtomicBoolean rearmed = new AtomicBoolean();
          atOnce(
              () -> rearmed.set(alarm.disarm() && alarm.armAt(world.now() + 100 * MS)),
              world.watchdog::scan);
          assertEquals(rearmed.get() ? 0 : 1, alarm.rings.get());
        });
  }

  @Test
  void anAlarmArmedAsTheWatchdogForgetsItStillRings() {
    explore(
        world -> {
          CountingAlarm alarm = new CountingAlarm(world.watchdog);
          alarm.armAt(world.now() + MS);
          alarm.disarm();
          atOnce(() -> alarm.armAt(world.now() + MS), world.watchdog::scan);
          world.advance(1);
          assertEquals(1, alarm.rings.get());
        });
  }

  @Test
  void aPermitIsReleasedOnceWhenATimeoutMeetsABodyRead() {
    explore(
        world -> {
          Guard guard = world.guard(QUEUEING);
          Permit permit = admitted(guard);
          atOnce(
              () -> {
                permit.stopWaiting();
                permit.resumeWaiting();
                permit.end(Outcome.SUCCESS);
              },
              () -> permit.end(Outcome.FAILURE));
          assertEquals(0, guard.bulkheadFor(Role.CALL).inUse());
        });
  }

  @Test
  void aWaiterThatExpiresAsAPermitComesEitherHasItOrLeavesIt() {
    explore(
        world -> {
          Guard guard = world.guard(QUEUEING);
          Permit running = admitted(guard);
          CompletableFuture<Problem> verdict = guard.begin(Role.CALL, null).acquire();
          world.skip(10);
          atOnce(() -> running.end(Outcome.SUCCESS), world.watchdog::scan);
          assertTrue(verdict.isDone());
          assertEquals(verdict.join() == null ? 1 : 0, guard.bulkheadFor(Role.CALL).inUse());
        });
  }

  @Test
  void aWaiterThatIsCancelledAsAPermitComesKeepsNothing() {
    explore(
        world -> {
          Guard guard = world.guard(QUEUEING);
          Permit running = admitted(guard);
          Permit waiting = guard.begin(Role.CALL, null);
          CompletableFuture<Problem> verdict = waiting.acquire();
          atOnce(() -> running.end(Outcome.SUCCESS), () -> waiting.end(Outcome.IGNORED));
          assertTrue(verdict.isDone());
          assertEquals(0, guard.bulkheadFor(Role.CALL).inUse());
        });
  }

  @Test
  void aWaiterThatArrivesAsThePermitIsFreedIsServed() {
    explore(
        world -> {
          Guard guard = world.guard(QUEUEING);
          Permit running = admitted(guard);
          Permit arriving = guard.begin(Role.CALL, null);
          AtomicBoolean served = new AtomicBoolean();
          atOnce(
              () -> running.end(Outcome.SUCCESS),
              () -> {
                var unused = arriving.acquire().thenAccept(refusal -> served.set(refusal == null));
              });
          assertTrue(served.get());
        });
  }

  @Test
  void aRetryCancelledAsItsPauseEndsReturnsItsTokenSlotAndPermit() {
    explore(
        world -> {
          Guard guard = world.guard(PROBING);
          Permit first = admitted(guard);
          Permit retry = first.retry(0, NONE);
          first.end(Outcome.FAILURE);
          CompletableFuture<Problem> verdict = retry.acquire();
          world.skip(100);
          atOnce(() -> retry.end(Outcome.IGNORED), world.watchdog::scan);
          assertTrue(verdict.isDone());
          assertTrue(guard.retries.budget.tryTake());
          assertFalse(guard.retries.budget.tryTake());
          assertNotNull(admitted(guard));
        });
  }
}
