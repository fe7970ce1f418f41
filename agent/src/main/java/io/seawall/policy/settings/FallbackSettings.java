package io.seawall.policy.settings;

import java.util.Collections;
import java.util.Map;
import java.util.Set;

/** The {@code fallback} section. */
public final class FallbackSettings {
  public final int status;
  public final Map<String, String> headers;
  public final String body;

  /** In upper case. */
  public final Set<String> methods;

  public FallbackSettings(
      int status, Map<String, String> headers, String body, Set<String> methods) {
    this.status = status;
    this.headers = Collections.unmodifiableMap(headers);
    this.body = body;
    this.methods = Collections.unmodifiableSet(methods);
  }
}
