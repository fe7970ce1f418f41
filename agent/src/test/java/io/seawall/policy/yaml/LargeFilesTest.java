package io.seawall.policy.yaml;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.seawall.policy.Policy;
import io.seawall.policy.PolicyFile;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What keeps a file's cost in proportion. SmallHeapIT reads large files in small heaps. */
class LargeFilesTest {
  @Test
  void whatIsInheritedOrAliasedIsKeptOnce() throws Exception {
    List<Policy> policies =
        PolicyReader.parse(
                """
                defaults: {fallback: {status: 200, body: &text "${UNSET:a} b", headers: {A: b}}}
                policies:
                  - {name: inherits, match: {host: a}}
                  - {name: aliases, fallback: {body: *text}}
                """)
            .policies;
    assertThat(policies.get(1).fallback.body)
        .isEqualTo("a b")
        .isSameAs(policies.get(0).fallback.body);
    assertThat(policies.get(1).fallback.headers).containsEntry("a", "b").hasSize(1);
  }

  @Test
  void theSearchForErrorsEndsAfterAThousandAndSaysSo() {
    String file = "policies: [{name: a, match: {method: [" + "x,".repeat(5000) + "]}}]";
    List<String> problems =
        catchThrowableOfType(InvalidPolicyException.class, () -> PolicyReader.parse(file))
            .problems();
    assertThat(problems).hasSize(1001).last().asString().contains("further errors");
  }

  @Test
  void settingsThatAliasesMakeLongerThanAnyFileAreNotKeptForTheReport() throws Exception {
    String first = "inbound:\n- {name: a, match: {path: &p /" + "x".repeat(990) + "}}\n";
    PolicyFile file =
        PolicyReader.parse(
            IntStream.range(0, 3200)
                .mapToObj("- {name: p%d, match: {path: *p}}\n"::formatted)
                .collect(joining("", first, "")));
    assertThat(file.inbound).hasSize(3201);
    assertThat(file.asWritten).isEmpty();
  }

  @Test
  void patternsTooCostlyToCompareHideOnlyTheirEquals() throws Exception {
    String deep = "/**".repeat(320);
    PolicyFile file =
        PolicyReader.parse(
            """
            defaults: {timeout: 1s, bulkhead: 1}
            policies:
              - {name: a, match: {path: "%1$s"}}
              - {name: b, match: {path: "%1$s/b"}}
              - {name: c, match: {path: "%1$s", method: GET}}
            """
                .formatted(deep));
    assertThat(file.warnings).singleElement().asString().contains(":5:", "never used");
  }
}
