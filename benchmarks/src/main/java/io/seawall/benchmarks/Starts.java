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
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Start-up time and resident memory of whole processes, with each agent in turn. */
final class Starts {
  private static final int ROUNDS = Integer.getInteger("rounds", 9);
  private static final Map<String, List<String>> AGENTS = new LinkedHashMap<>();

  static {
    AGENTS.put("no agent", List.of());
    AGENTS.put(
        "OpenTelemetry",
        List.of(
            "-javaagent:target/opentelemetry-javaagent.jar",
            "-Dotel.traces.exporter=none",
            "-Dotel.metrics.exporter=none",
            "-Dotel.logs.exporter=none"));
    AGENTS.put("Seawall", List.of(Benchmarks.AGENT + "plain.yaml"));
    AGENTS.put("Seawall with `report` and `metrics`", List.of(Benchmarks.AGENT + "measured.yaml"));
  }

  private Starts() {}

  static void measure(String url) throws Exception {
    Postgres postgres = Postgres.shared();
    String database = postgres.url(postgres.port(), postgres.createDatabase());
    Table.heading(
        "Program", "Agent", "Start", "Added", "Of what OpenTelemetry adds", "Memory added");
    measure("One HTTP call", () -> Jvm.of(OneCall.class).args(url), "ok");
    measure("Spring Boot", () -> Store.jvm(url, "key", database), "Started StoreApplication");
  }

  private static void measure(String title, Supplier<Jvm> program, String ready) throws Exception {
    Map<String, List<Double>> millis = new HashMap<>();
    Map<String, List<Double>> megabytes = new HashMap<>();
    for (int round = 0; round < ROUNDS; round++) {
      for (Map.Entry<String, List<String>> agent : AGENTS.entrySet()) {
        // What OpenTelemetry adds stands far above the noise.
        if (agent.getKey().equals("OpenTelemetry") && round >= ROUNDS / 3) {
          continue;
        }
        long start = System.nanoTime();
        try (RunningJvm jvm =
            Benchmarks.atFullSpeed(program.get())
                .options(agent.getValue().toArray(String[]::new))
                .start()) {
          while (!jvm.readLine().contains(ready)) {}
          millis
              .computeIfAbsent(agent.getKey(), key -> new ArrayList<>())
              .add((System.nanoTime() - start) / 1e6);
          megabytes
              .computeIfAbsent(agent.getKey(), key -> new ArrayList<>())
              .add(residentMegabytes(jvm));
        }
      }
    }
    for (String agent : AGENTS.keySet()) {
      double added = added(millis, agent);
      Table.row(
          title,
          agent,
          "%,.0f ms".formatted(Table.median(millis.get(agent))),
          "%,.0f ms".formatted(added),
          "%.1f%%".formatted(100 * added / added(millis, "OpenTelemetry")),
          "%.0f MB".formatted(added(megabytes, agent)));
    }
  }

  /** The median of the differences within each round. */
  private static double added(Map<String, List<Double>> values, String agent) {
    return Table.median(
        IntStream.range(0, values.get(agent).size())
            .mapToObj(round -> values.get(agent).get(round) - values.get("no agent").get(round))
            .toList());
  }

  private static double residentMegabytes(RunningJvm jvm) throws IOException {
    String status = Files.readString(Path.of("/proc", "" + jvm.pid(), "status"));
    return Long.parseLong(status.replaceFirst("(?s).*VmRSS:\\s*(\\d+).*", "$1")) * 1024 / 1e6;
  }
}
