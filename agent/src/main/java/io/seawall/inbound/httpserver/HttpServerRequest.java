package io.seawall.inbound.httpserver;

import com.sun.net.httpserver.HttpExchange;
import io.seawall.client.WeakIdentityMap;
import io.seawall.guard.Watchdog;
import io.seawall.inbound.AdmittedRequest;
import io.seawall.inbound.BlockingRequest;
import io.seawall.instrument.hook.Invocation;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** One request to the JDK's {@code HttpServer}. */
final class HttpServerRequest implements BlockingRequest {
  private static final int NO_BODY = -1;

  private final HttpExchange exchange;
  private final Invocation invocation;
  private final WeakIdentityMap<Object, RequestEnd> unanswered;

  HttpServerRequest(
      HttpExchange exchange,
      Invocation invocation,
      WeakIdentityMap<Object, RequestEnd> unanswered) {
    this.exchange = exchange;
    this.invocation = invocation;
    this.unanswered = unanswered;
  }

  @Override
  public String method() {
    return exchange.getRequestMethod();
  }

  @Override
  public String path() {
    return exchange.getRequestURI().getPath();
  }

  @Override
  public String rawPath() {
    return exchange.getRequestURI().getRawPath();
  }

  @Override
  public String prefix() {
    return exchange.getHttpContext().getPath();
  }

  @Override
  public int port() {
    return exchange.getLocalAddress().getPort();
  }

  @Override
  public @Nullable String header(String name) {
    return exchange.getRequestHeaders().getFirst(name);
  }

  @Override
  public void reject(int status, String retryAfterSeconds, Watchdog watchdog) throws IOException {
    RejectedBody.discard(exchange, watchdog);
    exchange.getResponseHeaders().set("Retry-After", retryAfterSeconds);
    exchange.sendResponseHeaders(status, NO_BODY);
    exchange.close();
  }

  @Override
  public void serve(AdmittedRequest admitted) throws Throwable {
    // The entry leads back to its key, by the permit, and so would never be collected.
    RequestEnd end = new RequestEnd(admitted, () -> unanswered.remove(exchange));
    unanswered.put(exchange, end);
    try {
      invocation.proceed();
    } catch (Throwable thrown) {
      end.giveUp();
      throw thrown;
    }
    end.handlerReturned();
  }
}
