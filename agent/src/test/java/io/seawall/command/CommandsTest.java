package io.seawall.command;

import static io.seawall.command.Result.run;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CommandsTest {
  @TempDir Path directory;

  @Test
  void equivalentFilesPrintTheSameAndWhatIsPrintedIsSuchAFile() throws IOException {
    Result first =
        run("check", file("defaults: {timeout: 2000ms, bulkhead: 9}\npolicies: [{name: p}]"));
    assertThat(first)
        .isEqualTo(
            new Result(
                0,
                """
        mode: enforce
        policies:
          - name: p
            match: {}
            mode: enforce
            timeout: {attempt: 2s, total: none, idle: none, connect: none}
            retry: off
            breaker: off
            bulkhead: {max-concurrent: 9, max-wait: 0ms, scope: jvm}
            rate-limit: off
            fallback: off
            fault: off
            deadline-header: none
        """,
                ""));
    assertThat(run("check", file(first.out()))).isEqualTo(first);
  }

  @Test
  void aWarningFailsOnlyAStrictCheck() throws IOException {
    String file = file("policies: [{name: p}]");
    Result lenient = run("check", file);
    assertThat(lenient.status()).isZero();
    assertThat(lenient.err()).startsWith(file + ":1:12: warning: ");
    assertThat(run("check", file, "--strict"))
        .isEqualTo(new Result(1, lenient.out(), lenient.err()));
  }

  @Test
  void anInvalidFileGetsItsProblemsAlone() throws IOException {
    String file = file("policies: [{name: p, timeout: 5, retry: 3}]");
    Result result = run("check", "--strict", file);
    assertThat(result.status()).isEqualTo(2);
    assertThat(result.out()).isEmpty();
    assertThat(result.err().lines()).hasSize(2).allMatch(line -> line.startsWith(file + ":1:"));
  }

  @ParameterizedTest
  @CsvSource({
    "'', Missing required subcommand",
    "check, FILE",
    "chek, Did you mean",
    "check a b, Unmatched argument",
    "check a --strikt, --strict"
  })
  void aWrongCommandLineIsExplained(String line, String advice) {
    Result result = run(line.isEmpty() ? new String[0] : line.split(" ", -1));
    assertThat(result.status()).isEqualTo(2);
    assertThat(result.out()).isEmpty();
    assertThat(result.err()).contains(advice);
  }

  @Test
  void helpShowsTheCommandsAndTheFlag() {
    assertThat(run("--help").status()).isZero();
    assertThat(run("--help").out()).contains("check", "-javaagent:");
    assertThat(run("check", "--help").out()).contains("--strict", "Exit status");
  }

  @Test
  void aCommandsOwnExampleReplacesTheFlagAndItsHeading() {
    assertThat(run("--help").out()).contains("To protect an application");
    assertThat(run("suggest", "--help").out())
        .contains("Example:")
        .doesNotContain("To protect an application");
  }

  private String file(String text) throws IOException {
    return Files.writeString(directory.resolve("policies.yaml"), text).toString();
  }
}
