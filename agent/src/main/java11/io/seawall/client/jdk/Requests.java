package io.seawall.client.jdk;

import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublisher;
import org.jspecify.annotations.Nullable;

/** Copies a request, which Java 11 has no method for. */
final class Requests {
  private Requests() {}

  /** The request with this body. */
  static HttpRequest with(HttpRequest original, @Nullable BodyPublisher body) {
    if (body == null || body == original.bodyPublisher().orElse(null)) {
      return original;
    }
    HttpRequest.Builder copy =
        HttpRequest.newBuilder(original.uri()).expectContinue(original.expectContinue());
    original.version().ifPresent(copy::version);
    original.timeout().ifPresent(copy::timeout);
    original.headers().map().forEach((name, values) -> values.forEach(v -> copy.header(name, v)));
    return copy.method(original.method(), body).build();
  }
}
