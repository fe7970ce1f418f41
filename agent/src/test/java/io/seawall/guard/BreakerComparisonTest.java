package io.seawall.guard;

import static io.seawall.guard.FakeWorld.MS;
import static io.seawall.guard.NeverWorseTest.INFERRED;
import static io.seawall.guard.NeverWorseTest.mean;
import static io.seawall.guard.Outage.START;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import io.github.resilience4j.circuitbreaker.CircuitBreakerConfig;
import io.seawall.guard.Simulation.Client;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiFunction;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * The outages beside Resilience4j's default breaker, for docs/overload.md. -Dfigures=write rewrites
 * its chart, and prints its table.
 */
@Tag("slow")
class BreakerComparisonTest {
  private static final int RATE = 100;
  private static final Path DOCS = Path.of("../docs");

  /** Long enough for Resilience4j's breaker to close again. */
  private static final long AFTERMATH = 70_000;

  private static final Map<String, BiFunction<Simulation, Outage, Client>> CLIENTS =
      new LinkedHashMap<>();

  static {
    CLIENTS.put("No breaker", (simulation, outage) -> seawall(simulation, outage, ""));
    CLIENTS.put("Resilience4j", BreakerComparisonTest::resilience4j);
    CLIENTS.put("Seawall", (simulation, outage) -> seawall(simulation, outage, INFERRED));
  }

  private static Client seawall(Simulation simulation, Outage outage, String more) {
    return simulation.under(simulation.world.guard("timeout: " + outage.timeout() + more));
  }

  /** It counts exceptions, and most clients throw one for a 5xx. */
  private static Client resilience4j(Simulation simulation, Outage outage) {
    InstantSource time = () -> Instant.EPOCH.plusNanos(simulation.now * MS);
    CircuitBreaker breaker =
        CircuitBreaker.of(
            "b", CircuitBreakerConfig.custom().clock(time.withZone(ZoneOffset.UTC)).build());
    Client timed = seawall(simulation, outage, "");
    return (server, good, done) -> {
      if (!breaker.tryAcquirePermission()) {
        done.accept(Simulation.REJECTED);
        return;
      }
      long start = simulation.now;
      timed.call(
          server,
          good,
          status -> {
            if (status >= 500 || status == Simulation.TIMED_OUT) {
              breaker.onError(simulation.now - start, MILLISECONDS, new IOException());
            } else {
              breaker.onSuccess(simulation.now - start, MILLISECONDS);
            }
            done.accept(status);
          });
    };
  }

  private static Simulation play(Outage outage, String client, long seed) {
    Simulation simulation = new Simulation(seed);
    outage.play(simulation, CLIENTS.get(client).apply(simulation, outage), RATE, AFTERMATH);
    return simulation;
  }

  @Test
  void theDocsShowWhatTheSimulationGives() throws IOException {
    StringBuilder table = new StringBuilder();
    Map<String, double[]> rows = new LinkedHashMap<>();
    for (Outage outage : Outage.OUTGOING) {
      double[] lost =
          CLIENTS.keySet().stream()
              .mapToDouble(client -> mean(RATE, seed -> play(outage, client, seed).goodCallsLost()))
              .toArray();
      rows.put(outage.name(), lost);
      table.append(
          String.format(
              Locale.ROOT, "| %s | %,.0f | %,.0f | %,.0f |\n", outage, lost[0], lost[1], lost[2]));
    }
    table.append("| *Calls sent in the 60 s with no answer* |");
    long end = START + Outage.BLACK_HOLE.millis();
    for (String client : CLIENTS.keySet()) {
      double sent = mean(RATE, seed -> play(Outage.BLACK_HOLE, client, seed).arrivals(START, end));
      table.append(String.format(Locale.ROOT, " %,.0f |", sent));
    }
    String chart = BarChart.of("Good calls lost, at 100 calls a second", CLIENTS.keySet(), rows);
    if ("write".equals(System.getProperty("figures"))) {
      Files.writeString(DOCS.resolve("breakers.svg"), chart);
      System.out.println(table);
    }
    assertThat(Files.readString(DOCS.resolve("overload.md"))).contains(table);
    assertThat(DOCS.resolve("breakers.svg")).hasContent(chart);
  }
}
