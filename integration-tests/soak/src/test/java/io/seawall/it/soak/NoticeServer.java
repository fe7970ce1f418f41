package io.seawall.it.soak;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.example.bank.Notices;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/** The bank's HTTP dependency. It stores every POST that reaches it, however it then answers. */
final class NoticeServer implements AutoCloseable {
  enum Mood {
    HEALTHY,
    FLAKY,
    UNAVAILABLE,
    SILENT,
    STALLED_BODY
  }

  private static final long LONGER_THAN_ANY_TIMEOUT = 5_000_000_000L;

  private final HttpServer server;
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final Queue<Long> stored = new ConcurrentLinkedQueue<>();
  private final Queue<Long> altered = new ConcurrentLinkedQueue<>();
  private final AtomicInteger answers = new AtomicInteger();
  private volatile Mood mood = Mood.HEALTHY;

  NoticeServer() throws IOException {
    // Otherwise each response in two parts waits 40 ms for an acknowledgement.
    System.setProperty("sun.net.httpserver.nodelay", "true");
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 200);
    server.setExecutor(threads);
    server.createContext("/", this::handle);
    server.createContext("/slow", NoticeServer::handleSlowly);
    server.start();
  }

  int port() {
    return server.getAddress().getPort();
  }

  void become(Mood mood) {
    this.mood = mood;
  }

  List<Long> stored() {
    return List.copyOf(stored);
  }

  /** The notices that arrived with another body than the one they were written with. */
  List<Long> altered() {
    return List.copyOf(altered);
  }

  private void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      long id = Long.parseLong(exchange.getRequestURI().getPath().substring(1));
      String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
      if (exchange.getRequestMethod().equals("POST")) {
        (body.equals(Notices.text(id)) ? stored : altered).add(id);
      }
      answer(exchange, Notices.text(id).getBytes(UTF_8), mood);
    }
  }

  private void answer(HttpExchange exchange, byte[] body, Mood mood) throws IOException {
    if (mood == Mood.SILENT) {
      LockSupport.parkNanos(LONGER_THAN_ANY_TIMEOUT);
    }
    boolean refuses =
        mood == Mood.UNAVAILABLE || (mood == Mood.FLAKY && answers.incrementAndGet() % 3 == 0);
    exchange.sendResponseHeaders(refuses ? 503 : 200, 0);
    exchange.getResponseBody().write(body, 0, 100);
    exchange.getResponseBody().flush();
    if (mood == Mood.STALLED_BODY) {
      LockSupport.parkNanos(LONGER_THAN_ANY_TIMEOUT);
    }
    exchange.getResponseBody().write(body, 100, body.length - 100);
  }

  private static void handleSlowly(HttpExchange exchange) throws IOException {
    try (exchange) {
      LockSupport.parkNanos(700_000_000);
      exchange.sendResponseHeaders(200, -1);
    }
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
  }
}
