package io.seawall.it.outage;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/**
 * Five outages without and with the agent. -Doutages=full runs them at full length, holds them to
 * their targets, and leaves the figures in target. The short form allows for a busy machine.
 */
@TestMethodOrder(MethodOrderer.MethodName.class)
final class OutageIT {
  private static final boolean FULL = "full".equals(System.getProperty("outages"));
  private static final int ALL = Integer.MAX_VALUE;
  private static final StringBuilder TABLE =
      new StringBuilder("| Outage | Measure | No agent | With Seawall |\n|---|---|---|---|\n");
  private static final Chart CHART = new Chart();

  @AfterAll
  static void writeFigures() throws IOException {
    Files.writeString(Path.of("target/outages.md"), TABLE);
    Files.writeString(Path.of("target/outages.svg"), CHART.toSvg());
  }

  @Test
  void cascade() throws Exception {
    int lead = FULL ? 5 : 1;
    int stall = FULL ? 30 : 6;
    List<Load> alone = stallTheLast(null, lead, stall);
    List<Load> guarded =
        stallTheLast(
            """
        policies: [{name: next, timeout: 1800ms, breaker: on, bulkhead: 20}]
        inbound: [{name: chain, match: {path: /chain}, max-concurrent: 30}]
        """,
            lead,
            stall);
    int end = lead + stall;
    row(
        "Cascade",
        "Calls along the chain that the first service answers within 2 s, during the stall",
        percent(alone.get(4).answered(lead, end)),
        percent(guarded.get(4).answered(lead, end)));
    row(
        "",
        "Its other requests that succeed",
        percent(alone.get(0).succeeded(lead, end)),
        percent(guarded.get(0).succeeded(lead, end)));
    row(
        "",
        "Services that still answer in the middle of the stall",
        alive(alone, lead + stall / 2) + " of 4",
        alive(guarded, lead + stall / 2) + " of 4");
    Map<String, List<Long>> lines = new LinkedHashMap<>();
    lines.put("no agent", alone.get(0).successesPerSecond(end + lead));
    lines.put("with Seawall", guarded.get(0).successesPerSecond(end + lead));
    CHART.add("Cascade: other requests served, per second", lines);
    assertThat(alive(alone, lead + stall / 2)).isZero();
    assertThat(guarded.get(4).answered(lead, end)).isGreaterThanOrEqualTo(FULL ? 100 : 85);
    assertThat(guarded.get(0).succeeded(lead, end)).isGreaterThanOrEqualTo(99);
  }

  /** The load on each service's /local, and then that on the chain. */
  private static List<Load> stallTheLast(String policy, int lead, int stall) throws Exception {
    try (Chain chain = new Chain(4, policy)) {
      Load.of(chain.url(0, "/chain"), 100, 4);
      List<Load> loads =
          IntStream.rangeClosed(0, 4)
              .mapToObj(
                  i ->
                      new Load(
                          i < 4 ? chain.url(i, "/local") : chain.url(0, "/chain"),
                          Duration.ofSeconds(2)))
              .toList();
      Load.steadily(40, lead, loads);
      chain.tellLast("stall " + stall);
      Load.steadily(40, stall + lead, loads);
      loads.forEach(load -> load.answered(0, ALL));
      return loads;
    }
  }

  private static long alive(List<Load> loads, int second) {
    return loads.stream()
        .limit(4)
        .filter(
            load ->
                load.answered(second, second + 1) > 50 && load.answered(second - 1, second) > 50)
        .count();
  }

  @Test
  void deadline() throws Exception {
    String policy =
        """
        policies: [{name: next, timeout: 10s, deadline-header: X-Timeout-Ms}]
        inbound: [{name: all, deadline: 10s, deadline-header: X-Timeout-Ms}]
        """;
    List<String> budgets = new ArrayList<>();
    List<Long> late = new ArrayList<>();
    for (String each : Arrays.asList(null, policy)) {
      try (Chain chain = new Chain(4, each, "-Dthinking=100")) {
        Load.of(chain.url(0, "/chain"), 8, 4);
        budgets.add(
            Load.get(chain.url(0, "/chain"), 2000)
                .body()
                .strip()
                .replace("null", "none")
                .replace(" ", ", "));
        long before = chain.tellLast("count");
        for (int i = 0; i < 5; i++) {
          Load.get(chain.url(0, "/chain"), 250);
        }
        Thread.sleep(500);
        late.add(chain.tellLast("count") - before);
      }
    }
    row(
        "Deadline",
        "Milliseconds given to each of four services that work for 100 ms",
        budgets.get(0),
        budgets.get(1));
    row("", "Of 5 requests with 250 ms, those that reach the fourth", late.get(0), late.get(1));
    int[] millis = Stream.of(budgets.get(1).split(", ", -1)).mapToInt(Integer::parseInt).toArray();
    assertThat(IntStream.range(1, 4)).allMatch(i -> millis[i] <= millis[i - 1] - 100);
    assertThat(late).containsExactly(5L, 0L);
  }

  @Test
  void flakiness() throws Exception {
    int calls = FULL ? 20_000 : 2000;
    List<Double> succeeded = new ArrayList<>();
    for (String policy : Arrays.asList(null, "policies: [{name: next, retry: on}]")) {
      try (Chain chain = new Chain(2, policy)) {
        chain.tellLast("fail 20");
        succeeded.add(Load.of(chain.url(0, "/chain"), calls, 16).succeeded(0, ALL));
      }
    }
    row(
        "Flaky dependency",
        "Of %,d calls, those that succeed when 20%% of tries fail".formatted(calls),
        percent(succeeded.get(0)),
        percent(succeeded.get(1)));
    assertThat(succeeded.get(0)).isLessThan(85);
    assertThat(succeeded.get(1)).isGreaterThanOrEqualTo(FULL ? 99 : 98);
  }

  @Test
  void overload() throws Exception {
    int seconds = FULL ? 30 : 6;
    double peak;
    try (Chain chain = new Chain(1, null)) {
      Load.of(chain.url(0, "/local"), 1000, 8);
      peak = mean(Load.of(chain.url(0, "/work"), 800, 8).successesPerSecond(3));
    }
    int rate = (int) (3 * peak);
    Map<String, List<Long>> lines = new LinkedHashMap<>();
    lines.put("no agent", overloaded(null, rate, seconds));
    String yardstick = "";
    if (FULL) {
      Map<Integer, List<Long>> fixed = new TreeMap<>();
      for (int limit : List.of(4, 8, 20, 60)) {
        fixed.put(limit, overloaded("" + limit, rate, seconds));
      }
      int best =
          Collections.max(
              fixed.keySet(), Comparator.comparingDouble(limit -> mean(fixed.get(limit))));
      lines.put("fixed at " + best, fixed.get(best));
      yardstick =
          "; "
              + percent(100 * mean(fixed.get(best)) / peak)
              + " with the best fixed limit, "
              + best;
    }
    lines.put("auto", overloaded("auto", rate, seconds));
    CHART.add("Overload: requests served in time, per second", lines);
    double auto = 100 * mean(lines.get("auto")) / peak;
    double alone = 100 * mean(lines.get("no agent")) / peak;
    row(
        "Overload",
        "Served within 500 ms under %d a second, as a share of the peak of %.0f"
            .formatted(rate, peak),
        percent(alone),
        percent(auto) + " with `auto`" + yardstick);
    assertThat(alone).isLessThan(40);
    assertThat(auto).isGreaterThanOrEqualTo(FULL ? 90 : 60);
  }

  private static List<Long> overloaded(String limit, int rate, int seconds) throws Exception {
    try (Chain chain =
        new Chain(
            1,
            limit == null
                ? null
                : "inbound: [{name: work, match: {path: /work}, max-concurrent: " + limit + "}]",
            "-Dworkers=200")) {
      Load.of(chain.url(0, "/work"), 100, 2);
      Load load = new Load(chain.url(0, "/work"), Duration.ofMillis(500));
      Load.steadily(rate, seconds, List.of(load));
      return load.successesPerSecond(seconds);
    }
  }

  @Test
  void retryStorm() throws Exception {
    int calls = FULL ? 5000 : 1000;
    double alone = amplification(null, 20);
    double unlimited = amplification("{backoff: 1ms, budget: off}", FULL ? 20 : 4);
    double budgeted = amplification("on", calls);
    row(
        "Retry storm",
        "Load on a failing service below five layers of three tries",
        "%.0f times, with no retries".formatted(alone),
        "%.2f times over %,d calls; %.0f times with `budget: off`"
            .formatted(budgeted, calls, unlimited));
    assertThat(alone).isOne();
    assertThat(unlimited).isEqualTo(243);
    assertThat(budgeted).isBetween(1.0, 1.2);
  }

  private static double amplification(String retry, int calls) throws Exception {
    try (Chain chain =
        new Chain(6, retry == null ? null : "policies: [{name: next, retry: " + retry + "}]")) {
      chain.tellLast("fail 100");
      Load.of(chain.url(0, "/chain"), calls, 8);
      return chain.tellLast("count") / (double) calls;
    }
  }

  private static double mean(List<Long> values) {
    return values.stream().mapToLong(Long::longValue).average().orElseThrow();
  }

  private static String percent(double value) {
    return String.format(Locale.ROOT, "%.1f%%", value);
  }

  private static void row(Object... cells) {
    TABLE.append(Stream.of(cells).map(String::valueOf).collect(joining(" | ", "| ", " |\n")));
  }
}
