package io.seawall.policy.yaml;

import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.policy.PolicyFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class FirstReleaseTest {
  private static final Path RESOURCES = Path.of("src/test/resources");

  /** The second file is what that release's {@code check} printed, before two keys were added. */
  @Test
  void itsPolicyFileMeansWhatItMeant() throws Exception {
    PolicyFile file = PolicyReader.read(RESOURCES.resolve("policies-of-0.1.0.yaml").toFile());
    assertThat(PolicyFuzzTest.printed(file).replaceAll(", (connect: none|scope: jvm)", ""))
        .isEqualToNormalizingNewlines(
            Files.readString(RESOURCES.resolve("policies-of-0.1.0-checked.yaml")));
  }

  @Test
  void theChangelogsLinesRestoreItsBreaker() throws Exception {
    Matcher lines =
        Pattern.compile("(?s)```yaml\\s+(breaker:.*?)```")
            .matcher(Files.readString(Path.of("../CHANGELOG.md")));
    assertThat(lines.find()).isTrue();
    PolicyFile file =
        PolicyReader.parse("defaults:\n" + lines.group(1).indent(2) + "policies: [{name: p}]");
    assertThat(file.policies.get(0).canonicalText.toString())
        .contains(
            "breaker: {failure-rate: 50%, min-calls: 20, window: 10s, consecutive-failures: 10,"
                + " slow-call: none, statuses: [5xx], open: 5s, probes: 3, force: none}");
  }
}
