package io.seawall.demo;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;

/** The shop's HTTP dependencies, on a loopback port. They count the requests that reach them. */
final class SickServices implements AutoCloseable {
  private final HttpServer server =
      HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 100);
  private final Map<String, Integer> requests = new ConcurrentHashMap<>();

  SickServices() throws IOException {
    server.createContext("/", this::misbehave);
    server.start();
  }

  String url() {
    return "http://" + address();
  }

  String address() {
    return "127.0.0.1:" + server.getAddress().getPort();
  }

  int requestsTo(String service) {
    return requests.getOrDefault(service, 0);
  }

  private void misbehave(HttpExchange exchange) throws IOException {
    String service = exchange.getRequestURI().getPath().substring(1);
    int count = requests.merge(service, 1, Integer::sum);
    if (service.equals("prices")) {
      exchange.sendResponseHeaders(count % 3 == 0 ? 503 : 200, -1);
      exchange.close();
    } else if (service.equals("orders")) {
      LockSupport.parkNanos(20_000_000);
      exchange.sendResponseHeaders(200, -1);
      exchange.close();
    } else if (service.equals("reviews")) {
      LockSupport.parkNanos(150_000_000);
      exchange.close();
    }
    // The others leave the connection open and never answer.
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
