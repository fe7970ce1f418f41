package io.seawall.command;

import static io.seawall.command.Result.run;
import static java.time.temporal.ChronoUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import io.seawall.guard.Count;
import io.seawall.monitor.report.Gauge;
import io.seawall.monitor.report.Report;
import io.seawall.monitor.report.Traffic;
import io.seawall.monitor.report.WaitingList;
import io.seawall.monitor.report.yaml.ReportWriter;
import io.seawall.monitor.status.StatusText;
import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MergedStatusTest {
  private static final String ALIKE = "None in policy files, breakers or latency.";

  @TempDir Path directory;

  /** Ahead of the clock, so that no report goes stale on a slow machine. */
  private final Instant now = Instant.now().plusSeconds(600).truncatedTo(SECONDS);

  private final List<Report> reports = new ArrayList<>();

  @Test
  void countsAddUpAndHistogramsMerge() throws IOException {
    replicas(2);
    traffic(0).latency.add(1_000, 990);
    traffic(1).latency.add(400_000, 10);
    traffic(0).gauges.put(Gauge.PEAK_CONCURRENCY, 7L);
    traffic(1).gauges.put(Gauge.PEAK_CONCURRENCY, 3L);
    for (Report report : reports) {
      report.traffic.get(0).gauges.put(Gauge.CONCURRENCY_LIMIT, 50L);
      WaitingList waiting = new WaitingList();
      waiting.add("api:443", null, "Cart", 1000 + 1000 * report.writersPid, "t");
      report.waiting.addAll(waiting.groups());
      report.unusedPolicies.add("everywhere");
    }
    reports.get(0).unusedPolicies.add("only-here");
    reports.get(1).unprotected.add("an old client");
    assertThat(status())
        .startsWith("2 replicas\n")
        .containsPattern("api:443 +partner +enforce +closed +2,000 .* 7/50 .*1.0ms +400ms +400ms")
        .contains("2 calls, oldest 3.0s", "everywhere", "an old client", ALIKE)
        .doesNotContain("only-here");
  }

  @Test
  void eachKindOfDifferenceNamesItsReplica() throws IOException {
    replicas(7);
    reports.forEach(report -> report.traffic.get(0).latency.add(10_000, 100));
    reports.get(0).checksum = "b".repeat(64);
    traffic(1).breaker = "open";
    traffic(2).latency.add(300_000, 900);
    reports.get(3).fleetConnected = false;
    reports.get(4).written = Instant.now().minusSeconds(3600).toString();
    reports.get(5).fileIsValid = false;
    assertThat(status())
        .contains(
            "checksum bbbbbbbbbbbb, where 6 have aaaaaaaaaaaa: 1@web-0 (",
            "Breaker open for api:443, partner (enforce): 2@web-1 (",
            "Slower for api:443, partner (enforce), p50 300ms against 10ms: 3@web-2 (",
            "may pass its limits: 4@web-3 (",
            "no news for over 30 seconds: 5@web-4 (",
            "restart would fail: 6@web-5 (",
            "open on 1 of 7",
            "\n* 6@web-5",
            "\n7@web-6")
        .containsOnlyOnce("web-6");
  }

  @Test
  void ofTwoFilesNeitherIsTheUsualOne() throws IOException {
    replicas(2);
    reports.get(1).checksum = "b".repeat(64);
    assertThat(status()).contains("aaaaaaaaaaaa: 1@web-0", "bbbbbbbbbbbb: 2@web-1");
  }

  @Test
  void whereMostBreakersAreOpenTheClosedOneDiffers() throws IOException {
    replicas(3);
    traffic(0).breaker = "open";
    traffic(1).breaker = "half-open";
    assertThat(status()).contains("though open on 1, half-open on 1 of 3: 3@web-2");
    traffic(2).breaker = "open";
    assertThat(status()).contains(ALIKE, "open on 2, half-open on 1 of 3");
  }

  @ParameterizedTest
  @CsvSource({
    // The usual time, the other time, the calls that take it, all calls.
    "10000, 25000,   20,   20, p50 25ms against 10ms: 2@web-1",
    "10000, 900000, 300, 1000, p90 900ms against 10ms: 2@web-1",
    "10000, 900000, 150, 5000, p99 900ms against 10ms: 2@web-1",
    "10000, 900000,  19,   19, None in",
    "10000, 900000,   3,  100, None in",
    "10000, 18000, 5000, 5000, None in",
    "100,   950,   5000, 5000, None in"
  })
  void ofTwoReplicasTheClearlySlowerDiffers(long usual, long other, int slow, int all, String line)
      throws IOException {
    replicas(2);
    traffic(0).latency.add(usual, all);
    traffic(1).latency.add(usual, all - slow);
    traffic(1).latency.add(other, slow);
    assertThat(status()).contains(line);
  }

  @Test
  void aReplicaThatAloneIsFastDiffers() throws IOException {
    replicas(3);
    traffic(0).latency.add(1_000, 100);
    traffic(1).latency.add(80_000, 100);
    traffic(2).latency.add(80_000, 100);
    assertThat(status()).contains("Faster for", "1.0ms against 80ms: 1@web-0");
  }

  /** A percentile that falls between hits and misses of a cache lands on either by chance. */
  @ParameterizedTest
  @ValueSource(doubles = {0.5, 0.1, 0.01})
  void chanceIsNoDifference(double misses) throws IOException {
    replicas(50);
    Random random = new Random(1);
    for (Report report : reports) {
      for (int calls = 20 + random.nextInt(3000); calls > 0; calls--) {
        report.traffic.get(0).latency.add(random.nextDouble() < misses ? 200_000 : 1_000, 1);
      }
    }
    assertThat(status()).contains(ALIKE);
  }

  @Test
  void reportsThatGrewOldTogetherDoNotDiffer() throws IOException {
    replicas(2);
    reports.get(0).written = now.minusSeconds(90_000).toString();
    reports.get(1).written = now.minusSeconds(90_009).toString();
    assertThat(status()).contains("These reports are stale", ALIKE);
  }

  @Test
  void aFileOrAReplicaGivenTwiceCountsOnce() throws IOException {
    String old = "src/test/resources/report-version-1.yaml";
    assertThat(run("status", old, "./" + old)).isEqualTo(run("status", old));
    replicas(3);
    reports.get(1).jvmId = reports.get(0).jvmId;
    reports.get(1).written = now.plusSeconds(10).toString();
    traffic(1).counts.put(Count.CALLS, 1500L);
    // As in containers that share their host's name.
    reports.get(2).host = reports.get(1).host;
    reports.get(2).writersPid = reports.get(1).writersPid;
    assertThat(status()).startsWith("2 replicas").contains("2,500");
    assertThat(status(old)).startsWith("3 replicas").contains("* " + old);
  }

  @Test
  void aThousandReplicasFitOnAScreen() throws IOException {
    replicas(1000);
    for (int i = 900; i < 1000; i++) {
      traffic(i).breaker = "open";
      reports.get(i).checksum = i + "c".repeat(61);
    }
    Path page = directory.resolve("page.html");
    String text = status("--html", page.toString());
    assertThat(text.lines()).hasSizeLessThan(60);
    assertThat(text).contains("open on 100 of 1,000", "and 980 more", "1,000,000", "\n* 901@web");
    assertThat(Files.readString(page)).contains("1@web-0 (", "999@web-998 (", "and 95 more");
  }

  @Test
  void aReplicasTextStaysText() throws IOException {
    replicas(2);
    reports.get(0).host = "<b>\033[2J\nforged";
    reports.get(0).checksum = "<i>%s";
    Path page = directory.resolve("page.html");
    assertThat(status("--html", page.toString())).contains("<b>?[2J?forged");
    assertThat(Files.readString(page)).contains("&lt;b&gt;").doesNotContain("<b>", "<i>");
  }

  @Test
  void whatCannotBeMergedIsRefused() throws IOException {
    replicas(2);
    List<String> files = files();
    run("status", files.get(0), "absent.yaml").assertRefused("absent.yaml", "no such file");
    run("status", files.get(0), "123").assertRefused("process id alone");
    run("status", files.get(0), files.get(1), "--html", files.get(1))
        .assertRefused("is not a page");
    Result url = run("status", files.get(0), "redis://:hunter2@localhost");
    url.assertRefused("not a URL");
    assertThat(url.err()).doesNotContain("hunter2");
  }

  @Test
  void aWatchOutlivesAReplicasFile() throws IOException {
    replicas(2);
    List<File> files = files().stream().map(File::new).toList();
    ReportFiles watch = new ReportFiles(files);
    watch.now();
    Files.delete(files.get(0).toPath());
    StringWriter text = new StringWriter();
    StatusText.print(watch.now(), new PrintWriter(text));
    assertThat(text.toString()).startsWith("1 replica\nLeft out " + files.get(0));
    assertThatIOException().isThrownBy(new ReportFiles(files)::now);
  }

  private void replicas(int count) {
    for (int i = 0; i < count; i++) {
      Report report = new Report();
      report.host = "web-" + i;
      report.writersPid = i + 1L;
      report.jvmId = "id" + i;
      report.fleetName = "checkout";
      report.fleetConnected = true;
      report.checksum = "a".repeat(64);
      report.since = report.written = now.toString();
      Traffic traffic = new Traffic();
      traffic.destination = "api:443";
      traffic.policy = "partner";
      report.mode = traffic.mode = "enforce";
      traffic.breaker = "closed";
      traffic.counts.put(Count.CALLS, 1000L);
      report.traffic.add(traffic);
      reports.add(report);
    }
  }

  @Test
  void aPageReplacesNoReportWhenItsOwnNameIsForgotten() throws IOException {
    replicas(2);
    List<String> files = files();
    String before = Files.readString(Path.of(files.get(0)));
    run("status", "--html", files.get(0), files.get(1)).assertRefused("is not a page");
    assertThat(Path.of(files.get(0))).hasContent(before);
  }

  private Traffic traffic(int replica) {
    return reports.get(replica).traffic.get(0);
  }

  private List<String> files() throws IOException {
    List<String> files = new ArrayList<>();
    for (Report report : reports) {
      Path file = directory.resolve(files.size() + ".yaml");
      ReportWriter.write(report, file);
      files.add(file.toString());
    }
    return files;
  }

  private String status(String... more) throws IOException {
    List<String> arguments = files();
    arguments.add(0, "status");
    arguments.addAll(List.of(more));
    Result result = run(arguments.toArray(String[]::new));
    assertThat(result.status()).as(result.err()).isZero();
    return result.out();
  }
}
