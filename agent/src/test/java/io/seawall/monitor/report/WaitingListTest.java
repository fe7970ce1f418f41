package io.seawall.monitor.report;

import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.guard.WaitPhase;
import io.seawall.monitor.report.yaml.ReportReader;
import io.seawall.monitor.report.yaml.ReportWriter;
import io.seawall.monitor.status.Overview;
import io.seawall.monitor.status.StatusText;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** From single calls to the report's file and the text of {@code status}. */
class WaitingListTest {
  private final WaitingList list = new WaitingList();
  private final Report report = new Report();

  private String file() throws IOException {
    report.waiting.clear();
    report.waiting.addAll(list.groups());
    return ReportWriter.text(report);
  }

  private String status() throws IOException {
    StringWriter text = new StringWriter();
    StatusText.print(new Overview(ReportReader.parse(file())), new PrintWriter(text));
    return text.toString();
  }

  @Test
  void theTextLeadsWithTheOldestByDestination() throws IOException {
    report.traffic.add(new Traffic());
    list.add("api:80", null, "a.Feed", WaitingCalls.UNKNOWN_AGE, null);
    list.add("db:5432/shop", WaitPhase.POOL, "a.Cart", 0, "main");
    for (int i = 0; i < 18; i++) {
      list.add("db:5432/shop", WaitPhase.ANSWER, "a.Orders", 15_000 - i, "exec-" + i);
    }
    assertThat(status())
        .contains(
            """
            Waiting calls
              db:5432/shop: 19 waiting
                18 calls, oldest 15s, phase answer, called by a.Orders
                  threads: exec-0, exec-1, exec-2, exec-3, exec-4 and 13 more
                1 call, oldest 0.00ms, phase pool, called by a.Cart
                  threads: main
              api:80: 1 waiting
                1 call, called by a.Feed

            Destination""");
  }

  @Test
  void manyGroupsShareAnOverflowAndLoseNoCall() {
    for (int i = 0; i < 10_000; i++) {
      list.add("host" + i, WaitPhase.CONNECT, "a.Crawler", 10_000 - i, "crawl-" + i);
    }
    assertThat(list.groups()).hasSize(WaitingList.MOST_GROUPS + 1);
    assertThat(list.groups().stream().mapToLong(group -> group.count).sum()).isEqualTo(10_000);
    assertThat(list.groups().get(0).destination).isEqualTo("host0");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          http-nio-8080-exec-7                               | http-nio-8080-exec-7
          I/O dispatcher 3                                   | I/O dispatcher 3
          OkHttp https://bob:MARKER@api/orders?token=MARKER  | OkHttp https...
          qtp17-42 - /reset/MARKER                           | qtp17-42 - ...
          Handling GET /job?key=MARKER from 10.0.0.1         | Handling GET ...
          poller MARKER@broker                               | poller ...
          worker-1 password=MARKER                           | worker-1 ...
          worker-1 Bearer MARKER                             | worker-1 ...
          worker-2 SELECT * FROM users WHERE pin IN (MARKER) | worker-2 ...
          worker-3 'MARKER'                                  | worker-3 ...
          """)
  void aThreadsNameIsCutBeforeWhatMayBeASecret(String name, String shown) throws IOException {
    list.add("api:80", WaitPhase.ANSWER, "a.Feed", 1, name);
    assertThat(file()).doesNotContain("MARKER");
    assertThat(status()).contains("threads: " + shown + "\n");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"a\u001b[2Jb", "a\nWaiting calls", "- [x] #y", "null", "", "\ud83d", "\u202eb"})
  void anOddNameStaysText(String name) throws IOException {
    list.add("api:80", WaitPhase.ANSWER, "a.Feed", 1, name);
    assertThat(status()).doesNotContain("\u001b", "\u202e").containsOnlyOnce("\nWaiting calls");
    assertThat(ReportReader.parse(file()).waiting.get(0).threads)
        .isEqualTo(list.groups().get(0).threads);
  }

  @ParameterizedTest
  @CsvSource({"0,", "-3600,", "605, 10 minutes", "11000, 3 hours", "400000, 4 days"})
  void aReportThatAnAgentShouldHaveReplacedIsStale(long seconds, String age) throws IOException {
    report.written = Instant.now().minusSeconds(seconds).toString();
    if (age == null) {
      assertThat(status()).doesNotContain("stale");
    } else {
      assertThat(status()).contains("This report is stale: it was written " + age + " ago.");
    }
  }
}
