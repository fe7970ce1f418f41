package io.seawall.policy.yaml;

import static org.assertj.core.api.Assertions.assertThat;

import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.yaml.snakeyaml.Yaml;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Holds docs/policy.schema.json to the key table. -Dschema=write rewrites it. */
class SchemaTest {
  private static final Path FILE = Path.of("../docs/policy.schema.json");
  private static final JsonMapper JSON = JsonMapper.shared();
  private static final List<Object> SWITCH = List.of("on", "off", "yes", "no", true, false);

  @Test
  void theFileFollowsTheKeyTable() throws IOException {
    Map<String, Object> schema = new LinkedHashMap<>();
    schema.put("$schema", "http://json-schema.org/draft-07/schema#");
    schema.put("title", "Seawall policy file");
    schema.putAll(mapping(Keys.FILE));
    if ("write".equals(System.getProperty("schema"))) {
      Files.writeString(
          FILE, JSON.writerWithDefaultPrettyPrinter().writeValueAsString(schema) + "\n");
    }
    assertThat(JSON.readTree(FILE))
        .as("run with -Dschema=write")
        .isEqualTo(JSON.valueToTree(schema));
  }

  @Test
  void acceptsEveryFileInTheDocsAsTheAgentDoes() throws Exception {
    List<String> files =
        new ArrayList<>(List.of(Files.readString(Path.of("../policies-example.yaml"))));
    Map<String, Map<String, String>> configMap =
        new Yaml()
            .load(Files.readString(Path.of("../examples/kubernetes.yaml")).split("\n---", -1)[0]);
    files.add(configMap.get("data").get("policies.yaml"));
    try (Stream<Path> docs = Files.list(Path.of("../docs"))) {
      for (Path page :
          Stream.concat(
                  docs.filter(path -> path.toString().endsWith(".md")),
                  Stream.of(Path.of("../README.md")))
              .toList()) {
        Pattern.compile("(?s)```yaml\\s(.*?)```")
            .matcher(Files.readString(page))
            .results()
            .forEach(block -> files.add(block.group(1)));
      }
    }
    assertThat(files)
        .hasSizeGreaterThan(4)
        .allSatisfy(
            file -> {
              PolicyReader.parse(file, Map.of("SEAWALL_REDIS", "redis://redis"));
              assertThat(accepts(file)).as(file).isTrue();
            });
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "policy: []",
        "mode: loud",
        "policies: [{timeout: 1s}]",
        "policies: [{name: a, timeout: 5}]",
        "defaults: {retry: 3}",
        "defaults: {name: a}"
      })
  void refusesCommonMistakes(String file) throws IOException {
    assertThat(accepts(file)).isFalse();
  }

  private static boolean accepts(String yaml) throws IOException {
    return SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_7)
        .getSchema(Files.readString(FILE))
        .validate(JSON.<JsonNode>valueToTree(new Yaml().load(yaml)))
        .isEmpty();
  }

  private static Map<String, Object> mapping(Key parent) {
    Map<String, Object> properties = new LinkedHashMap<>();
    parent.children.forEach(key -> properties.put(key.name, described(key)));
    Map<String, Object> schema =
        new TreeMap<>(
            Map.of("type", "object", "additionalProperties", false, "properties", properties));
    // A section's required keys may be inherited.
    if (parent.shape == Key.Shape.ITEMS) {
      schema.put("required", List.of("name"));
    }
    return schema;
  }

  private static Map<String, Object> described(Key key) {
    List<Object> forms =
        new ArrayList<>(
            switch (key.shape) {
              case VALUE -> values(key.kind);
              case LIST ->
                  Stream.concat(
                          values(key.kind).stream(),
                          Stream.of(array(Map.of("anyOf", values(key.kind)))))
                      .toList();
              case PAIRS -> List.of(Map.of("type", "object"));
              case GROUP -> List.of(mapping(key));
              case SECTION -> List.of(mapping(key), Map.of("enum", SWITCH));
              case ITEMS -> List.of(array(mapping(key)));
            });
    if (key.shortForm != null) {
      forms.addAll(values(key.kind));
    }
    if (key.presence == Key.Presence.CLEARABLE) {
      forms.add(Map.of("const", "none"));
    }
    Map<String, Object> schema = new LinkedHashMap<>();
    schema.put(
        "description",
        key.meaning + (key.builtIn.isEmpty() ? "" : " Default: " + key.builtIn + "."));
    schema.put("anyOf", forms);
    return schema;
  }

  private static Object array(Object items) {
    return new TreeMap<>(Map.of("type", "array", "items", items));
  }

  private static List<Object> values(Kind kind) {
    Object variable = new TreeMap<>(Map.of("type", "string", "pattern", "\\$\\{"));
    return switch (kind) {
      case SWITCH -> List.of(Map.of("enum", SWITCH), variable);
      case MODE, AUDIENCE, JITTER ->
          List.of(Map.of("enum", kind.words()), Map.of("const", false), variable);
      case FORCE, SCOPE, PROTOCOL, METHOD -> List.of(Map.of("enum", kind.words()), variable);
      case DURATION, WAIT, PERIOD, RATE, PERCENT -> List.of(Map.of("type", "string"));
      default -> List.of(Map.of("type", List.of("string", "number")));
    };
  }
}
