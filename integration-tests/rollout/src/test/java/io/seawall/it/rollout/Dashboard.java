package io.seawall.it.rollout;

import static io.seawall.it.rollout.Operator.fetch;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.seawall.it.support.Eventually;
import io.seawall.it.support.Jvm;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Asks Prometheus what Grafana would ask it for the dashboard in examples. */
final class Dashboard {
  private static final Path FILE = Jvm.ROOT.resolve("examples/grafana-dashboard.json");

  private static final Pattern LABEL_VALUES = Pattern.compile("label_values\\((.*), (\\w+)\\)");
  private static final Pattern LEGEND_LABEL = Pattern.compile("\\{\\{(\\w+)}}");

  private final JsonObject json = JsonParser.parseString(Files.readString(FILE)).getAsJsonObject();
  private final Map<String, String> variables = new LinkedHashMap<>();
  private final int api;

  Dashboard(int api) throws IOException {
    this.api = api;
    variables.put("$__rate_interval", "1m");
  }

  /** With each variable at All, or else at all the values that its query gives. */
  void assertEveryQueryHasData(boolean atAll) throws IOException {
    for (JsonElement each : json.getAsJsonObject("templating").getAsJsonArray("list")) {
      JsonObject variable = each.getAsJsonObject();
      if (text(variable, "type").equals("query")) {
        String values = String.join("|", valuesOf(text(variable, "query")));
        variables.put("$" + text(variable, "name"), atAll ? text(variable, "allValue") : values);
      }
    }
    assertThat(json.getAsJsonArray("panels")).isNotEmpty();
    for (JsonElement each : json.getAsJsonArray("panels")) {
      JsonObject panel = each.getAsJsonObject();
      assertThat(text(panel.getAsJsonObject("datasource"), "uid")).isEqualTo("${datasource}");
      assertThat(panel.getAsJsonArray("targets")).isNotEmpty();
      for (JsonElement target : panel.getAsJsonArray("targets")) {
        assertHasData(target.getAsJsonObject());
      }
    }
  }

  private List<String> valuesOf(String query) throws IOException {
    Matcher call = LABEL_VALUES.matcher(query);
    assertThat(call.matches()).as(query).isTrue();
    JsonArray values =
        ask("label/" + call.group(2) + "/values?match%5B%5D=", call.group(1)).getAsJsonArray();
    assertThat(values).as(query).isNotEmpty();
    return values.asList().stream().map(JsonElement::getAsString).toList();
  }

  /** A series must have a number, and the labels that its legend names. */
  private void assertHasData(JsonObject target) {
    String query = text(target, "expr");
    String legend = target.has("legendFormat") ? text(target, "legendFormat") : "";
    List<String> labels = LEGEND_LABEL.matcher(legend).results().map(m -> m.group(1)).toList();
    Eventually.patiently(
        "there is data with " + labels + " for " + query,
        () ->
            ask("query?query=", query).getAsJsonObject().getAsJsonArray("result").asList().stream()
                .map(JsonElement::getAsJsonObject)
                .filter(series -> series.getAsJsonObject("metric").keySet().containsAll(labels))
                .anyMatch(
                    series ->
                        Double.isFinite(series.getAsJsonArray("value").get(1).getAsDouble())));
  }

  private JsonElement ask(String path, String query) throws IOException {
    String filled = query;
    for (Map.Entry<String, String> variable : variables.entrySet()) {
      filled = filled.replace(variable.getKey(), variable.getValue());
    }
    String answer = fetch(api, "/api/v1/" + path + URLEncoder.encode(filled, UTF_8));
    return JsonParser.parseString(answer).getAsJsonObject().get("data");
  }

  private static String text(JsonObject object, String key) {
    return object.get(key).getAsString();
  }
}
