package io.seawall.policy.settings;

import java.util.AbstractMap;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The {@code fallback} section. */
public final class FallbackSettings {
  public final int status;
  public final Map<String, String> headers;
  public final String body;

  /** In upper case. */
  public final Set<String> methods;

  public FallbackSettings(Section fallback) {
    status = fallback.count("status");
    headers = new Headers(fallback.list("headers"));
    body = fallback.has("body") ? fallback.text("body") : "";
    methods = Collections.unmodifiableSet(new HashSet<>(fallback.list("methods")));
  }

  /** A view, since each of 10,000 policies may inherit the same list. */
  private static final class Headers extends AbstractMap<String, String> {
    private final List<String> namesAndValues;

    Headers(List<String> namesAndValues) {
      this.namesAndValues = namesAndValues;
    }

    @Override
    public Set<Map.Entry<String, String>> entrySet() {
      Map<String, String> pairs = new LinkedHashMap<>();
      for (int i = 0; i < namesAndValues.size(); i += 2) {
        pairs.put(namesAndValues.get(i), namesAndValues.get(i + 1));
      }
      return Collections.unmodifiableMap(pairs).entrySet();
    }
  }
}
