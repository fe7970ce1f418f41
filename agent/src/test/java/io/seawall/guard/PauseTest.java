package io.seawall.guard;

import static io.seawall.guard.FakeWorld.MS;
import static io.seawall.guard.FakeWorld.admitted;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Time that passes with no tick of the watchdog is a pause of the whole JVM. */
class PauseTest {
  /** How much of a pause counts. */
  private static final long COUNTED_MILLIS = (Watchdog.TICK_NANOS + RunningTime.SLACK_NANOS) / MS;

  private final FakeWorld world = new FakeWorld(1);
  private final Watchdog watchdog = world.watchdog;
  private final CountingAlarm alarm = new CountingAlarm(watchdog);

  PauseTest() {
    watchdog.tick();
  }

  @Test
  void aThreadThatWakesBeforeTheWatchdogSeesNoJumpEither() {
    long before = watchdog.now();
    world.skip(3_600_000);
    assertThat(watchdog.now() - before).isEqualTo(COUNTED_MILLIS * MS);
    run(10);
    assertThat(watchdog.now() - before).isEqualTo((COUNTED_MILLIS + 10) * MS);
  }

  @Test
  void aTimeoutKeepsTheTimeThatItHadLeft() {
    alarm.armAt(watchdog.now() + 2_000 * MS);
    run(500);
    world.skip(3_000);
    watchdog.tick();
    run(1_490 - COUNTED_MILLIS);
    assertThat(alarm.rings).hasValue(0);
    run(10);
    assertThat(alarm.rings).hasValue(1);
  }

  @Test
  void oneThatHadAlmostNoneWaitsUntilThreadsHaveCaughtUp() {
    alarm.armAt(watchdog.now() + 20 * MS);
    world.skip(3_000);
    assertThat(watchdog.tick()).isEqualTo(Watchdog.CATCH_UP_NANOS);
    assertThat(alarm.rings).hasValue(0);
    run(10);
    assertThat(alarm.rings).hasValue(1);
  }

  @ParameterizedTest
  @ValueSource(longs = {50, 110, 150, 220, 500, 2_000, 20_000})
  void aJvmThatNeverRunsForLongStillHasItsTimeouts(long gapMillis) {
    alarm.armAt(watchdog.now() + 60_000 * MS);
    long waited = 0;
    for (; alarm.rings.get() == 0; waited += gapMillis) {
      assertThat(waited).isLessThan(5 * 60_000);
      world.skip(gapMillis);
      watchdog.tick();
    }
    assertThat(waited).isGreaterThanOrEqualTo(60_000);
  }

  @Test
  void theClockGoesOnIfOnlyTheWatchdogIsHeldUp() {
    long before = watchdog.now();
    for (int i = 0; i < 10_000; i++) {
      world.skip(1);
      watchdog.now();
    }
    assertThat((watchdog.now() - before) / MS).isBetween(9_900L, 10_000L);
  }

  @Test
  void callsThatFailOrAreSlowAfterAPauseOpenNoBreakerButLaterOnesDo() {
    Guard guard = world.guard("breaker: {consecutive-failures: 1, slow-call: 50ms, open: 5s}");
    Permit failing = admitted(guard);
    Permit slow = admitted(guard);
    world.skip(3_000);
    failing.end(Outcome.FAILURE);
    FakeWorld.answer(slow, 200);
    slow.end(Outcome.SUCCESS);
    assertThat(world.breakerChanges).isEmpty();

    run(10);
    admitted(guard).end(Outcome.FAILURE);
    assertThat(world.breakerChanges).containsExactly(BreakerState.OPEN);
  }

  @Test
  void aPauseDoesNotExcuseAnErrorThatTheServerSent() {
    Permit refused = admitted(world.guard("breaker: {consecutive-failures: 1, open: 5s}"));
    world.skip(3_000);
    FakeWorld.answer(refused, 503);
    assertThat(world.breakerChanges).containsExactly(BreakerState.OPEN);
  }

  @Test
  void aShortPauseDoesNotExcuseALongHang() {
    Guard guard = world.guard("breaker: {consecutive-failures: 1, open: 5s}");
    Permit hanging = admitted(guard);
    run(1_000);
    world.skip(500);
    hanging.end(Outcome.FAILURE);
    assertThat(world.breakerChanges).containsExactly(BreakerState.OPEN);
  }

  @Test
  void failuresAfterPausesSetNoAutomaticLimit() {
    Guard guard = world.guard("bulkhead: auto");
    for (int round = 0; round < 10; round++) {
      Permit[] calls = Stream.generate(() -> admitted(guard)).limit(50).toArray(Permit[]::new);
      world.skip(3_000);
      Stream.of(calls).forEach(call -> call.end(Outcome.FAILURE));
      run(2_000);
    }
    assertThat(guard.bulkheadFor(Role.CALL).limit()).isEqualTo(AutoLimit.NO_LIMIT);
  }

  private void run(long millis) {
    for (long passed = 0; passed < millis; passed += 10) {
      world.skip(10);
      watchdog.tick();
    }
  }
}
