package io.seawall.guard;

import static io.seawall.guard.Outage.START;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.function.Function;
import java.util.function.LongToDoubleFunction;
import java.util.stream.LongStream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What the agent infers may cost hardly a good call. -Dseeds=N runs N times as many seeds. */
class NeverWorseTest {
  static final String INFERRED = ", breaker: on, bulkhead: auto";

  private static final int[] RATES = {1, 10, 100, 1000};

  static List<Outage> outgoing() {
    return Outage.OUTGOING;
  }

  static List<Outage> incoming() {
    return Outage.INCOMING;
  }

  static List<Outage> total() {
    return Outage.OUTGOING.stream().filter(Outage::recovers).toList();
  }

  /** Busy runs vary less, and cost more. */
  static double mean(int perSecond, LongToDoubleFunction run) {
    int seeds = Integer.getInteger("seeds", 1) * (perSecond < 1000 ? 5 : 2);
    return LongStream.range(0, seeds).parallel().mapToDouble(run).average().orElseThrow();
  }

  private static double lost(Outage outage, int perSecond, Function<Simulation, Guard> guard) {
    return mean(
        perSecond,
        seed -> {
          Simulation simulation = new Simulation(seed);
          outage.play(simulation, simulation.under(guard.apply(simulation)), perSecond);
          return simulation.goodCallsLost();
        });
  }

  @ParameterizedTest
  @MethodSource("outgoing")
  void aBreakerAndAnAutomaticLimitLoseAtMostATenthMore(Outage outage) {
    String timeout = "timeout: " + outage.timeout();
    SoftAssertions softly = new SoftAssertions();
    for (int rate : RATES) {
      double without = lost(outage, rate, simulation -> simulation.world.guard(timeout));
      double with = lost(outage, rate, simulation -> simulation.world.guard(timeout + INFERRED));
      System.out.printf("%s, %d/s: %.1f lost without, %.1f with%n", outage, rate, without, with);
      softly.assertThat(with).as("%d/s", rate).isLessThanOrEqualTo(1.1 * without + 10);
    }
    softly.assertAll();
  }

  @ParameterizedTest
  @MethodSource("incoming")
  void aServiceThatIsNotOverloadedShedsNextToNothing(Outage outage) {
    for (int rate : RATES) {
      double lost = lost(outage, rate, simulation -> simulation.inbound("max-concurrent: auto"));
      System.out.printf("%s, %d/s: %.1f shed%n", outage, rate, lost);
      assertThat(lost).as("%d/s", rate).isLessThanOrEqualTo(10);
    }
  }

  @Test
  void aBlackHoleGetsAtMostOneCallInTwenty() {
    long end = START + Outage.BLACK_HOLE.millis();
    double sent =
        mean(
            100,
            seed -> {
              Simulation simulation = new Simulation(seed);
              Guard guard = simulation.world.guard("timeout: 1s, breaker: on");
              Outage.BLACK_HOLE.play(simulation, simulation.under(guard), 100);
              return (double) simulation.arrivals(START, end)
                  / simulation.count(START, end, call -> true);
            });
    System.out.printf("Sent into the black hole: %.1f%%%n", 100 * sent);
    assertThat(sent).isLessThanOrEqualTo(0.05);
  }

  @ParameterizedTest
  @MethodSource("total")
  void theBreakerClosesWithinTwoSecondsOfTheNextCallAfterARecovery(Outage outage) {
    for (int rate : RATES) {
      double millis = mean(rate, seed -> millisToClose(outage, rate, seed));
      System.out.printf("%s, %d/s: closed after %.0f ms%n", outage, rate, millis);
      assertThat(millis).as("%d/s", rate).isLessThanOrEqualTo(2000);
    }
  }

  private static long millisToClose(Outage outage, int rate, long seed) {
    Simulation simulation = new Simulation(seed);
    Guard guard = simulation.world.guard("timeout: 1s" + INFERRED);
    long recovery = START + outage.millis();
    long[] lastOpen = {0};
    for (long at = recovery; at < recovery + 8000; at += 10) {
      simulation.after(
          at,
          () -> {
            boolean closed = guard.breakerState() == BreakerState.CLOSED;
            lastOpen[0] = closed ? lastOpen[0] : simulation.now;
          });
    }
    outage.play(simulation, simulation.under(guard), rate);
    long nextCall =
        simulation.calls.stream()
            .mapToLong(Simulation.Call::start)
            .filter(start -> start >= recovery)
            .min()
            .orElse(simulation.now);
    return Math.max(0, lastOpen[0] - nextCall);
  }
}
