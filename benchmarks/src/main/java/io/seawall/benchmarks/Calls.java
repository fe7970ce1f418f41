package io.seawall.benchmarks;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.util.HashMap;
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
  private final Map<String, RunResult> results = new HashMap<>();

  static void measure() throws RunnerException {
    Calls calls = new Calls();
    Options options =
        new OptionsBuilder()
            .include(System.getProperty("include", "."))
            .exclude(LimitedCalls.class.getName())
            .mode(Mode.AverageTime)
            .timeUnit(NANOSECONDS)
            .forks(3)
            .warmupIterations(3)
            .warmupTime(TimeValue.seconds(1))
            .measurementIterations(3)
            .measurementTime(TimeValue.seconds(1))
            .jvmArgsPrepend("-Dcsp.sentinel.log.dir=target")
            .addProfiler(GCProfiler.class)
            .shouldFailOnError(true)
            .output("target/jmh.txt")
            .build();
    for (RunResult result : new Runner(options).run()) {
      String policies = result.getParams().getParam("policies");
      calls.results.put(
          result.getPrimaryResult().getLabel() + (policies == null ? "" : policies), result);
    }

    calls.print();
  }

  private void print() {
    Table.heading("Per call", "Time", "Allocated", "Ratio");
    row("Resilience4j 2.4: retry, breaker, bulkhead, no timeout", "resilience4j", "", "");
    row("The same on two threads", "resilience4jOnTwoThreads", "", "");
    row("Resilience4j with its `TimeLimiter`", "resilience4jTimed", "", "");
    row("Failsafe 3.3, no timeout", "failsafe", "", "");
    row("Failsafe with a timeout", "failsafeTimed", "", "");
    row("Sentinel 1.8", "sentinel", "", "");
    row(
        "**Seawall's guard**: the same three and an armed timeout",
        "seawall",
        "resilience4j",
        "Resilience4j");
    row(
        "The same on two threads",
        "seawallOnTwoThreads",
        "resilience4jOnTwoThreads",
        "Resilience4j");
    row("A stub driver's `executeUpdate`, no agent", "executeAlone", "", "");
    row(
        "With the whole hook: match, guard, release",
        "execute",
        "failsafeTimed",
        "Failsafe with a timeout");
    row(
        "The same with `report` and `metrics`",
        "executeMeasured",
        "failsafeTimed",
        "Failsafe with a timeout");
    row("Rewritten, but matching no policy", "unmatched", "resilience4j", "Resilience4j");
    row(
        "The same with `report` and `metrics`",
        "unmatchedMeasured",
        "resilience4j",
        "Resilience4j");
    row("The stub's `next()`, no agent", "nextAlone", "", "");
    row("`next()` under a policy", "nextRow", "resilience4j", "Resilience4j");
    row("Matching among 1,000 policies by `host`", "host1000", "host10", "among 10");
    row("By `path`", "path1000", "path10", "among 10");
    row("By `class`, 100 frames deep", "caller1000", "caller10", "among 10");
    row("By `class` among 10", "caller10", "stackWalker10", "one `StackWalker` walk");
  }

  private void row(String title, String benchmark, String yardstick, String yardstickTitle) {
    RunResult result = results.get(benchmark);
    if (result != null) {
      double nanos = result.getPrimaryResult().getScore();
      Table.row(
          title,
          "%,.0f ± %,.0f ns".formatted(nanos, result.getPrimaryResult().getScoreError()),
          "%,.0f B".formatted(result.getSecondaryResults().get("gc.alloc.rate.norm").getScore()),
          results.containsKey(yardstick)
              ? "%.2f × %s"
                  .formatted(
                      nanos / results.get(yardstick).getPrimaryResult().getScore(), yardstickTitle)
              : "");
    }
  }
}
