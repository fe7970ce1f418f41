package io.seawall.it.traces;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.yaml.snakeyaml.Yaml;

/**
 * A span as the exporter {@code logging-otlp} prints it. Its events are Seawall's only, each as its
 * attributes and its {@code name}.
 */
record Span(
    String trace,
    String id,
    String parent,
    String name,
    int kind,
    boolean failed,
    List<Map<String, String>> events) {
  static final int INTERNAL = 1;
  static final int SERVER = 2;
  static final int CLIENT = 3;
  private static final int ERROR = 2;

  static Stream<Span> in(String line) {
    Map<String, Object> batch = new Yaml().load(line.substring(line.indexOf('{')));
    return list(batch, "scopeSpans").flatMap(scope -> list(scope, "spans")).map(Span::of);
  }

  /** Such as {@code timeout} for {@code seawall.timeout}. */
  List<String> eventNames() {
    return events.stream().map(event -> event.get("name").substring("seawall.".length())).toList();
  }

  private static Span of(Map<String, Object> span) {
    return new Span(
        (String) span.get("traceId"),
        (String) span.get("spanId"),
        (String) span.get("parentSpanId"),
        (String) span.get("name"),
        (Integer) span.get("kind"),
        Integer.valueOf(ERROR).equals(((Map<?, ?>) span.get("status")).get("code")),
        list(span, "events")
            .map(Span::event)
            .filter(e -> e.get("name").startsWith("seawall."))
            .toList());
  }

  private static Map<String, String> event(Map<String, Object> event) {
    Map<String, String> flat = new HashMap<>(Map.of("name", (String) event.get("name")));
    list(event, "attributes")
        .forEach(
            pair ->
                flat.put(
                    (String) pair.get("key"),
                    String.valueOf(((Map<?, ?>) pair.get("value")).values().iterator().next())));
    return flat;
  }

  @SuppressWarnings("unchecked")
  private static Stream<Map<String, Object>> list(Map<String, Object> parent, String key) {
    return ((List<Map<String, Object>>) parent.getOrDefault(key, List.of())).stream();
  }
}
