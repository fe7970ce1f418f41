package com.example.chain;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URL;
import java.util.Random;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;

/**
 * A service on a bounded pool, with no defence of its own. /chain calls the next service, or is the
 * end of the chain; /local needs nobody; /work needs one of four slots for 20 ms.
 */
public final class Service {
  private final String next = System.getProperty("next");
  private final long thinkingMillis = Long.getLong("thinking", 0);
  private final Semaphore slots = new Semaphore(4, true);
  private final AtomicLong chainRequests = new AtomicLong();
  private final Random random = new Random(1);
  private volatile long stalledUntil = System.nanoTime();
  private volatile int failingPercent;

  private Service() {}

  public static void main(String[] arguments) throws IOException {
    System.setProperty("sun.net.httpserver.nodelay", "true");
    System.setProperty("http.maxConnections", "100");
    Service service = new Service();
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 4000);
    server.setExecutor(Executors.newFixedThreadPool(Integer.getInteger("workers", 40)));
    server.createContext("/", service::handle);
    server.start();
    System.out.println(server.getAddress().getPort());
    BufferedReader orders = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String order = orders.readLine(); order != null; order = orders.readLine()) {
      String[] words = order.split(" ", -1);
      if (words[0].equals("stall")) {
        service.stalledUntil = System.nanoTime() + SECONDS.toNanos(Long.parseLong(words[1]));
      } else if (words[0].equals("fail")) {
        service.failingPercent = Integer.parseInt(words[1]);
      }
      System.out.println(service.chainRequests.get());
    }
    System.exit(0);
  }

  private void handle(HttpExchange exchange) throws IOException {
    int status = 200;
    String answer = "ok";
    try {
      if (exchange.getRequestURI().getPath().equals("/work")) {
        slots.acquire();
        Thread.sleep(20);
        slots.release();
      } else if (exchange.getRequestURI().getPath().equals("/chain")) {
        answer = exchange.getRequestHeaders().getFirst("X-Timeout-Ms") + " " + callNext();
      }
    } catch (IOException | InterruptedException failure) {
      status = 503;
    }
    byte[] body = answer.getBytes(UTF_8);
    exchange.sendResponseHeaders(status, body.length);
    try (OutputStream out = exchange.getResponseBody()) {
      out.write(body);
    }
  }

  private String callNext() throws IOException, InterruptedException {
    chainRequests.incrementAndGet();
    Thread.sleep(thinkingMillis);
    NANOSECONDS.sleep(stalledUntil - System.nanoTime());
    if (random.nextInt(100) < failingPercent) {
      throw new IOException("failing as ordered");
    }
    if (next == null) {
      return "";
    }
    HttpURLConnection call = (HttpURLConnection) new URL(next).openConnection();
    if (call.getResponseCode() != 200) {
      if (call.getErrorStream() != null) {
        call.getErrorStream().close();
      }
      throw new IOException("the next service failed");
    }
    try (BufferedReader body =
        new BufferedReader(new InputStreamReader(call.getInputStream(), UTF_8))) {
      return body.readLine();
    }
  }
}
