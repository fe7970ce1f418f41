package io.seawall.fleet;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.IntSummaryStatistics;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Prints the figures of docs/fleet.md. */
@Tag("slow")
class ThousandReplicasTest {
  @RegisterExtension static final LocalRedis REDIS = new LocalRedis();

  private static final int REPLICAS = 1_000;

  @ParameterizedTest
  @ValueSource(ints = {100, 5_000})
  void holdTheRateWithALoadOnRedisThatCallsDoNotChange(int rate) {
    SimulatedFleet fleet = new SimulatedFleet(REDIS, rate);
    fleet.start(REPLICAS, "rate-limit: {scope: fleet, rate: " + rate + "/s}").run(4_000);
    long idle = commandsDuring(fleet, 1_000);

    fleet.eachCalls(3.0 * rate / REPLICAS);
    fleet.run(12_000);
    long busy = commandsDuring(fleet, 1_000);
    String scripts = REDIS.client.info("commandstats").replaceAll("(?s).*evalsha:(\\S+).*", "$1");
    IntSummaryStatistics windows = fleet.anyTenSecondsSince(5_000);

    fleet.eachCalls(0);
    fleet.replicas.get(0).perSecond = 3.0 * rate;
    fleet.run(2_000);
    int moved = fleet.admittedDuring(1_000);

    System.out.printf(
        "%d/s: %d to %d calls in any 10 s, %d in the third second after moving; %d commands a second, scripts: %s%n",
        rate, windows.getMin(), windows.getMax(), moved, busy, scripts);
    assertThat(windows.getMin()).isGreaterThanOrEqualTo(rate * 9);
    assertThat(windows.getMax()).isLessThanOrEqualTo(rate * 105 / 10);
    assertThat(moved).isGreaterThanOrEqualTo(rate * 9 / 10);
    assertThat(busy).isEqualTo(idle).isPositive();
  }

  /** Those within scripts too. */
  private static long commandsDuring(SimulatedFleet fleet, int millis) {
    REDIS.client.configResetStat();
    fleet.run(millis);
    return Long.parseLong(
        REDIS.client.info("stats").replaceAll("(?s).*total_commands_processed:(\\d+).*", "$1"));
  }
}
