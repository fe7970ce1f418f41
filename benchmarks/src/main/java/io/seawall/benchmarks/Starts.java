package io.seawall.benchmarks;

import com.example.load.OneCall;
import io.seawall.it.support.Jvm;
import io.seawall.it.support.Postgres;
import io.seawall.it.support.RunningJvm;
import io.seawall.it.support.Store;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Start-up time and resident memory of whole processes, with each agent in turn. */
final class Starts {
  private static final int ROUNDS = Integer.getInteger("rounds", 15);

  /** What OpenTelemetry adds stands far above the noise. */
  private static final int ROUNDS_OF_OPENTELEMETRY = 3;

  private static final String ALONE = "no agent";
  private static final String OPENTELEMETRY = "OpenTelemetry";
  private static final String PLAIN = "Seawall";
  private static final String MEASURED = "Seawall with `report` and `metrics`";
  private static final Map<String, List<String>> OPTIONS =
      Map.of(
          ALONE,
          List.of(),
          OPENTELEMETRY,
          List.of(
              "-javaagent:target/opentelemetry-javaagent.jar",
              "-Dotel.traces.exporter=none",
              "-Dotel.metrics.exporter=none",
              "-Dotel.logs.exporter=none"),
          PLAIN,
          List.of(Benchmarks.AGENT + "plain.yaml"),
          MEASURED,
          List.of(Benchmarks.AGENT + "measured.yaml"));

  private Starts() {}

  static void measure(String url) throws Exception {
    Postgres postgres = Postgres.shared();
    String database = postgres.url(postgres.port(), postgres.createDatabase());
    Table.heading(
        "Program", "Agent", "Start", "Added", "Of what OpenTelemetry adds", "Memory added");
    measure(
        "One HTTP call",
        () -> Jvm.of(OneCall.class).args(url),
        "ok",
        List.of(ALONE, OPENTELEMETRY, PLAIN, MEASURED));
    measure(
        "Spring Boot",
        () -> Store.jvm(url, "key", database),
        "Started StoreApplication",
        List.of(ALONE, OPENTELEMETRY, PLAIN));
  }

  private static void measure(
      String title, Supplier<Jvm> program, String ready, List<String> agents) throws Exception {
    Map<String, List<Double>> millis = new HashMap<>();
    Map<String, List<Double>> megabytes = new HashMap<>();
    for (int round = 0; round < ROUNDS; round++) {
      for (String agent : agents) {
        if (agent.equals(OPENTELEMETRY) && round >= ROUNDS_OF_OPENTELEMETRY) {
          continue;
        }
        long start = System.nanoTime();
        try (RunningJvm jvm =
            Benchmarks.atFullSpeed(program.get())
                .options(OPTIONS.get(agent).toArray(String[]::new))
                .start()) {
          while (!jvm.readLine().contains(ready)) {}
          millis
              .computeIfAbsent(agent, key -> new ArrayList<>())
              .add((System.nanoTime() - start) / 1e6);
          megabytes.computeIfAbsent(agent, key -> new ArrayList<>()).add(residentMegabytes(jvm));
        }
      }
    }
    for (String agent : agents) {
      List<Double> added = added(millis, agent);
      Table.row(
          title,
          agent,
          "%,.0f ms".formatted(Table.median(millis.get(agent))),
          "%,.0f ms (%,.0f to %,.0f)"
              .formatted(
                  Table.median(added),
                  added.get(added.size() / 4),
                  added.get(added.size() - 1 - added.size() / 4)),
          "%.1f%%"
              .formatted(100 * Table.median(added) / Table.median(added(millis, OPENTELEMETRY))),
          "%.0f MB".formatted(Table.median(added(megabytes, agent))));
    }
  }

  /** The differences within each round, in ascending order. */
  private static List<Double> added(Map<String, List<Double>> values, String agent) {
    return IntStream.range(0, values.get(agent).size())
        .mapToObj(round -> values.get(agent).get(round) - values.get(ALONE).get(round))
        .sorted()
        .toList();
  }

  private static double residentMegabytes(RunningJvm jvm) throws IOException {
    String status = Files.readString(Path.of("/proc", "" + jvm.pid(), "status"));
    return Long.parseLong(status.replaceFirst("(?s).*VmRSS:\\s*(\\d+).*", "$1")) * 1024 / 1e6;
  }
}
