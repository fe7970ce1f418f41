package io.seawall.client.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Collections.singletonMap;

import io.seawall.guard.Problem;
import io.seawall.policy.settings.FallbackSettings;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A response that no server sent, for one call: a fallback, or an injected status. */
public final class Canned {
  public static final String REASON_PHRASE = "Seawall";

  private static final String CONTENT_TYPE = "content-type";

  public final int status;
  public final Map<String, String> headers;

  /** False where HTTP allows none, which Apache's clients tell from an empty one. */
  public final boolean hasBody;

  public final byte[] body;

  private Canned(int status, Map<String, String> headers, String text, String method) {
    this.status = status;
    this.headers = new LinkedHashMap<>(headers);
    byte[] bytes = text.getBytes(UTF_8);
    boolean hasLength = status != 204 && status != 304;
    if (hasLength) {
      this.headers.put("Content-Length", Integer.toString(bytes.length));
    }
    hasBody = hasLength && !method.equals("HEAD");
    body = hasBody ? bytes : new byte[0];
  }

  static Canned fallback(FallbackSettings settings, String reason, String method) {
    Canned response = new Canned(settings.status, settings.headers, settings.body, method);
    response.headers.put("Seawall-Fallback", reason);
    return response;
  }

  static Canned injected(int status, Problem fault, String method) {
    return new Canned(
        status, singletonMap(CONTENT_TYPE, "text/plain; charset=utf-8"), fault.message(), method);
  }

  public @Nullable String contentType() {
    return headers.get(CONTENT_TYPE);
  }
}
