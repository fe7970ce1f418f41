package io.seawall.monitor;

import static java.lang.Integer.parseInt;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.guard.BreakerState;
import io.seawall.guard.FakeWorld;
import io.seawall.guard.Guard;
import io.seawall.guard.TimeoutKind;
import io.seawall.policy.Policy;
import io.seawall.policy.destination.Destination;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class GuardLogTest {
  private final FakeWorld world = new FakeWorld(1);
  private final List<String> lines = new ArrayList<>();
  private final GuardLog log = new GuardLog(world::now, line -> lines.add(line.text));
  private final Policy policy = FakeWorld.policy("breaker: on");

  @Test
  void capsProblemsApartFromBreakerChangesAndCountsWhatItSkipped() {
    Guard guard = world.guard("timeout: 1s");

    for (int i = 0; i < 1000; i++) {
      log.problem(guard, guard.timedOut(TimeoutKind.ATTEMPT, null, null), null);
    }
    log.breakerChanged(guard, BreakerState.HALF_OPEN, "why");
    world.advance(10_000);
    log.problem(guard, guard.timedOut(TimeoutKind.ATTEMPT, null, null), null);

    assertThat(lines)
        .hasSize(12)
        .endsWith(
            "breaker half-open: policy 'p' for host:80: why",
            "timeout: policy 'p' for host:80: the attempt limit of 1s ran out"
                + " (990 more were not logged)");
  }

  @Test
  void thousandsOfBreakersThatOpenAreCounted() {
    for (int i = 0; i < 15_000; i++) {
      log.breakerChanged(guardOf("host" + i), BreakerState.OPEN, "why");
      world.advance(1);
    }
    for (int second = 0; second < 600; second++) {
      world.advance(1_000);
    }

    assertThat(lines).hasSizeLessThan(100);
    assertThat(
            lines.stream()
                .mapToInt(line -> line.endsWith("logged") ? parseInt(line.split(" ", 2)[0]) : 1)
                .sum())
        .isEqualTo(15_000);
    assertThat(world.watchdog.scan()).as("anything left to watch").isFalse();
  }

  @Test
  void aBreakerThatFlapsLeavesLinesForOthersAndItsLastStateIsLogged() {
    for (int i = 0; i < 50; i++) {
      log.breakerChanged(guardOf("flaps"), BreakerState.CLOSED, "probe");
      log.breakerChanged(guardOf("flaps"), BreakerState.OPEN, "failures");
    }
    world.advance(3_000);
    log.breakerChanged(guardOf("flaps"), BreakerState.CLOSED, "probe");
    log.breakerChanged(guardOf("other"), BreakerState.OPEN, "why");
    world.advance(7_000);

    assertThat(lines)
        .hasSize(BreakerLog.LINES_OF_ONE_PER_PERIOD + 2)
        .endsWith(
            "breaker open: policy 'p' for other:80: why",
            "breaker closed: policy 'p' for flaps:80: probe (7s ago; 96 more were not logged)");
  }

  @Test
  void aBreakerThatWasLoggedAsOpenIsLoggedAsClosedAlsoInAFlood() {
    for (int i = 0; i < 1_000; i++) {
      log.breakerChanged(guardOf("host" + i), BreakerState.OPEN, "why");
    }
    log.breakerChanged(guardOf("host0"), BreakerState.CLOSED, "probe");
    world.advance(10_000);
    world.advance(10_000);

    assertThat(lines).endsWith("breaker closed: policy 'p' for host0:80: probe (20s ago)");
  }

  private Guard guardOf(String host) {
    return world.guard(policy, Destination.http(host, 80));
  }
}
