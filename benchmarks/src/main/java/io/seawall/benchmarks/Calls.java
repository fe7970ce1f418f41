package io.seawall.benchmarks;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;

/** Runs the JMH benchmarks, and sets each of Seawall's figures against its yardstick. */
final class Calls {
  private static final int FORKS = Integer.getInteger("forks", 3);

  private final Map<String, List<Double>> nanos = new HashMap<>();
  private final Map<String, List<Double>> bytes = new HashMap<>();

  static void measure() throws RunnerException {
    Calls calls = new Calls();
    Options options =
        new OptionsBuilder()
            .include(System.getProperty("include", "."))
            .exclude(LimitedCalls.class.getName())
            .mode(Mode.AverageTime)
            .timeUnit(NANOSECONDS)
            .forks(1)
            .warmupIterations(3)
            .warmupTime(TimeValue.milliseconds(600))
            .measurementIterations(1)
            .measurementTime(TimeValue.seconds(1))
            .jvmArgsPrepend("-Dcsp.sentinel.log.dir=target")
            .addProfiler(GCProfiler.class)
            .shouldFailOnError(true)
            .output("target/jmh.txt")
            .build();
    // They take turns, so that a change in the machine's speed hits all alike.
    for (int fork = 0; fork < FORKS; fork++) {
      new Runner(options).run().forEach(calls::add);
    }
    calls.print();
  }

  private void add(RunResult result) {
    String policies = result.getParams().getParam("policies");
    String name = result.getPrimaryResult().getLabel() + (policies == null ? "" : policies);
    nanos.computeIfAbsent(name, key -> new ArrayList<>()).add(result.getPrimaryResult().getScore());
    bytes
        .computeIfAbsent(name, key -> new ArrayList<>())
        .add(result.getSecondaryResults().get("gc.alloc.rate.norm").getScore());
  }

  private void print() {
    Table.heading("Per call", "Time", "Allocated", "Ratio");
    row("Resilience4j 2.4: retry, breaker, bulkhead, no timeout", "resilience4j", "", "");
    row("The same on two threads", "resilience4jOnTwoThreads", "", "");
    row("Resilience4j with its `TimeLimiter`", "resilience4jTimed", "", "");
    row("Failsafe 3.3, no timeout", "failsafe", "", "");
    row("Failsafe with a timeout", "failsafeTimed", "", "");
    row("Sentinel 1.8", "sentinel", "", "");
    row("**Seawall's guard**: the same three and an armed timeout", "seawall");
    row(
        "The same on two threads",
        "seawallOnTwoThreads",
        "resilience4jOnTwoThreads",
        "Resilience4j");
    row("An empty method under a `call` policy", "named");
    row("A whole hooked `executeUpdate`: match, guard, release", "execute");
    row("The same with `report` and `metrics`", "executeMeasured");
    row("Rewritten, but matching no policy", "unmatched");
    row("The same with `report` and `metrics`", "unmatchedMeasured");
    row("`next()` under a policy", "nextRow");
    row("Matching among 1,000 policies by `host`", "host1000", "host10", "among 10");
    row("By `path`", "path1000", "path10", "among 10");
    row("By `class`, 100 frames deep", "caller1000", "caller10", "among 10");
    row("By `class` among 10", "caller10", "stackWalker10", "one `StackWalker` walk");
  }

  private void row(String title, String benchmark) {
    row(title, benchmark, "resilience4j", "Resilience4j");
  }

  private void row(String title, String benchmark, String yardstick, String yardstickTitle) {
    List<Double> forks = nanos.get(benchmark);
    if (forks != null) {
      double median = Table.median(forks);
      Table.row(
          title,
          "%,.0f ns (%,.0f to %,.0f)"
              .formatted(median, Collections.min(forks), Collections.max(forks)),
          "%,.0f B".formatted(Table.median(bytes.get(benchmark))),
          nanos.containsKey(yardstick)
              ? "%.2f × %s".formatted(median / Table.median(nanos.get(yardstick)), yardstickTitle)
              : "");
    }
  }
}
