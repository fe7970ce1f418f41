package io.seawall.command;

import static io.seawall.command.Result.run;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.monitor.report.yaml.ReportReader;
import io.seawall.monitor.report.yaml.ReportWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StatusTest {
  /** Written by the first release, and so to be read by every later one. */
  private static final Path VERSION_1 = Path.of("src/test/resources/report-version-1.yaml");

  @TempDir Path directory;

  @Test
  void aStoredReportIsReadWhole() throws IOException {
    assertThat(ReportWriter.text(ReportReader.read(VERSION_1)))
        .isEqualToNormalizingNewlines(Files.readString(VERSION_1));
    assertThat(run("status", VERSION_1.toString()).out())
        .contains("p99.9", "Callers", "Calls that matched no policy", "Unused policies");
  }

  @Test
  void aCopyMadeOnWindowsReadsTheSame() throws IOException {
    String copy = file("\ufeff" + Files.readString(VERSION_1).replace("\n", "\r\n"));
    assertThat(run("status", copy)).isEqualTo(run("status", VERSION_1.toString()));
  }

  @ParameterizedTest
  @ValueSource(strings = {"status", "suggest"})
  void aReportThatIsDamagedIsRefusedByName(String command) throws IOException {
    String whole = Files.readString(VERSION_1);
    for (int length = 0; length < whole.length() - 1; length += 37) {
      run(command, file(whole.substring(0, length))).assertRefused("report.yaml: ");
    }
    run(command, file(whole.replace("version: 1", "version: 2"))).assertRefused("format version 2");
    run(command, file(whole.replaceFirst(" calls: \\d+", " calls: many"))).assertRefused("calls");
    run(command, file("policies: [{name: a}]")).assertRefused("not a report");
    run(command, file("#\n".repeat(17 << 20))).assertRefused("32 MiB");
    run(command, "absent.yaml").assertRefused("no such file");
  }

  @Test
  void thePageNeverReplacesTheReport() throws IOException {
    String report = file(Files.readString(VERSION_1));
    run("status", report, "--html", report).assertRefused("is not a page");
    run("status", report, "--html", directory.resolve("absent/a.html").toString())
        .assertRefused("cannot be written");
  }

  private String file(String text) throws IOException {
    return Files.writeString(directory.resolve("report.yaml"), text).toString();
  }
}
