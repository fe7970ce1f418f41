package io.seawall.policy.yaml;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.seawall.policy.Mode;
import io.seawall.policy.Policy;
import io.seawall.policy.PolicyFile;
import io.seawall.policy.destination.Destination;
import io.seawall.policy.match.Match;
import io.seawall.policy.settings.TimeoutSettings;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Holds docs/policy.md and policies-example.yaml to the code. */
class ReferenceTest {
  private final String reference;

  ReferenceTest() throws IOException {
    reference = Files.readString(Path.of("../docs/policy.md")).replace("\r", "");
  }

  @Test
  void hasEveryKeyWithItsDefaultAndNoOther() {
    Map<String, List<String>> expected = new TreeMap<>();
    collectRows(Keys.FILE, "", expected);
    expected.remove("defaults");
    Map<String, List<String>> documented = new TreeMap<>();
    Matcher table =
        Pattern.compile("### (.+)\n\n\\| Key \\| Default .*\n.*\n((?:\\|.*\n)+)")
            .matcher(reference);
    while (table.find()) {
      documented.put(table.group(1), table.group(2).lines().toList());
    }
    assertThat(documented).isEqualTo(expected);
  }

  @Test
  void listsTheKeysThatTakeNone() {
    assertThat(codeSpans(between("These keys take `none`:", ".")))
        .containsExactlyInAnyOrderElementsOf(
            below(Keys.FILE)
                .filter(key -> key.presence == Key.Presence.CLEARABLE)
                .map(key -> key.name)
                .distinct()
                .toList());
  }

  @Test
  void itsPatternsMatchAsItSays() throws Exception {
    for (String[] row : rows("| Pattern |")) {
      String pattern = codeSpans(row[1]).get(0);
      Match match =
          PolicyReader.parse("policies: [{name: p, match: {" + pattern + "}}]")
              .policies
              .get(0)
              .match;
      assertThat(codeSpans(row[2])).isNotEmpty().allMatch(value -> covers(match, pattern, value));
      assertThat(codeSpans(row[3])).isNotEmpty().noneMatch(value -> covers(match, pattern, value));
    }
  }

  @Test
  void itsUrlsAreReadAsItSays() {
    assertThat(rows("| URL |"))
        .allSatisfy(
            row ->
                assertThat(Destination.jdbc(codeSpans(row[1]).get(0)))
                    .hasToString(codeSpans(row[2]).get(0)));
  }

  @Test
  void itsSampleFileAndSampleErrorsAreReal() throws Exception {
    assertThat(PolicyReader.parse(between("```yaml", "```")).warnings).isEmpty();
    InvalidPolicyException thrown =
        catchThrowableOfType(
            InvalidPolicyException.class,
            () ->
                PolicyReader.parse(
                    "policies:\n  - name: p\n    mode: enforce\n    timeout: 90\n    retries: 3\n"));
    assertThat(reference).contains(thrown.getMessage());
  }

  @Test
  void theExampleSparesMigrationsAndStreamsAndHasNoWarning() throws Exception {
    PolicyFile example = PolicyReader.read(new File("../policies-example.yaml"));
    Destination database = Destination.jdbc("jdbc:postgresql://db/orders");
    Destination web = Destination.http("api.internal", 443);
    assertThat(example.warnings).isEmpty();
    assertThat(first(example, database, "", "org.flywaydb.core.Flyway").mode).isEqualTo(Mode.OFF);
    assertThat(first(example, database, "", "com.acme.Orders").name).isEqualTo("databases");
    assertThat(first(example, web, "/events/7", "com.acme.Orders").timeout.attemptNanos)
        .isEqualTo(TimeoutSettings.NONE);
    assertThat(first(example, web, "/orders", "com.acme.Orders").name).isEqualTo("other-http");
    Policy other = first(example, web, "/orders", "com.acme.Orders");
    assertThat(other.timeout.oneAttemptNanos).isEqualTo(TimeoutSettings.NONE);
    // SQS holds a long poll for 20 s.
    assertThat(other.timeout.idleNanos).isGreaterThan(30_000_000_000L);
    assertThat(other.canonicalText.toString())
        .contains("retry: off", "open: auto", "max-concurrent: auto");
  }

  private static Policy first(PolicyFile file, Destination to, String path, String caller) {
    return file.policies.stream()
        .filter(
            p ->
                p.match.coversDestination(to)
                    && p.match.coversRequest("GET", path)
                    && p.match.coversClass(caller))
        .findFirst()
        .orElseThrow();
  }

  private static boolean covers(Match match, String pattern, String value) {
    String[] address = (value + ":80").split(":(?=\\d+(:80)?$)", -1);
    return switch (pattern.substring(0, pattern.indexOf(':'))) {
      case "host" ->
          match.coversDestination(Destination.http(address[0], Integer.parseInt(address[1])));
      case "class" -> match.coversClass(value);
      case "path", "call" -> match.coversRequest("GET", value);
      default -> match.coversDestination(Destination.jdbc("jdbc:mysql://a/" + value));
    };
  }

  private static void collectRows(Key parent, String prefix, Map<String, List<String>> tables) {
    List<String> rows = new ArrayList<>();
    for (Key key : parent.children) {
      String builtIn =
          key.presence == Key.Presence.REQUIRED
              ? "required "
              : key.builtIn.isEmpty() ? "" : "`" + key.builtIn + "` ";
      rows.add("| `" + key.name + "` | " + builtIn + "| " + key.meaning + " |");
      if (!key.isLeaf()) {
        collectRows(key, parent == Keys.INBOUND ? "inbound " : "", tables);
      }
    }
    tables.put(parent == Keys.FILE ? "Top level" : prefix + parent.name, rows);
  }

  private static Stream<Key> below(Key key) {
    return Stream.concat(Stream.of(key), key.children.stream().flatMap(ReferenceTest::below));
  }

  private List<String[]> rows(String header) {
    List<String[]> rows =
        between(header, "\n\n").lines().skip(2).map(row -> row.split("\\|", -1)).toList();
    assertThat(rows).isNotEmpty();
    return rows;
  }

  private String between(String start, String end) {
    assertThat(reference).contains(start);
    int from = reference.indexOf(start) + start.length();
    return reference.substring(from, reference.indexOf(end, from));
  }

  private static List<String> codeSpans(String text) {
    return Pattern.compile("`([^`]+)`").matcher(text).results().map(span -> span.group(1)).toList();
  }
}
