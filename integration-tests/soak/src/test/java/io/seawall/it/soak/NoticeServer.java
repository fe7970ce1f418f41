package io.seawall.it.soak;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.example.bank.Client;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/** An HTTP server that stores each POST, and answers with the text of the number in the path. */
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
  private final Inbox inbox;
  private final AtomicInteger answers = new AtomicInteger();
  private volatile Mood mood = Mood.HEALTHY;

  NoticeServer(Inbox inbox) throws IOException {
    this.inbox = inbox;
    // Otherwise each response in two parts waits 40 ms for an acknowledgement.
    System.setProperty("sun.net.httpserver.nodelay", "true");
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 200);
    server.setExecutor(threads);
    server.createContext("/", this::handle);
    server.start();
  }

  int port() {
    return server.getAddress().getPort();
  }

  void become(Mood mood) {
    this.mood = mood;
  }

  private void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      int id = Integer.parseInt(exchange.getRequestURI().getPath().substring(1));
      String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
      if (exchange.getRequestMethod().equals("POST")) {
        inbox.store(body);
      }
      answer(exchange, Client.text(id).getBytes(UTF_8), mood);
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

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
  }
}
