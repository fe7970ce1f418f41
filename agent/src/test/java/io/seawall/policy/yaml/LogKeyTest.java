package io.seawall.policy.yaml;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.seawall.policy.PolicyFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LogKeyTest {
  @Test
  void itTakesVariablesIsKeptAsWrittenAndMeasuresNothing() throws Exception {
    PolicyFile file =
        PolicyReader.parse("log: {format: JSON, file: '/logs/${POD}.log'}", Map.of("POD", "a"));

    assertThat(file.outputs.logsJson).isTrue();
    assertThat(file.outputs.logFile).isEqualTo("/logs/a.log");
    assertThat(file.outputs.any()).isFalse();
    assertThat(file.outputs.canonicalText).isEqualTo("log: {format: json, file: '/logs/a.log'}\n");
    assertThat(file.asWritten)
        .containsExactly("log:", "  format: JSON", "  file: '/logs/${POD}.log'");
    assertThat(AsWritten.isSound(file.asWritten)).isTrue();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          log: {file: ./policies.yaml}            | 1:13: the log would be written into the policy file
          {report: r.yaml, log: {file: ./r.yaml}} | the log would be written into the report
          log: {format: jsonl}                    | did you mean json?
          log: {path: a.log}                      | did you mean 'file'?
          logging: {format: json}                 | did you mean 'log'?
          log: json                               | with the keys format, file
          log: {file: /var/log/}                  | the path of a file
          """)
  void aMistakeIsNamed(String yaml, String message) {
    assertThatThrownBy(() -> PolicyReader.parse(yaml)).hasMessageContaining(message);
  }

  @Test
  void aLinkToThePolicyFileIsRefused(@TempDir Path directory) throws Exception {
    Path link = directory.resolve("link");
    Path policy = Files.writeString(directory.resolve("p.yaml"), "log: {file: " + link + "}");
    Files.createSymbolicLink(link, policy);

    assertThatThrownBy(() -> PolicyReader.read(policy.toFile()))
        .hasMessageContaining("into the policy file");
  }
}
