package io.seawall.guard;

import static io.seawall.guard.FakeWorld.MS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

class WatchdogTest {
  private final FakeWorld world = new FakeWorld(1);
  private final CountingAlarm alarm = new CountingAlarm(world.watchdog);

  @Test
  void anAlarmRingsOnceAtItsDeadlineAndIsThenSpent() {
    alarm.armAt(world.now() + 100 * MS);
    world.advance(99);
    assertThat(alarm.rings).hasValue(0);
    world.advance(1);
    assertThat(alarm.disarm()).isFalse();
    assertThat(alarm.armAt(world.now())).isFalse();
    world.advance(100);
    assertThat(alarm.rings).hasValue(1);
  }

  @Test
  void aDelayCountsFromTheFirstLookAndRestartsWithEachArming() {
    for (int row = 0; row < 5; row++) {
      alarm.armAfter(100 * MS);
      world.advance(10);
      world.advance(99);
      assertThat(alarm.disarm()).isTrue();
    }
    alarm.armAfter(100 * MS);
    world.advance(10);
    world.advance(100);
    assertThat(alarm.rings).hasValue(1);
  }

  @Test
  void disarmedAlarmsAreForgottenLongBeforeTheyAreDue() {
    for (int i = 0; i < 1000; i++) {
      Alarm brief = new CountingAlarm(world.watchdog);
      brief.armAt(world.now() + 3_600_000 * MS);
      world.advance(1);
      brief.disarm();
    }
    world.advance(10);
    assertThat(world.watchdog.scan()).as("anything left to watch").isFalse();
  }

  @Test
  void anAlarmThatCouldNotBeHandedOutForLackOfMemoryIsKept() {
    AtomicBoolean full = new AtomicBoolean(true);
    Watchdog watchdog =
        new Watchdog(
            world::now,
            task -> {
              if (full.get()) {
                throw new OutOfMemoryError();
              }
              task.run();
            });
    CountingAlarm kept = new CountingAlarm(watchdog);
    kept.armAt(world.now());
    assertThatThrownBy(watchdog::scan).isInstanceOf(OutOfMemoryError.class);

    full.set(false);
    watchdog.scan();
    watchdog.scan();
    assertThat(kept.rings).hasValue(1);
  }

  @Test
  void anAlarmThatRunsOutOfMemoryRingsAgainAfterGrowingPauses() {
    long start = world.now();
    List<Long> rings = new ArrayList<>();
    new Alarm(world.watchdog) {
      @Override
      public void run() {
        rings.add((world.now() - start) / MS);
        if (rings.size() < 4) {
          throw new BootstrapMethodError(new OutOfMemoryError());
        }
      }
    }.armAt(start + 10 * MS);
    world.run(5_000);

    assertThat(rings).containsExactly(10L, 110L, 310L, 710L);
    assertThat(world.watchdog.scan()).as("anything left to watch").isFalse();
  }
}
