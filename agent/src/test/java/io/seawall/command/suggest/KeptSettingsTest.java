package io.seawall.command.suggest;

import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.monitor.report.Report;
import io.seawall.monitor.report.yaml.ReportReader;
import io.seawall.monitor.report.yaml.ReportWriter;
import io.seawall.policy.Mode;
import io.seawall.policy.PageAccess;
import io.seawall.policy.PolicyFile;
import io.seawall.policy.yaml.PolicyReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KeptSettingsTest {
  /** Written by that release's jar, under a file with jmx, an inbound limit and a variable. */
  private static final Path OF_0_1_0 = Path.of("src/test/resources/report-of-0.1.0.yaml");

  @Test
  void outputsAndInboundPoliciesKeepTheirSpellingAndVariables() throws Exception {
    String text =
        suggest(
            reportUnder(
                """
                mode: observe
                report: /reports/${PATH}.yaml
                metrics: ${NO_SUCH_PORT:9464}
                statusPage: Public
                jmx: on
                inbound:
                  - &health {name: health, match: {path: [/health/**, '**/ping']}, mode: off}
                  - {<<: *health, name: api, match: {}, mode: enforce, rateLimit: 5 per 10s}
                """));
    assertThat(text)
        .doesNotContain(System.getenv("PATH"))
        .contains(
            """
            report: /reports/${PATH}.yaml
            metrics: ${NO_SUCH_PORT:9464}
            status-page: Public
            jmx: on
            inbound:
              - name: health
                match:
                  path:
                    - /health/**
                    - '**/ping'
                mode: off
              - name: api
                match: {}
                mode: enforce
                rate-limit: 5 per 10s
            """);
    PolicyFile file = PolicyReader.parse(text);
    assertThat(file.outputs.metrics.port).isEqualTo(9464);
    assertThat(file.outputs.page).isEqualTo(PageAccess.PUBLIC);
    assertThat(file.inbound.get(1).limits.mode).isEqualTo(Mode.ENFORCE);
  }

  @Test
  void aFleetIsKeptForItsInboundLimitsWithAVariableForItsPassword() throws Exception {
    Report report =
        reportUnder(
            """
            fleet: {redis: 'redis://:marker@cache/2', name: shop}
            inbound: [{name: all, rate-limit: {rate: 5/s, scope: fleet}}]
            """);
    assertThat(ReportWriter.text(report)).doesNotContain("marker");
    assertThat(suggest(report).replace("\n# ", " ")).contains("set SEAWALL_REDIS_LOGIN to");
    PolicyFile file = PolicyReader.parse(suggest(report));
    assertThat(file.fleet.redis).hasToString("redis://cache:6379/2");
    assertThat(file.inbound.get(0).limits.rateLimit.fleetWide).isTrue();
  }

  @Test
  void aVariableNeedNotBeSetWhereTheSuggestionIsMade() {
    Report report = new Report();
    report.keptSettings.add("report: ${ONLY_IN_THE_POD}.yaml");
    assertThat(suggest(report)).contains("\nreport: ${ONLY_IN_THE_POD}.yaml\n");
  }

  @Test
  void ofDifferentFilesTheLatestCountsAndThatIsSaid() throws Exception {
    Report late = reportUnder("metrics: 2");
    late.written = "2026-02-01T00:00:00Z";
    Report early = reportUnder("metrics: 1");
    early.written = "2026-01-01T00:00:00Z";
    assertThat(suggest(late, early)).isEqualTo(suggest(early, late));
    assertThat(suggest(late, early)).contains("metrics: 2", "did not all have the same");
  }

  @ParameterizedTest
  @ValueSource(strings = {"mode: off", "jmx: maybe", "report: '${A}", "  - name: a"})
  void damagedSettingsAreLeftOutAndThatIsSaid(String line) throws Exception {
    Report report = new Report();
    report.keptSettings.add(line);
    assertThat(suggest(report)).contains("Copy report").doesNotContain("\n" + line);
    assertThat(PolicyReader.parse(suggest(report)).mode).isEqualTo(Mode.ENFORCE);
  }

  @Test
  void aReportOfTheFirstReleaseOpensWholeAndTheSuggestionSaysWhatItLacks() throws Exception {
    Report report = ReportReader.read(OF_0_1_0);
    assertThat(ReportWriter.text(report)).isEqualToNormalizingNewlines(Files.readString(OF_0_1_0));
    assertThat(suggest(report)).contains("Copy report, metrics, jmx, log, fleet and inbound");
    PolicyFile file = PolicyReader.parse(suggest(report));
    assertThat(file.outputs.report).isEqualTo("reports/pod-2.yaml");
    assertThat(file.policies).filteredOn(policy -> !policy.name.startsWith("other-")).hasSize(2);

    Report ofAnotherPod = ReportReader.read(OF_0_1_0);
    ofAnotherPod.reportFile = "reports/pod-3.yaml";
    assertThat(suggest(report, ofAnotherPod)).doesNotContain("pod-");
  }

  private static Report reportUnder(String policyFile) throws Exception {
    Report report = new Report();
    report.agentVersion = "test";
    report.keptSettings.addAll(PolicyReader.parse(policyFile).asWritten);
    return ReportReader.parse(ReportWriter.text(report));
  }

  private static String suggest(Report... reports) {
    Suggestion suggestion = new Suggestion();
    List.of(reports).forEach(suggestion::add);
    return suggestion.text();
  }
}
