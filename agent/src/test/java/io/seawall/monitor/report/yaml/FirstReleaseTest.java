package io.seawall.monitor.report.yaml;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.yaml.snakeyaml.Yaml;

class FirstReleaseTest {
  @ParameterizedTest
  @ValueSource(strings = {"report-of-0.1.0.yaml", "report-version-1.yaml"})
  void itsReportLosesNoValueWhenItIsReadAndWritten(String name) throws Exception {
    Path file = Path.of("src/test/resources", name);
    Object original = new Yaml().load(Files.readString(file));
    Object rewritten = new Yaml().load(ReportWriter.text(ReportReader.read(file)));
    assertHolds(rewritten, original, name);
  }

  private static void assertHolds(Object actual, Object expected, String where) {
    if (expected instanceof Map<?, ?> entries) {
      entries.forEach(
          (key, value) -> assertHolds(((Map<?, ?>) actual).get(key), value, where + "/" + key));
    } else if (expected instanceof List<?> items) {
      assertThat((List<?>) actual).as(where).hasSameSizeAs(items);
      for (int i = 0; i < items.size(); i++) {
        assertHolds(((List<?>) actual).get(i), items.get(i), where + "/" + i);
      }
    } else {
      assertThat(actual).as(where).isEqualTo(expected);
    }
  }
}
