package io.seawall.guard;

import static io.seawall.guard.NeverWorseTest.mean;
import static io.seawall.guard.Simulation.REJECTED;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.guard.Simulation.Call;
import io.seawall.guard.Simulation.Client;
import io.seawall.guard.Simulation.Server;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** True overload is held. {@link NeverWorseTest} has the days on which nothing may be shed. */
class AutoLimitTest {
  private static Guard guard(Simulation simulation, boolean inbound) {
    return inbound
        ? simulation.inbound("max-concurrent: auto")
        : simulation.world.guard("timeout: 1s, bulkhead: auto");
  }

  private static Server unlimited(Simulation simulation, LongSupplier millis) {
    return reply -> simulation.after(millis.getAsLong(), () -> reply.accept(200));
  }

  /** A container, in whose queue a request waits unseen until one of its threads is free. */
  private static Client container(Simulation simulation, int threads, Client handler) {
    Queue<Runnable> queue = new ArrayDeque<>();
    int[] idle = {threads};
    return (server, good, done) -> {
      queue.add(
          () ->
              handler.call(
                  server,
                  good,
                  status -> {
                    done.accept(status);
                    simulation.after(1, () -> takeNext(queue, idle));
                  }));
      if (idle[0] > 0) {
        idle[0]--;
        queue.remove().run();
      }
    };
  }

  private static void takeNext(Queue<Runnable> queue, int[] idle) {
    if (queue.isEmpty()) {
      idle[0]++;
    } else {
      queue.remove().run();
    }
  }

  /** Times are in milliseconds, and {@code threads} is 0 for an outgoing limit. */
  @ParameterizedTest(name = "{0} workers at {1} ms, {2} threads, calm for {3} ms, due in {4} ms")
  @CsvSource({
    // Capacities of 1, 10, 100 and 1,000 a second.
    "1, 1000, 0, 100000, 20000",
    "1, 100, 0, 10000, 2000",
    "5, 50, 0, 5000, 1000",
    "20, 20, 0, 5000, 1000",
    "1, 1000, 100000, 100000, 20000",
    "1, 100, 100000, 10000, 2000",
    "5, 50, 100000, 5000, 1000",
    "20, 20, 100000, 5000, 1000",
    // A container's threads hide the queue, and a service may start under the load.
    "4, 20, 200, 5000, 1000",
    "4, 20, 50, 5000, 1000",
    "4, 20, 200, 0, 1000",
    "4, 4, 200, 2000, 1000",
    "4, 20, 200, 2000, 500",
    "10, 50, 0, 0, 1000",
    // The queue reaches the timeout before it can be cut.
    "20, 200, 0, 5000, 1000",
    "4, 100, 0, 5000, 1000",
  })
  void atThreeTimesItsCapacityAServiceKeepsItsPeakRate(
      int workers, int millis, int threads, int calm, long inTime) {
    double capacity = workers * 1000.0 / millis;
    long length = capacity >= 1000 ? 30_000 : 60 * inTime;
    double served =
        mean(
            (int) capacity,
            seed -> {
              Simulation simulation = new Simulation(seed);
              String outgoing = "timeout: " + inTime + "ms" + NeverWorseTest.INFERRED;
              Client client =
                  threads == 0
                      ? simulation.under(simulation.world.guard(outgoing))
                      : container(simulation, threads, simulation.under(guard(simulation, true)));
              Server server = new Workers(simulation, workers, () -> simulation.around(millis));
              simulation.load(client, server, capacity / 2, calm);
              simulation.runFor(calm);
              simulation.load(client, server, capacity * 3, length);
              simulation.runFor(length);
              simulation.load(client, server, capacity / 2, 10 * inTime);
              simulation.runFor(11 * inTime);
              long end = calm + length;
              assertThat(simulation.share(end + 3 * inTime, simulation.now, Call::succeeded))
                  .as("afterwards, seed %d", seed)
                  .isGreaterThan(0.97);
              return simulation.count(
                      calm, end, call -> call.succeeded() && call.end() - call.start() <= inTime)
                  / (capacity * length / 1000);
            });
    System.out.printf("%.0f/s, %d threads: %.1f%% of the peak%n", capacity, threads, 100 * served);
    assertThat(served).isGreaterThanOrEqualTo(0.9);
  }

  /** Four cores, each of which gives every millisecond to a request chosen at random. */
  private static Server cores(Simulation simulation, LongSupplier millis, long until) {
    List<BooleanSupplier> running = new ArrayList<>();
    for (long at = 1; at < until; at++) {
      simulation.after(
          at,
          () -> {
            for (int core = Math.min(4, running.size()); core > 0; core--) {
              int chosen = simulation.random.nextInt(running.size());
              if (running.get(chosen).getAsBoolean()) {
                running.remove(chosen);
              }
            }
          });
    }
    return reply -> {
      long[] left = {millis.getAsLong()};
      running.add(
          () -> {
            if (--left[0] <= 0) {
              simulation.after(1, () -> reply.accept(200));
            }
            return left[0] <= 0;
          });
    };
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void soDoesOneWhoseRequestsShareItsCores(boolean inbound) {
    double served =
        mean(
            200,
            seed -> {
              Simulation simulation = new Simulation(seed);
              Guard guard = guard(simulation, inbound);
              Server server = cores(simulation, () -> simulation.around(20), 66_000);
              simulation.load(guard, server, 100, 5000);
              simulation.runFor(5000);
              simulation.load(guard, server, 600, 60_000);
              simulation.runFor(61_000);
              return simulation.count(
                      5000, 65_000, call -> call.succeeded() && call.end() - call.start() <= 1000)
                  / (200.0 * 60);
            });
    System.out.printf("Shared cores: %.1f%% of the peak%n", 100 * served);
    assertThat(served).isGreaterThanOrEqualTo(0.9);
  }

  /** A steady number of requests gets in, as where the thread that accepts them is starved. */
  @ParameterizedTest
  @CsvSource({"0.5, false", "0.9, true"})
  void aSlowServerThatHidesItsQueueIsLimitedOnlyIfItsCoresAreBusy(double cpu, boolean limited) {
    Simulation simulation = new Simulation(1);
    Guard guard = guard(simulation, true);
    Server server = new Workers(simulation, 2, () -> simulation.around(20));
    simulation.load(guard, server, 30, 3000);
    simulation.runFor(4000);
    for (int i = 0; i < 30; i++) {
      simulation.after(
          60L * i, () -> callAgainAndAgain(simulation, simulation.under(guard), server));
    }
    for (int i = 0; i < 60; i++) {
      simulation.world.cpuNanos += (long) (cpu * 100 * FakeWorld.MS);
      simulation.runFor(100);
    }
    assertThat(guard.permitLimit() > 0).isEqualTo(limited);
  }

  private static void callAgainAndAgain(Simulation simulation, Client client, Server server) {
    Runnable again = () -> callAgainAndAgain(simulation, client, server);
    simulation.call(client, server, true, () -> simulation.after(30, again));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void itFallsUnderSteadyTimeoutsAndGoesAtTheFirstSuccess(boolean inbound) {
    Simulation simulation = new Simulation(1);
    Guard guard = guard(simulation, inbound);
    Server server =
        reply -> {
          boolean sick = simulation.now >= 10_000 && simulation.now < 40_000;
          simulation.after(
              sick ? 1500 : simulation.around(200), () -> reply.accept(sick ? 504 : 200));
        };
    simulation.load(guard, server, 200, 50_000);
    simulation.runFor(14_000);
    for (int second = 14; second < 40; second++) {
      assertThat(guard.permitLimit()).isEqualTo(AutoLimit.LOWEST);
      simulation.runFor(1000);
    }
    simulation.runFor(11_000);
    assertThat(simulation.share(42_000, 50_000, Call::succeeded)).isEqualTo(1);
    assertThat(guard.permitLimit()).isZero();
  }

  @Test
  void aServerThatAnswers503WhenItIsFullIsSparedTheExcess() {
    Simulation simulation = new Simulation(1);
    int[] busy = {0};
    Server server =
        reply -> {
          if (busy[0] == 20) {
            simulation.after(1, () -> reply.accept(503));
            return;
          }
          busy[0]++;
          simulation.after(
              simulation.around(100),
              () -> {
                busy[0]--;
                reply.accept(200);
              });
        };
    simulation.load(guard(simulation, false), server, 600, 30_000);
    simulation.runFor(31_000);
    assertThat(simulation.share(5000, 30_000, call -> call.status() == 503)).isLessThan(0.25);
    assertThat(simulation.count(5000, 30_000, Call::succeeded)).isGreaterThan(25 * 180);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aHealthyServiceIsNeverThrottled(boolean inbound) {
    for (long seed = 0; seed < 3; seed++) {
      Simulation simulation = new Simulation(seed);
      Guard guard = guard(simulation, inbound);
      // Mostly quick, sometimes a hundred times slower, under a load that grows a hundredfold.
      Server server =
          unlimited(
              simulation, () -> simulation.around(simulation.random.nextInt(20) == 0 ? 500 : 5));
      for (double perSecond = 50; perSecond < 7000; perSecond *= 2) {
        simulation.load(guard, server, perSecond, 3000);
        simulation.runFor(3000);
      }
      assertThat(simulation.count(0, simulation.now, call -> call.status() == REJECTED))
          .as("seed %d", seed)
          .isZero();
    }
  }

  @Test
  void aBurstThatQueuesWithinItsTimeoutIsNotCut() {
    Simulation simulation = new Simulation(1);
    Guard guard = simulation.world.guard("timeout: 10s, bulkhead: auto");
    Server server = new Workers(simulation, 5, () -> simulation.around(100));
    simulation.load(guard, server, 10, 30_000);
    simulation.runFor(10_000);
    simulation.load(guard, server, 150, 3000);
    simulation.runFor(21_000);
    assertThat(simulation.goodCallsLost()).isZero();
  }

  @Test
  void aCutThatCostsThroughputIsTakenBack() {
    double lost =
        mean(
            100,
            seed -> {
              Simulation simulation = new Simulation(seed);
              // Slower by degrees, up to 1 s. Only an experiment tells that from a queue.
              Server server =
                  unlimited(
                      simulation,
                      () -> simulation.around(Math.min(1000, 20 + simulation.now / 20)));
              simulation.load(guard(simulation, true), server, 100, 60_000);
              simulation.runFor(62_000);
              assertThat(simulation.share(30_000, 60_000, Call::succeeded)).isEqualTo(1);
              return simulation.goodCallsLost();
            });
    System.out.printf("Slower by degrees: %.0f of 6,000 shed%n", lost);
    assertThat(lost).isLessThan(120);
  }

  @Test
  void aLimitGoesWhenTheServiceGetsMoreWorkers() {
    Simulation simulation = new Simulation(1);
    Server few = new Workers(simulation, 10, () -> simulation.around(50));
    Server many = unlimited(simulation, () -> simulation.around(200));
    Guard guard = guard(simulation, true);
    simulation.load(
        guard, reply -> (simulation.now < 10_000 ? few : many).serve(reply), 600, 25_000);
    simulation.runFor(10_000);
    assertThat(guard.permitLimit()).isBetween(10, 80);
    simulation.runFor(16_000);
    assertThat(simulation.share(20_000, 25_000, Call::succeeded)).isEqualTo(1);
  }
}
