package io.seawall.monitor.report.yaml;

import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.monitor.report.Report;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReportWriterTest {
  @ParameterizedTest
  @ValueSource(strings = {"rw-------", "r--r-----", "rw-rw-r--"})
  @DisabledOnOs(OS.WINDOWS)
  void aReportKeepsItsPermissions(String permissions, @TempDir Path directory) throws IOException {
    Path file = Files.createFile(directory.resolve("report.yaml"));
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString(permissions));
    ReportWriter.write(new Report(), file);
    assertThat(file).content().contains("complete: true");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
        .isEqualTo(permissions);
  }
}
