package io.seawall.monitor.report.yaml;

import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.FuzzTarget;
import io.seawall.command.suggest.Suggestion;
import io.seawall.jvm.log.Text;
import io.seawall.monitor.report.Report;
import io.seawall.monitor.status.Overview;
import io.seawall.monitor.status.StatusPage;
import io.seawall.monitor.status.StatusText;
import io.seawall.policy.Mode;
import io.seawall.policy.yaml.PolicyReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A report is refused in one line, or it survives being written and serves every command. */
class ReportFuzzTest extends FuzzTarget {
  private static final String HEAD = "version: 1\nagent: a\ncomplete: true\n";

  @Override
  protected List<String> samples() throws IOException {
    return List.of(
        Files.readString(Path.of("src/test/resources/report-of-0.1.0.yaml")),
        HEAD + "report: r.yaml\nnot-protected: [a]\nunused-policies: [b]\n",
        HEAD
            + "written: '2026-01-01T00:00:00Z'\nwaiting-calls:\n- {destination: 'a:1', phase: pool,"
            + " class: a.B, calls: 7, blocked-threads: 6, threads: [t1, \"t\\e\"], oldest-ms: 0}\n- {}\n",
        HEAD + "kept-settings: ['jmx: on', 'inbound:', '  - name: a', '    deadline: 1s']\n",
        HEAD
            + "destinations:\n- {destination: 'a:1/d', protocol: jdbc, hosts: ['a:1'], database: d,"
            + " calls: 2000, latency-us: 10=1990 9000000=10, connect-latency-us: 7=1,"
            + " breaker: open, breaker-history: [x open], peak-concurrency: 3,"
            + " callers: [{class: a.B, samples: 2, long-reads: 1, slow-us: 9000000=10}]}\n");
  }

  @Override
  protected void check(String text) throws Exception {
    Report report;
    try {
      report = ReportReader.parse(text);
    } catch (IOException refused) {
      assertThat(refused.getMessage()).isNotBlank().isEqualTo(Text.printable(refused.getMessage()));
      return;
    }
    String written = ReportWriter.text(report);
    assertThat(ReportWriter.text(ReportReader.parse(written))).isEqualTo(written);
    StringWriter status = new StringWriter();
    StatusText.print(new Overview(report), new PrintWriter(status));
    assertThat(status.toString()).doesNotContain("\u001b");
    StringWriter page = new StringWriter();
    StatusPage.print(new Overview(report), new PrintWriter(page));
    assertThat(page.toString()).doesNotContain("<script");
    Suggestion suggestion = new Suggestion();
    suggestion.add(report);
    // Whether a file with variables is valid depends on where it is read.
    if (!String.join("", report.keptSettings).contains("${")) {
      assertThat(PolicyReader.parse(suggestion.text()).mode).isEqualTo(Mode.ENFORCE);
    }
  }
}
