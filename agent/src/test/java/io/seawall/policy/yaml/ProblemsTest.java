package io.seawall.policy.yaml;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ProblemsTest {
  private static final String SECRET = "zq7x";
  private static final Map<String, String> ENVIRONMENT = Map.of("SECRET", SECRET, "PIN", "7391");

  /** Each row is the third line of a file, within a policy; ~ starts a further line. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      timeout: 90 | 3:12 | 90s or 90ms
      timeout: 0 | 3:12 | from 1ms
      timeout: 0.4ms | 3:12 | from 1ms
      timeout: -1s | 3:12 | '-1s' is not valid
      timeout: 1,5s | 3:12 | a duration
      timeout: 1s 2s | 3:12 | a duration
      timeout: 99999999999999999999h | 3:12 | to 720h
      timeout: {seconds: 4} | 3:13 | timeout: 4s
      timeout: {attempt:2s} | 3:13 | a space after the colon
      timeout.attempt: 2s | 3:3 | nest keys
      timeout: | 3:11 | has no value
      timeout: [1s] | 3:12 | is a list
      timeout: {attempt: 2s, total: 1s} | 3:33 | total is below the attempt
      timout: 1s | 3:3 | did you mean 'timeout'?
      circuitBreaker: on | 3:3 | did you mean 'breaker'?
      attempts: 3 | 3:3 | it belongs in retry
      host: a | 3:3 | it belongs in match
      match: {port: 80} | 3:11 | the keys here are host
      match:~  host: a~  timeout: 1s | 5:5 | in a policy
      on: 1 | 3:3 | unknown key 'on'
      rate-limit: 5 | 3:15 | add a period, as in 5/s
      rate-limit: 5/ | 3:15 | such as 100/s
      rate-limit: 0/s | 3:15 | from 1/h
      rate-limit: {burst: 5} | 3:15 | rate is missing
      fallback: on | 3:13 | status is missing
      fallback: {status: 5xx} | 3:22 | one status
      fallback: {status: 204, body: x} | 3:13 | has no body
      fallback: {status: 200, body: {a: 1}} | 3:33 | in quotes if it is JSON
      fallback: {status: 200, headers: [a]} | 3:36 | not a mapping
      fallback: {status: 200, headers: {a: 1, A: 2}} | 3:43 | is repeated
      fallback: {status: 200, headers: {Content-Length: 1}} | 3:37 | remove it
      fallback: {status: 200, headers: {a: "b\\r\\nc: d"}} | 3:40 | in ASCII
      match: {protocol: jdbc}~fallback: {status: 200} | 3:10 | fallback is for HTTP
      fault: {probability: 5%} | 3:10 | does nothing
      fault: {probability: 5%, error: 200} | 3:35 | or io
      breaker: {force: on} | 3:20 | open, closed or none
      mode: watch | 3:9 | enforce, observe or off
      retry: 3 | 3:10 | retry: {attempts: 3}
      retry: on~Retry: off | 4:3 | repeated, first on line 3
      retry: {maxAttempts: 2} | 3:11 | did you mean 'attempts'?
      retry: {attempts: 0} | 3:21 | a whole number
      retry: {attempts: 2.5} | 3:21 | a whole number
      retry: {attempts: none} | 3:21 | a whole number
      retry: {multiplier: NaN} | 3:23 | a number from 1
      retry: {backoff: 2s, max-backoff: 1s} | 3:37 | max-backoff is below
      retry: {statuses: [503, 600]} | 3:27 | a status such as
      retry: {methods: [GTE]} | 3:21 | did you mean GET?
      retry:~  statuses: 502, 503 | 4:15 | in brackets
      breaker: {failure-rate: 50} | 3:27 | such as 50%
      breaker: {failure-rate: 0.25} | 3:27 | such as 25%
      breaker: {failure-rate: 101%} | 3:27 | up to 100%
      breaker: {failure-rate: none, consecutive-failures: none} | 3:12 | can never open
      bulkhead: on | 3:13 | max-concurrent is missing
      bulkhead: many | 3:13 | or auto
      match: a.internal | 3:10 | host, class
      match: {host: []} | 3:17 | matches nothing
      match: {host: none} | 3:17 | quote it
      match: {host: a, b} | 3:20 | in brackets
      match: {host: "https://a/b"} | 3:17 | the host alone
      match: {host: "a:0"} | 3:17 | a host such as
      match: {host: “a”} | 3:17 | curly
      match: {host: *.example.test} | 3:17 | quote a pattern
      match:~  host: * | 4:11 | quote a pattern
      match:~  host: [::1]:8080 | 4:12 | "[::1]:8080"
      match:~  host: [::1] | 4:12 | "[::1]:8080"
      match: {host: [::1]:8080} | 3:18 | "[::1]:8080"
      match: {host: ${HOST}} | 3:18 | "${NAME}"
      match: {host: !a.internal } | 3:17 | tags
      match: {class: com/acme/A} | 3:18 | a class such as
      match: {path: orders} | 3:17 | a path such as
      match: {path: "/a?b"} | 3:17 | leave out the query
      match: {protocol: jdbc, path: /a} | 3:10 | no call has both
      match: {protocol: http, database: d} | 3:10 | no call has both protocol: http and database
      match: {method: GET, database: d} | 3:10 | no call has both
      match: &m {<<: *m} | 3:10 | cannot merge
      timeout: ${UNSET} | 3:12 | UNSET is not set
      timeout: ${UNSET | 3:12 | unclosed
      timeout: !!java.io.File x | 3:12 | tags
      timeout: "1s | 3:12 | never closed
      timeout: "\\UFFFFFFFF" | 3:15 | single quotes
      timeout: {attempt: 1s~retry: on | 4:8 | began on line 3
      timeout:1s~retry: on | 3:3 | a colon and a space
      retry: on~  timeout: 1s | 4:12 | line it up
      """)
  void saysWhereAndHowToMend(String lines, String position, String advice) {
    assertThat(problems("policies:\n- name: p\n  " + lines.replace("~", "\n  ") + "\n"))
        .singleElement()
        .asString()
        .startsWith("policies.yaml:" + position + ": ")
        .contains("; ", advice);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      `` | 1:1 | empty
      `# nothing` | 1:1 | empty
      - name: p | 1:1 | is a list
      version: 2 | 1:10 | write 1
      timeout: 1s | 1:1 | it belongs in defaults or in a policy
      defaults: {match: {host: a}} | 1:12 | it belongs in a policy
      policies: {name: p} | 1:11 | a dash before each item
      policies: [p] | 1:12 | has no keys
      policies: [{timeout: 1s}] | 1:12 | name is missing
      policies: [{name: "a\\nb"}] | 1:19 | printable
      policies:~- name: p~- name: p | 3:3 | line 2 has the same name
      policies:~- &p {name: p}~- {<<: *p} | 3:3 | line 2 has the same name
      policies:~  - name: p~   retry: on | 3:4 | indentation
      policies:~\t- name: p | 2:1 | tab
      version:\u00a01~# a comment~mode: off | 1:9 | no-break space
      mode: off~---~mode: off | 3:1 | second YAML document
      mode: o\007ff | 1:8 | U+0007
      """)
  void explainsAFileOfTheWrongShape(String lines, String position, String advice) {
    assertThat(problems(lines.replace('~', '\n')))
        .singleElement()
        .asString()
        .startsWith("policies.yaml:" + position + ": ")
        .contains("; ", advice);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      defaults:~  timeout:\u00a05s | 2:11 | no-break space (U+00A0)
      defaults: \u00a0~  timeout: 5s | 1:11 | no-break space (U+00A0)
      defaults: {timeout: 5s}\u202f | 1:24 | narrow no-break space (U+202F)
      policies:~-\u3000name: p | 2:2 | ideographic space (U+3000)
      jmx: on\u00a0# a comment | 1:8 | no-break space (U+00A0)
      policies: [{name: p, match: {host: [a,\u00a0'b']}}] | 1:39 | no-break space (U+00A0)
      """)
  void namesWhatOnlyLooksLikeASpace(String lines, String position, String name) {
    assertThat(problems(lines.replace('~', '\n')))
        .anyMatch(
            line -> line.startsWith("policies.yaml:" + position + ": YAML takes this " + name));
  }

  @Test
  void onlyWarnsOfSuchASpaceInAValidFile() throws InvalidPolicyException {
    assertThat(PolicyReader.parse("report: r.yaml\u00a0# a comment").warnings)
        .anyMatch(line -> line.contains(":1:15: warning: YAML takes this no-break space"));
    assertThat(PolicyReader.parse("report: 'r.yaml\u00a0# a name'").warnings)
        .noneMatch(line -> line.contains("no-break"));
  }

  @Test
  void namesAMarkdownFence() {
    assertThat(problems("```yaml\nmode: off\n```"))
        .singleElement()
        .asString()
        .contains("Markdown fence");
  }

  @Test
  void reportsEveryProblemOnceAndInOrder() {
    assertThat(
            problems(
                """
        policies:
          - name: a
            retry: &shared {attempts: many}
            timeout: 5
          - bulkhead: -1
            retry: *shared
        colour: red
        """))
        .map(line -> line.split(":", -1)[1])
        .containsExactly("3", "4", "5", "5", "7");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "timeout: '${SECRET}'",
        "timeout: '${PIN}'",
        "retry: '${PIN}'",
        "mode: '${SECRET}'",
        "match: {host: '${SECRET}/'}",
        "match: {host: 'https://app:zq7x@a'}",
        "match: {database: 'jdbc:mysql://a?password=zq7x'}",
        "match: {path: '/a?token=zq7x'}",
        "retry: {idempotency-header: 'Bearer zq7x'}",
        "password: zq7x",
        "'app:zq7x@a': 1",
        "a: b: zq7x",
        "a: *zq7x",
        "a: !zq7x! b"
      })
  void repeatsNoSecret(String keys) {
    assertThat(problems("policies: [{name: p, " + keys + "}]"))
        .noneMatch(line -> line.contains(SECRET) || line.contains("7391"));
  }

  @Test
  void namesWhatIsWrongWithTheFileItself(@TempDir Path directory) throws IOException {
    Path file = directory.resolve("p.yaml");
    assertThatThrownBy(() -> PolicyReader.read(file.toFile()))
        .hasMessageStartingWith(file + ":1:1: there is no such file");
    assertThatThrownBy(() -> PolicyReader.read(directory.toFile()))
        .hasMessageContaining("is a directory");
    Files.writeString(file, "mode: off", StandardCharsets.UTF_16);
    assertThatThrownBy(() -> PolicyReader.read(file.toFile()))
        .hasMessageContaining("save it as UTF-8");
    Files.writeString(file, "policies: [name: café]", StandardCharsets.ISO_8859_1);
    assertThatThrownBy(() -> PolicyReader.read(file.toFile()))
        .hasMessageContaining(":1:18: the value of name is not UTF-8");
    Files.writeString(file, "\n".repeat(3 * 1024 * 1024 + 1));
    assertThatThrownBy(() -> PolicyReader.read(file.toFile()))
        .hasMessageContaining("larger than 3 MiB");
  }

  @Test
  void refusesWhatIsPastALimit() throws Exception {
    StringBuilder most = new StringBuilder("policies:\n");
    for (int i = 0; i < 10_000; i++) {
      most.append("- name: p").append(i).append('\n');
    }
    assertThat(PolicyReader.parse(most.toString()).policies).hasSize(10_000);
    assertThat(problems(most + "- name: last"))
        .singleElement()
        .asString()
        .contains("10,000 policies");
    assertThat(problems("[".repeat(10_000))).singleElement().asString().contains("50 levels");
    assertThat(problems("a: &a []\nb: [" + "*a,".repeat(51) + "]"))
        .singleElement()
        .asString()
        .contains("50 aliases");
    assertThat(problems("#".repeat(3_000_000)))
        .singleElement()
        .asString()
        .contains(":1:1: this text is too long");
    assertThat(problems("mode: " + "x".repeat(1001)))
        .singleElement()
        .asString()
        .contains("1000 characters");
  }

  @Test
  void aMangledFileIsReadOrExplainedAndNothingElse() throws IOException {
    String example =
        Files.readString(Path.of("../policies-example.yaml")).replaceAll("(?m)^ *#.*\n", "");
    String noise = "{}[]:,-&*!|>'\"%@`#?~$\\ \n\t.0x";
    Random random = new Random(4);
    int refused = 0;
    for (int i = 0; i < 1_500; i++) {
      StringBuilder text = new StringBuilder(example);
      int at = random.nextInt(text.length());
      text.replace(at, at + random.nextInt(12), "" + noise.charAt(random.nextInt(noise.length())));
      try {
        PolicyReader.parse(text.toString());
      } catch (InvalidPolicyException e) {
        assertThat(e.problems())
            .isNotEmpty()
            .allMatch(line -> line.matches("policies.yaml:\\d+:\\d+: .+; .+"));
        refused++;
      }
    }
    assertThat(refused).isBetween(1_000, 1_499);
  }

  private static List<String> problems(String text) {
    InvalidPolicyException thrown =
        catchThrowableOfType(
            InvalidPolicyException.class, () -> PolicyReader.parse(text, ENVIRONMENT));
    assertThat(thrown).as("the refusal").isNotNull();
    return thrown.problems();
  }
}
