package io.seawall.client.jdk;

import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublisher;
import java.net.http.HttpRequest.BodyPublishers;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Copies a request, which Java 11 has no method for. */
final class Requests {
  private Requests() {}

  /** The request with this body and, unless it is null, this timeout. */
  static HttpRequest with(
      HttpRequest original, @Nullable BodyPublisher body, @Nullable Duration timeout) {
    if (timeout == null && body == original.bodyPublisher().orElse(null)) {
      return original;
    }
    HttpRequest.Builder copy =
        HttpRequest.newBuilder(original.uri()).expectContinue(original.expectContinue());
    original.version().ifPresent(copy::version);
    original.timeout().ifPresent(copy::timeout);
    original.headers().map().forEach((name, values) -> values.forEach(v -> copy.header(name, v)));
    if (timeout != null) {
      copy.timeout(timeout);
    }
    String method = original.method();
    if (body == null && method.equals("GET")) {
      return copy.GET().build();
    }
    if (body == null && method.equals("DELETE")) {
      return copy.DELETE().build();
    }
    return copy.method(method, body != null ? body : BodyPublishers.noBody()).build();
  }
}
