package io.seawall.guard;

import static io.seawall.guard.Simulation.REJECTED;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.guard.Simulation.Call;
import io.seawall.guard.Simulation.Server;
import io.seawall.policy.destination.Destination;
import java.util.function.BooleanSupplier;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The default retry and breaker in simulated outages. Each prints what it measured. */
class OutageTest {
  private static final String DEFAULTS = "timeout: 1s, retry: on, breaker: on";

  private Simulation simulation;

  private void run(long seed, String sections, double perSecond, Server server) {
    simulation = new Simulation(seed);
    simulation.load(simulation.world.guard(sections), server, perSecond, 100_000);
    simulation.runFor(105_000);
  }

  private Server failingWhen(BooleanSupplier fails, long millis) {
    return reply -> {
      boolean failing = fails.getAsBoolean();
      simulation.after(failing ? millis : 20, () -> reply.accept(failing ? 503 : 200));
    };
  }

  private boolean between(long from, long to) {
    return simulation.now >= from && simulation.now < to;
  }

  private static double shown(String what, double value) {
    System.out.printf("%s: %.4f%n", what, value);
    return value;
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3})
  void aBlackHoleIsCutOffAndFoundAgain(long seed) {
    run(seed, DEFAULTS, 100, failingWhen(() -> between(10_000, 70_000), 1_000_000));
    assertThat(
            shown(
                "black hole, refused at once",
                simulation.share(10_000, 70_000, call -> call.status() == REJECTED)))
        .isGreaterThan(0.95);
    assertThat(simulation.share(77_000, 100_000, Call::succeeded)).isEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3})
  void slow503sAreSparedNearlyAllTheLoad(long seed) {
    run(seed, DEFAULTS, 100, failingWhen(() -> between(10_000, 70_000), 800));
    assertThat(shown("slow 503s, load", simulation.arrivals(10_000, 70_000) / 6000.0))
        .isLessThan(0.05);
    assertThat(simulation.share(77_000, 100_000, Call::succeeded)).isEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3})
  void oneSpikeCostsAtMostOneOpenPeriod(long seed) {
    run(seed, DEFAULTS, 100, failingWhen(() -> between(10_000, 10_200), 20));
    assertThat(
            shown(
                "200 ms spike, calls lost",
                10_000 * simulation.share(0, 100_000, call -> !call.succeeded())))
        .isLessThan(600);
    assertThat(simulation.share(16_000, 100_000, Call::succeeded)).isEqualTo(1);

    run(seed, DEFAULTS, 10, failingWhen(() -> between(10_000, 10_200), 20));
    assertThat(simulation.world.breakerChanges).as("a quiet service rides it out").isEmpty();
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3})
  void retriesHideOneFailureInFive(long seed) {
    run(seed, DEFAULTS, 200, failingWhen(() -> simulation.random.nextInt(5) == 0, 20));
    assertThat(shown("20% flaky, succeeded", simulation.share(0, 100_000, Call::succeeded)))
        .isGreaterThan(0.985);
    assertThat(simulation.world.breakerChanges).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3})
  void aSlowRecoveryIsNotSetBackByRetries(long seed) {
    // All calls fail at 10 s, and none at 70 s.
    run(
        seed,
        DEFAULTS,
        100,
        failingWhen(
            () ->
                simulation.now > 10_000
                    && simulation.random.nextInt(60_000) < 70_000 - simulation.now,
            20));
    assertThat(shown("slow recovery, load", simulation.arrivals(10_000, 70_000) / 6000.0))
        .isLessThan(1.2);
    shown("slow recovery, succeeded", simulation.share(10_000, 70_000, Call::succeeded));
    assertThat(simulation.share(76_000, 100_000, Call::succeeded)).isEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(longs = {1})
  void aThousandClientsThatOpenedTogetherDoNotProbeInStep(long seed) {
    simulation = new Simulation(seed);
    Server server = failingWhen(() -> between(1000, 20_000), 20);
    for (int client = 0; client < 1000; client++) {
      double offset = simulation.random.nextDouble();
      Environment machine =
          new Environment(
              simulation.world.watchdog,
              Runnable::run,
              simulation.random::nextDouble,
              () -> offset,
              () -> 0,
              simulation.world);
      Guard guard =
          new Guard(FakeWorld.policy(DEFAULTS), Destination.http("host", 80), machine, null, null);
      simulation.load(guard, server, 10, 30_000);
    }
    simulation.runFor(35_000);
    double usual = 1000 * 10 / 10.0;
    long busiest =
        LongStream.range(50, 300)
            .map(tenth -> simulation.arrivals(tenth * 100, tenth * 100 + 100))
            .max()
            .orElseThrow();
    assertThat(shown("1,000 clients, busiest 100 ms against the usual", busiest / usual))
        .isLessThan(1.2);
    assertThat(simulation.share(27_000, 30_000, Call::succeeded)).isEqualTo(1);
  }
}
