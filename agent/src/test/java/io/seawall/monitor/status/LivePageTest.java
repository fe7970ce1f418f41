package io.seawall.monitor.status;

import static io.seawall.guard.BreakerState.CLOSED;
import static io.seawall.guard.BreakerState.OPEN;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.guard.Count;
import io.seawall.guard.WaitPhase;
import io.seawall.monitor.report.Gauge;
import io.seawall.monitor.report.History;
import io.seawall.monitor.report.Report;
import io.seawall.monitor.report.Timeline;
import io.seawall.monitor.report.Traffic;
import io.seawall.monitor.report.WaitingCalls;
import io.seawall.monitor.report.WaitingList;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class LivePageTest {
  private final Report report = new Report();
  private long now;
  private History history = new History(List.of(), () -> report.traffic, () -> now);

  @Test
  void eachStepHoldsWhatHappenedInIt() {
    Traffic api = destination("api");
    api.breaker = "closed";
    succeed(api, 98, 5_000);
    succeed(api, 2, 900_000);
    pass(10);
    succeed(api, 1, 40_000);
    add(api, Count.CALLS, 7);
    add(api, Count.FAILURES, 3);
    add(api, Count.BREAKER_OPENINGS, 1);
    add(api, Count.BREAKER_REFUSALS, 3);
    add(api, Count.BULKHEAD_REFUSALS, 1);
    // A view in the middle of a step counts nothing twice.
    assertThat(timelineOf(api).calls).endsWith(100, 8);
    pass(10);
    Timeline timeline = timelineOf(api);
    assertThat(timeline.calls).endsWith(0, 100, 8, 0);
    assertThat(timeline.failures).endsWith(0, 0, 3, 0);
    assertThat(timeline.refusals).endsWith(0, 0, 4, 0);
    assertThat(timeline.medianMicros).endsWith(0, 5_000, 40_000, 0);
    assertThat(timeline.p99Micros).endsWith(0, 900_000, 40_000, 0);
    assertThat(timeline.breaker).endsWith(null, CLOSED, OPEN, CLOSED);
  }

  @Test
  void itForgetsAfterTenMinutesAlsoAcrossAPauseOfTheJvm() {
    Traffic api = destination("api");
    succeed(api, 5, 1_000);
    pass(10);
    now += SECONDS.toNanos(579);
    pass(1);
    assertThat(timelineOf(api).calls).startsWith(5, 0);
    pass(10);
    assertThat(timelineOf(api).calls).containsOnly(0);
    now += SECONDS.toNanos(86_400);
    pass(1);
    assertThat(page()).contains("No calls.", "<td>api</td>").doesNotContain("<svg");
  }

  @Test
  void callsFromBeforeThePortOpenedAreNotPlotted() {
    Traffic api = destination("api");
    succeed(api, 1_000_000, 1_000);
    history = new History(report.traffic, () -> report.traffic, () -> now);
    succeed(api, 2, 1_000);
    assertThat(Arrays.stream(timelineOf(api).calls).sum()).isEqualTo(2);
  }

  @Test
  void troubledDestinationsComeFirst() {
    succeed(destination("quiet"), 1, 1_000);
    succeed(destination("busy"), 9_000, 1_000);
    add(destination("recovered"), Count.FAILURES, 500);
    pass(120);
    add(destination("failing"), Count.FAILURES, 1);
    destination("stuck").gauges.put(Gauge.WAITING_CALLS, 1L);
    WaitingCalls group = new WaitingCalls();
    group.destination = "stuck";
    group.oldestMillis = 8_000;
    report.waiting.add(group);
    assertThat(page())
        .containsSubsequence(
            "Waiting calls",
            "<section class=troubled><h3>stuck,",
            "<section class=troubled><h3>failing,",
            "<section><h3>recovered,",
            "<section><h3>busy,",
            "<section><h3>quiet,");
  }

  @Test
  void thePageOfAReportShowsWhatWasStuckAndThatItIsStale() {
    report.written = "2020-01-01T00:00:00Z";
    WaitingList list = new WaitingList();
    list.add("db:5432/shop", WaitPhase.POOL, "com.example.Orders", 15_000, "worker-1");
    list.add("api:80", WaitPhase.ANSWER, "com.example.Prices", 20, "worker-2");
    report.waiting.addAll(list.groups());
    StringWriter page = new StringWriter();
    StatusPage.print(new Overview(report), new PrintWriter(page));
    assertThat(page.toString())
        .containsSubsequence(
            "<p class=notice>This report is stale",
            "<h3>db:5432/shop: 1 waiting",
            ">15s<",
            ">pool<",
            ">com.example.Orders<",
            ">worker-1<",
            "For less than 1 s: api:80: 1 waiting")
        .doesNotContain("<script");
  }

  @Test
  void barsAreToTheScaleThatTheAxisNames() {
    Traffic api = destination("api");
    succeed(api, 30_000, 1_700_000);
    add(api, Count.FAILURES, 1);
    // Three quarters of the plot's 56, and the least that shows.
    assertThat(page())
        .contains(">40k<", ">20k<", ">2 s<", ">1 s<", "class=calls d='M349 42h4v42h-4z'")
        .contains("class=failed d='M349 82h4v2h-4z'");
  }

  private Traffic destination(String name) {
    Traffic traffic = new Traffic();
    traffic.destination = name;
    report.traffic.add(traffic);
    return traffic;
  }

  private static void succeed(Traffic traffic, long calls, long micros) {
    add(traffic, Count.CALLS, calls);
    traffic.latency.add(micros, calls);
  }

  private static void add(Traffic traffic, Count count, long more) {
    traffic.counts.merge(count, more, Long::sum);
  }

  private void pass(int seconds) {
    for (int i = 0; i < seconds; i++) {
      now += SECONDS.toNanos(1);
      history.tick();
    }
  }

  private Timeline timelineOf(Traffic traffic) {
    return requireNonNull(history.now().get(traffic));
  }

  private String page() {
    StringWriter page = new StringWriter();
    LivePage.print(report, history.now(), new PrintWriter(page));
    return page.toString();
  }
}
