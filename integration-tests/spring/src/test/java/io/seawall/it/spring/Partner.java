package io.seawall.it.spring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/** The one host that the store calls. A path's first word says how it behaves. */
final class Partner implements AutoCloseable {
  static final int SLOW_SECONDS = 4;

  private final HttpServer server =
      HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 200);
  private final Map<String, Integer> requests = new ConcurrentHashMap<>();

  Partner() throws IOException {
    server.createContext("/", this::handle);
    server.start();
  }

  String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort() + "/";
  }

  int requestsTo(String path) {
    return requests.getOrDefault("/" + path, 0);
  }

  private void handle(HttpExchange exchange) throws IOException {
    String path = exchange.getRequestURI().getPath();
    requests.merge(path, 1, Integer::sum);
    if (path.startsWith("/slow")) {
      CompletableFuture.delayedExecutor(SLOW_SECONDS, SECONDS).execute(() -> answer(exchange, 200));
    } else if (path.startsWith("/stall")) {
      exchange.sendResponseHeaders(200, 1000);
      exchange.getResponseBody().write('x');
      exchange.getResponseBody().flush();
    } else if (!path.startsWith("/silent")) {
      answer(exchange, path.startsWith("/unavailable") ? 503 : 200);
    }
  }

  private static void answer(HttpExchange exchange, int status) {
    try (exchange) {
      exchange.sendResponseHeaders(status, 0);
      exchange.getResponseBody().write("answered".getBytes(UTF_8));
    } catch (IOException ignored) {
      // The caller has timed out and gone.
    }
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
