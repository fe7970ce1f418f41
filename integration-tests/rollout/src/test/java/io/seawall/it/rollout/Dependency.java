package io.seawall.it.rollout;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/**
 * A server that answers in a few milliseconds, but for /slow, /hang, /busy and while it is told to
 * hang.
 */
final class Dependency implements AutoCloseable {
  final AtomicLong requests = new AtomicLong();
  volatile boolean hangs;

  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final HttpServer server;

  Dependency() throws IOException {
    System.setProperty("sun.net.httpserver.nodelay", "true");
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 200);
    server.setExecutor(threads);
    server.createContext("/", this::handle);
    server.start();
  }

  String address() {
    return "127.0.0.1:" + server.getAddress().getPort();
  }

  String url(String path) {
    return "http://" + address() + path;
  }

  private void handle(HttpExchange exchange) throws IOException {
    long number = requests.incrementAndGet();
    String path = exchange.getRequestURI().getPath();
    if (!hangs && !path.equals("/hang")) {
      LockSupport.parkNanos(MILLISECONDS.toNanos(number % 100 == 0 ? 80 : 2 + number % 15));
      LockSupport.parkNanos(MILLISECONDS.toNanos(path.equals("/slow") ? 200 : 0));
      try (exchange) {
        exchange.sendResponseHeaders(path.equals("/busy") ? 503 : 200, 2);
        exchange.getResponseBody().write("ok".getBytes(UTF_8));
      }
    }
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
  }
}
