package io.seawall.policy.yaml;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.FuzzTarget;
import io.seawall.jvm.log.Text;
import io.seawall.policy.PolicyFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** A file is refused with a place and no secret, or what is printed of it reads the same again. */
class PolicyFuzzTest extends FuzzTarget {
  /** Too long for the fuzzer to guess, and made so that it is no constant for it to pick up. */
  private static final String SECRET = "zq7x".repeat(20);

  private static final Map<String, String> ENVIRONMENT = Map.of("S", SECRET, "N", "20");

  @Override
  protected List<String> samples() throws IOException {
    return List.of(
        Files.readString(Path.of("../policies-example.yaml")),
        Files.readString(Path.of("src/test/resources/policies-of-0.1.0.yaml")),
        "{mode: observe, report: '/r/${S}.yaml', metrics: '[::1]:9464', jmx: on}",
        """
        inbound:
        - &a {name: a, match: {path: [/a/**, /b], method: GET, port: 80}, mode: off}
        - {<<: *a, name: b, mode: enforce, rate-limit: 5 per 10s, max-concurrent: '${N}'}
        """,
        """
        defaults: {timeout: PT2S, retry: {statuses: [5xx, 429], budget: {refill: 10%}}}
        policies: [{name: a, match: {host: '*.b:1', class: a.**}, breaker: {open: 1m30s}}]
        """,
        """
        policies:
        - name: f
          fault: {probability: 1%, error: io}
          fallback:
            status: 200
            headers: {A: b}
            body: |
              {"a": 1}
        """,
        "policies: [{name: \"\\u00e9\", timeout: '${S}', bulkhead: '${M:auto}'}]",
        """
        fleet: {redis: 'rediss://u:${S}@m/1', sentinels: ['redis://:p@a', 'b,c:1'], name: f}
        inbound: [{name: a, rate-limit: {rate: 1/s, scope: fleet}}]
        """,
        "fleet: {redis: 'redis://r', sentinels: [], ca-file: none, name: f}",
        "fleet: {redis: 'redis://r', sentinels: none, name: f}",
        "defaults:\n  timeout:\u00a05s");
  }

  @Override
  protected void check(String text) throws InvalidPolicyException {
    PolicyFile file;
    try {
      file = PolicyReader.parse(text, ENVIRONMENT);
    } catch (InvalidPolicyException invalid) {
      assertThat(invalid.problems()).isNotEmpty();
      invalid.problems().forEach(problem -> checkMessage(problem, text));
      return;
    }
    file.warnings.forEach(warning -> checkMessage(warning, text));
    String printed = printed(file);
    // Put together from several values, a ${ would be taken for a variable the second time.
    if (!printed.contains("${")) {
      assertThat(printed(PolicyReader.parse(printed, ENVIRONMENT))).isEqualTo(printed);
    }
    String kept = String.join("\n", file.asWritten);
    assertThat(kept.contains(SECRET) && !text.contains(SECRET)).isFalse();
    assertThat(AsWritten.isSound(file.asWritten)).isTrue();
    PolicyFile again = PolicyReader.parse("mode: " + file.mode.word() + "\n" + kept, ENVIRONMENT);
    // A password that is written in the file is not kept.
    assertThat(again.outputs.canonicalText.replace("***@", "") + inbound(again))
        .isEqualTo(file.outputs.canonicalText.replace("***@", "") + inbound(file));
  }

  private static void checkMessage(String message, String text) {
    assertThat(message).matches("policies.yaml:\\d+:\\d+: .+").isEqualTo(Text.printable(message));
    assertThat(message.contains(SECRET) && !text.contains(SECRET)).isFalse();
  }

  static String printed(PolicyFile file) {
    String policies =
        file.policies.stream().map(policy -> policy.canonicalText.toString()).collect(joining());
    return ("mode: " + file.mode.word() + "\n" + file.outputs.canonicalText)
        + (policies.isEmpty() ? "" : "policies:\n" + policies)
        + (file.inbound.isEmpty() ? "" : "inbound:\n" + inbound(file));
  }

  private static String inbound(PolicyFile file) {
    return file.inbound.stream()
        .map(policy -> policy.limits.canonicalText.toString())
        .collect(joining());
  }
}
