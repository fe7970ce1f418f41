package io.seawall.benchmarks;

import com.example.load.Hammer;
import io.seawall.it.support.DatabaseServer;
import io.seawall.it.support.Jvm;
import io.seawall.it.support.Postgres;
import io.seawall.it.support.RunningJvm;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Calls per second over loopback, from one thread or from -Dthreads. Warm JVMs take short turns in
 * random order, so that drift hits all alike.
 */
final class Throughput {
  /** No two JVMs compile alike, so each round has new ones. */
  private static final int ROUNDS = 3;

  private static final int WARM_UP_CALLS = 150_000;
  private static final int TURNS = 100;
  private static final int TURN_MILLIS = 30;

  private static final String DATABASE = "PostgreSQL through HikariCP";

  private Throughput() {}

  static void measure(String url) throws Exception {
    Table.heading(
        "Client", "Calls per second, no agent", "With Seawall", "With `report` and `metrics`");
    for (String client :
        List.of(
            "JDK HttpClient",
            "OkHttp",
            "HttpURLConnection",
            "URL.openStream",
            "Apache HttpClient 4",
            "Apache HttpClient 5",
            "Apache HttpAsyncClient 4",
            "Apache HttpClient 5 async",
            "Reactor Netty",
            "gRPC",
            "gRPC with a deadline of its own")) {
      if (isChosen(client)) {
        measure(client, url);
      }
    }
    if (!isChosen(DATABASE)) {
      return;
    }
    Postgres postgres = Postgres.shared();
    measure(
        DATABASE,
        "%s&user=%s&password=%s"
            .formatted(
                postgres.url(postgres.port(), postgres.createDatabase()),
                DatabaseServer.USER,
                DatabaseServer.PASSWORD));
  }

  /** -Dinclude=REGEX chooses the rows in whose names it is found. */
  private static boolean isChosen(String client) {
    return Pattern.compile(System.getProperty("include", "")).matcher(client).find();
  }

  private static void measure(String client, String url) throws Exception {
    List<Double> rates = new ArrayList<>();
    List<Double> plainShares = new ArrayList<>();
    List<Double> measuredShares = new ArrayList<>();
    for (int round = 0; round < ROUNDS; round++) {
      try (RunningJvm alone = hammer(client, url).start();
          RunningJvm plain = hammer(client, url).options(Benchmarks.AGENT + "plain.yaml").start();
          RunningJvm measured =
              hammer(client, url).options(Benchmarks.AGENT + "measured.yaml").start()) {
        List<RunningJvm> hammers = List.of(alone, plain, measured);
        warmUp(hammers);
        Map<RunningJvm, Double> rate = meanRates(hammers, TURNS, TURN_MILLIS);
        rates.add(rate.get(alone));
        plainShares.add(100 * rate.get(plain) / rate.get(alone));
        measuredShares.add(100 * rate.get(measured) / rate.get(alone));
      }
    }
    Table.row(
        client,
        "%,.0f".formatted(Table.median(rates)),
        describe(plainShares),
        describe(measuredShares));
  }

  /** By calls, which is what the compiler counts: a slow client needs longer. */
  private static void warmUp(List<RunningJvm> hammers) throws Exception {
    double calls = 0;
    while (calls < WARM_UP_CALLS) {
      calls += Collections.min(meanRates(hammers, 1, 1000).values());
    }
  }

  /** Means, since a median of short turns would leave out the collector's pauses. */
  private static Map<RunningJvm, Double> meanRates(List<RunningJvm> hammers, int turns, int millis)
      throws Exception {
    Map<RunningJvm, Double> means = new HashMap<>();
    List<RunningJvm> order = new ArrayList<>(hammers);
    for (int turn = 0; turn < turns; turn++) {
      Collections.shuffle(order);
      for (RunningJvm hammer : order) {
        hammer.send(Integer.toString(millis));
        means.merge(hammer, Double.parseDouble(hammer.readLine()) / turns, Double::sum);
      }
    }
    return means;
  }

  private static String describe(List<Double> shares) {
    return "%.0f%% (%.0f to %.0f)"
        .formatted(Table.median(shares), Collections.min(shares), Collections.max(shares));
  }

  private static Jvm hammer(String client, String url) throws IOException {
    return Benchmarks.atFullSpeed(Jvm.of(Hammer.class))
        .withJarsIn(Path.of("target/dependency"))
        .args(client, url, System.getProperty("threads", "1"));
  }
}
