package io.seawall.policy.settings;

import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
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
    Map<String, String> pairs = new LinkedHashMap<>();
    for (String pair : fallback.list("headers")) {
      pairs.put(pair.substring(0, pair.indexOf(':')), pair.substring(pair.indexOf(':') + 2));
    }
    headers = Collections.unmodifiableMap(pairs);
    body = fallback.has("body") ? fallback.text("body") : "";
    methods = Collections.unmodifiableSet(new HashSet<>(fallback.list("methods")));
  }
}
