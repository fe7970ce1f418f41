package io.seawall.client.jdk;

import io.seawall.client.http.DeadlineHeader;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublisher;
import java.net.http.HttpRequest.BodyPublishers;
import org.jspecify.annotations.Nullable;

/** Copies a request, which Java 11 has no method for. */
final class Requests {
  private Requests() {}

  /** The request with this body and this header. */
  static HttpRequest with(
      HttpRequest original, @Nullable BodyPublisher body, @Nullable DeadlineHeader deadline) {
    if (deadline == null && body == original.bodyPublisher().orElse(null)) {
      return original;
    }
    HttpRequest.Builder copy =
        HttpRequest.newBuilder(original.uri()).expectContinue(original.expectContinue());
    original.version().ifPresent(copy::version);
    original.timeout().ifPresent(copy::timeout);
    original.headers().map().forEach((name, values) -> values.forEach(v -> copy.header(name, v)));
    if (deadline != null) {
      copy.setHeader(deadline.name, deadline.value);
    }
    // An empty body is not the same as none: later JDKs send it with a Content-Length.
    if (body == null && original.method().equals("GET")) {
      return copy.GET().build();
    }
    if (body == null && original.method().equals("DELETE")) {
      return copy.DELETE().build();
    }
    return copy.method(original.method(), body != null ? body : BodyPublishers.noBody()).build();
  }
}
