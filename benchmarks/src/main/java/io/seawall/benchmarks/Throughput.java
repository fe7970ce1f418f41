package io.seawall.benchmarks;

import com.example.load.Hammer;
import io.seawall.it.support.DatabaseServer;
import io.seawall.it.support.Jvm;
import io.seawall.it.support.Postgres;
import io.seawall.it.support.RunningJvm;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Calls per second from one thread over loopback. Warm JVMs take turns, so that drift hits all
 * alike.
 */
final class Throughput {
  private static final int WARM_UP_TURNS = 24;
  private static final int TURNS = 41;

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
            "Apache HttpClient 5")) {
      measure(client, url);
    }
    Postgres postgres = Postgres.shared();
    measure(
        "PostgreSQL through HikariCP",
        "%s&user=%s&password=%s"
            .formatted(
                postgres.url(postgres.port(), postgres.createDatabase()),
                DatabaseServer.USER,
                DatabaseServer.PASSWORD));
  }

  private static void measure(String client, String url) throws Exception {
    List<Double> rates = new ArrayList<>();
    List<Double> plainShares = new ArrayList<>();
    List<Double> measuredShares = new ArrayList<>();
    try (RunningJvm alone = hammer(client, url).start();
        RunningJvm plain = hammer(client, url).options(Benchmarks.AGENT + "plain.yaml").start();
        RunningJvm measured =
            hammer(client, url).options(Benchmarks.AGENT + "measured.yaml").start()) {
      for (int turn = -WARM_UP_TURNS; turn < TURNS; turn++) {
        double withPolicy = rateOf(plain);
        double rate = rateOf(alone);
        double withOutputs = rateOf(measured);
        if (turn >= 0) {
          rates.add(rate);
          plainShares.add(100 * withPolicy / rate);
          measuredShares.add(100 * withOutputs / rate);
        }
      }
    }
    Table.row(
        client,
        "%,.0f".formatted(Table.median(rates)),
        "%.0f%%".formatted(Table.median(plainShares)),
        "%.0f%%".formatted(Table.median(measuredShares)));
  }

  private static Jvm hammer(String client, String url) throws IOException {
    return Benchmarks.atFullSpeed(Jvm.of(Hammer.class))
        .withJarsIn(Path.of("target/dependency"))
        .args(client, url);
  }

  private static double rateOf(RunningJvm hammer) throws Exception {
    hammer.send("go");
    return Double.parseDouble(hammer.readLine());
  }
}
