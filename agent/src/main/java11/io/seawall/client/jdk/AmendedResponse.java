package io.seawall.client.jdk;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublisher;
import java.net.http.HttpResponse;
import java.util.Optional;
import javax.net.ssl.SSLSession;

/**
 * A response as the application would have got it: with the body that its handler made of one that
 * was held back, and with its own publisher and timeout in a request that we sent a copy of.
 */
final class AmendedResponse implements HttpResponse<Object> {
  private final HttpResponse<Object> response;
  private final Object body;
  private final HttpRequest original;

  AmendedResponse(HttpResponse<Object> response, Object body, HttpRequest original) {
    this.response = response;
    this.body = body;
    this.original = original;
  }

  @Override
  public Object body() {
    return body;
  }

  @Override
  public int statusCode() {
    return response.statusCode();
  }

  @Override
  public HttpRequest request() {
    HttpRequest sent = response.request();
    // A redirect may have dropped the body.
    BodyPublisher publisher =
        sent.bodyPublisher().flatMap(any -> original.bodyPublisher()).orElse(null);
    return AmendedRequest.of(sent, publisher, null, original.timeout().orElse(null));
  }

  @Override
  public Optional<HttpResponse<Object>> previousResponse() {
    return response
        .previousResponse()
        .map(earlier -> new AmendedResponse(earlier, earlier.body(), original));
  }

  @Override
  public HttpHeaders headers() {
    return response.headers();
  }

  @Override
  public Optional<SSLSession> sslSession() {
    return response.sslSession();
  }

  @Override
  public URI uri() {
    return response.uri();
  }

  @Override
  public HttpClient.Version version() {
    return response.version();
  }

  /** An override from Java 25 on. */
  public Optional<?> connectionLabel() throws ReflectiveOperationException {
    return (Optional<?>) HttpResponse.class.getMethod("connectionLabel").invoke(response);
  }

  @Override
  public String toString() {
    return response.toString();
  }
}
