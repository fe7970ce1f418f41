package io.seawall.benchmarks;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.seawall.it.support.Jvm;
import io.seawall.it.support.RedisServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;

/** What a call costs when its limits are the fleet's, while a real Redis leases them. */
final class Scopes {
  private static final int FORKS = Integer.getInteger("forks", 3);
  private static final Path REPORT = Path.of("target", "scopes-report.yaml").toAbsolutePath();
  private static final Path OUTPUT = Path.of("target", "jmh.txt");

  private static final String POLICIES =
      """
      policies:
        - name: stub
          match: {database: limited*}
          timeout: 1m
          rate-limit: {rate: 1000000/s, scope: %1$s}
          bulkhead: {max-concurrent: 100, scope: %1$s}
      """;

  private enum Variant {
    NO_FLEET("No `fleet`, and so no measuring", "jvm"),
    JVM("`fleet`, with `scope: jvm`", "jvm"),
    FLEET("`fleet`, with `scope: fleet`", "fleet");

    final String title;
    final String scope;

    Variant(String title, String scope) {
      this.title = title;
      this.scope = scope;
    }
  }

  private Scopes() {}

  static void measure() throws IOException, RunnerException {
    Table.heading(
        "Under a rate limit and a bulkhead", "Threads", "Median", "Forks", "Ratio to `scope: jvm`");
    for (int threads : List.of(1, Integer.getInteger("threads", 2))) {
      Map<Variant, List<Double>> nanos = new EnumMap<>(Variant.class);
      // They take turns, so that a change in the machine's speed hits all alike.
      for (int fork = 0; fork < FORKS; fork++) {
        for (Variant variant : Variant.values()) {
          nanos.computeIfAbsent(variant, v -> new ArrayList<>()).add(fork(variant, threads));
        }
      }
      nanos.forEach(
          (variant, forks) ->
              Table.row(
                  variant.title,
                  "" + threads,
                  "%,.0f ns".formatted(Table.median(forks)),
                  "%,.0f to %,.0f ns".formatted(Collections.min(forks), Collections.max(forks)),
                  "%.2f".formatted(Table.median(forks) / Table.median(nanos.get(Variant.JVM)))));
    }
  }

  private static double fork(Variant variant, int threads) throws IOException, RunnerException {
    // A Redis of its own, where no earlier fork still holds a share.
    try (RedisServer redis = new RedisServer()) {
      String fleet =
          "fleet: {redis: 'redis://127.0.0.1:%d', name: bench}\nreport: %s\n"
              .formatted(redis.port, REPORT);
      Files.deleteIfExists(REPORT);
      Path file =
          Files.writeString(
              Path.of("target", "scopes.yaml"),
              (variant == Variant.NO_FLEET ? "" : fleet) + POLICIES.formatted(variant.scope));
      Options options =
          new OptionsBuilder()
              .include(LimitedCalls.class.getName())
              .mode(Mode.AverageTime)
              .timeUnit(NANOSECONDS)
              .threads(threads)
              .forks(1)
              .warmupIterations(2)
              .warmupTime(TimeValue.seconds(1))
              .measurementIterations(2)
              .measurementTime(TimeValue.seconds(1))
              .jvmArgs("-javaagent:" + Jvm.AGENT_JAR + "=" + file)
              .shouldFailOnError(true)
              .output(OUTPUT.toString())
              .build();
      double nanos = new Runner(options).runSingle().getPrimaryResult().getScore();
      if (variant != Variant.NO_FLEET) {
        requireLeases(variant);
      }
      return nanos;
    }
  }

  /** A JVM that had fallen back to an even share would pass the benchmark too. */
  private static void requireLeases(Variant variant) throws IOException {
    String report = Files.readString(REPORT);
    long shared = report.lines().filter(line -> line.contains("rate-share:")).count();
    if (!report.contains("fleet-connected: true")
        || Files.readString(OUTPUT).contains("cannot reach Redis")
        || shared != (variant == Variant.FLEET ? LimitedCalls.DATABASES : 0)) {
      throw new IllegalStateException("The leasing did not run; see " + REPORT + " and " + OUTPUT);
    }
  }
}
