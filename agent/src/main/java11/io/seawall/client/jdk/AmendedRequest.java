package io.seawall.client.jdk;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A view of a request. A builder would check each header again, and give a HEAD a body. */
final class AmendedRequest extends HttpRequest {
  private final HttpRequest original;
  private final @Nullable BodyPublisher body;
  private final @Nullable String dropped;
  private final @Nullable Duration timeout;

  private AmendedRequest(
      HttpRequest original,
      @Nullable BodyPublisher body,
      @Nullable String dropped,
      @Nullable Duration timeout) {
    this.original = original;
    this.body = body;
    this.dropped = dropped;
    this.timeout = timeout;
  }

  /** The request with this body, without this header, and with this timeout unless that is null. */
  static HttpRequest of(
      HttpRequest original,
      @Nullable BodyPublisher body,
      @Nullable String dropped,
      @Nullable Duration timeout) {
    boolean isTheSame =
        dropped == null
            && (timeout == null || original.timeout().equals(Optional.of(timeout)))
            && body == original.bodyPublisher().orElse(null);
    return isTheSame ? original : new AmendedRequest(original, body, dropped, timeout);
  }

  @Override
  public Optional<BodyPublisher> bodyPublisher() {
    return Optional.ofNullable(body);
  }

  @Override
  public HttpHeaders headers() {
    HttpHeaders all = original.headers();
    return dropped == null
        ? all
        : HttpHeaders.of(all.map(), (name, value) -> !name.equalsIgnoreCase(dropped));
  }

  @Override
  public Optional<Duration> timeout() {
    return timeout == null ? original.timeout() : Optional.of(timeout);
  }

  @Override
  public String method() {
    return original.method();
  }

  @Override
  public boolean expectContinue() {
    return original.expectContinue();
  }

  @Override
  public URI uri() {
    return original.uri();
  }

  @Override
  public Optional<HttpClient.Version> version() {
    return original.version();
  }

  @Override
  public String toString() {
    return original.toString();
  }
}
