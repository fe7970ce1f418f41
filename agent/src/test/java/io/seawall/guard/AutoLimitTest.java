package io.seawall.guard;

import static io.seawall.guard.Simulation.REFUSED;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.guard.Simulation.Call;
import io.seawall.guard.Simulation.Server;
import io.seawall.policy.destination.Destination;
import io.seawall.policy.yaml.PolicyReader;
import java.util.function.LongSupplier;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AutoLimitTest {
  private Simulation simulation;

  private Guard guard(long seed, boolean inbound) throws Exception {
    simulation = new Simulation(seed);
    if (!inbound) {
      return simulation.world.guard("timeout: 1s, bulkhead: auto");
    }
    var policy = PolicyReader.parse("inbound: [{name: all, max-concurrent: auto}]").inbound.get(0);
    return new Guard(policy.limits, Destination.INBOUND, simulation.world.environment);
  }

  private Server unlimited(LongSupplier millis) {
    return reply -> simulation.after(millis.getAsLong(), () -> reply.accept(200));
  }

  private long around(long millis) {
    return Math.round(millis * (0.5 + simulation.random.nextDouble()));
  }

  @ParameterizedTest(name = "{0} workers at {1} ms, calm for {2} ms")
  @CsvSource({
    "10, 50, 10000",
    "10, 50, 0",
    "2, 100, 10000",
    "2, 100, 0",
    "200, 100, 10000",
    "4, 2, 0"
  })
  void atThreeTimesItsCapacityAServiceKeepsItsPeakRate(int workers, int millis, int calm)
      throws Exception {
    for (long seed = 0; seed < 3; seed++) {
      Guard guard = guard(seed, true);
      Server server = new Workers(simulation, workers, () -> around(millis));
      double capacity = workers * 1000.0 / millis;
      simulation.load(guard, server, capacity / 2, calm);
      simulation.runFor(calm);
      simulation.load(guard, server, capacity * 3, 90_000);
      simulation.runFor(90_000);
      simulation.load(guard, server, capacity / 2, 20_000);
      simulation.runFor(25_000);

      // One that starts under overload, with a limit far too high, needs its dips first.
      long from = calm == 0 ? 60_000 : calm;
      double inTime =
          simulation.share(
              from, calm + 90_000, call -> call.succeeded() && call.end() - call.start() <= 1000);
      assertThat(3 * inTime).as("seed %d", seed).isGreaterThan(0.9);
      assertThat(simulation.share(calm + 95_000, calm + 110_000, Call::succeeded))
          .as("seed %d", seed)
          .isGreaterThan(0.99);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void itFallsUnderSteadyTimeoutsAndRecovers(boolean inbound) throws Exception {
    Guard guard = guard(1, inbound);
    Server server =
        reply -> {
          boolean sick = simulation.now >= 10_000 && simulation.now < 70_000;
          simulation.after(sick ? 1500 : around(200), () -> reply.accept(sick ? 504 : 200));
        };
    simulation.load(guard, server, 200, 110_000);
    simulation.runFor(30_000);
    for (int second = 30; second < 70; second++) {
      assertThat(guard.permitLimit()).isLessThanOrEqualTo(2 * AutoLimit.LOWEST);
      simulation.runFor(1000);
    }
    simulation.runFor(45_000);
    assertThat(simulation.share(90_000, 110_000, Call::succeeded)).isEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aHealthyServiceIsNeverThrottled(boolean inbound) throws Exception {
    for (long seed = 0; seed < 5; seed++) {
      Guard guard = guard(seed, inbound);
      // Mostly quick, sometimes a hundred times slower, under a load that grows a hundredfold.
      Server server = unlimited(() -> around(simulation.random.nextInt(20) == 0 ? 500 : 5));
      for (double perSecond = 50; perSecond < 7000; perSecond *= 2) {
        simulation.load(guard, server, perSecond, 5000);
        simulation.runFor(5000);
      }
      assertThat(simulation.share(0, simulation.now, call -> call.status() == REFUSED))
          .as("seed %d", seed)
          .isZero();
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {3, 10})
  void aServiceThatBecomesSlowerForGoodIsSoonLeftAlone(int factor) throws Exception {
    Guard guard = guard(1, true);
    simulation.load(
        guard, unlimited(() -> around(simulation.now < 10_000 ? 30 : 30L * factor)), 500, 40_000);
    simulation.runFor(45_000);
    assertThat(simulation.share(20_000, 40_000, Call::succeeded)).isEqualTo(1);
  }
}
