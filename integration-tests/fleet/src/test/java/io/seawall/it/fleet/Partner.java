package io.seawall.it.fleet;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;

/** A destination of its own, which notes each call that reaches it. Its path picks the policy. */
final class Partner implements AutoCloseable {
  private final HttpServer server;
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final String path;
  private final int meanMillis;
  private final List<Arrivals.Arrival> arrivals = new ArrayList<>();
  private final List<String> inFlight = new ArrayList<>();

  Partner(String path) throws IOException {
    this(path, 0);
  }

  /** It takes from a half to one and a half of this time, so that its callers fall out of step. */
  Partner(String path, int meanMillis) throws IOException {
    this.path = path;
    this.meanMillis = meanMillis;
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 500);
    server.setExecutor(meanMillis == 0 ? Runnable::run : threads);
    server.createContext("/", this::serve);
    server.start();
  }

  String urlFor(String replica) {
    return "http://127.0.0.1:" + server.getAddress().getPort() + path + "?" + replica;
  }

  synchronized Arrivals arrivals() {
    return new Arrivals(List.copyOf(arrivals));
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
  }

  private void serve(HttpExchange exchange) throws IOException {
    try (exchange) {
      String replica = exchange.getRequestURI().getQuery();
      arrive(replica);
      LockSupport.parkNanos(
          (long) (meanMillis * ThreadLocalRandom.current().nextDouble(.5e6, 1.5e6)));
      // Before the answer, which lets the next call in.
      leave(replica);
      exchange.sendResponseHeaders(200, -1);
    }
  }

  private synchronized void arrive(String replica) {
    inFlight.add(replica);
    arrivals.add(new Arrivals.Arrival(Time.now(), replica, List.copyOf(inFlight)));
  }

  private synchronized void leave(String replica) {
    inFlight.remove(replica);
  }
}
