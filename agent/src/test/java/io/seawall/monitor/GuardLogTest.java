package io.seawall.monitor;

import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.guard.BreakerState;
import io.seawall.guard.FakeWorld;
import io.seawall.guard.Guard;
import io.seawall.guard.TimeoutKind;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class GuardLogTest {
  @Test
  void capsProblemsButNotBreakerChangesAndCountsWhatItSkipped() {
    FakeWorld world = new FakeWorld(1);
    Guard guard = world.guard("timeout: 1s");
    List<String> lines = new ArrayList<>();
    GuardLog log = new GuardLog(world::now, lines::add);

    for (int i = 0; i < 1000; i++) {
      log.problem(guard, guard.timedOut(TimeoutKind.ATTEMPT));
    }
    log.breakerChanged(guard, BreakerState.HALF_OPEN, "why");
    world.advance(10_000);
    log.problem(guard, guard.timedOut(TimeoutKind.ATTEMPT));

    assertThat(lines)
        .hasSize(12)
        .endsWith(
            "breaker half-open: policy 'p' for host:80: why",
            "timeout: policy 'p' for host:80: the attempt limit of 1s ran out"
                + " (990 more were not logged)");
  }
}
