package com.example.traced;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.lang.reflect.Field;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.concurrent.Executors;

/** Prints its port. For {@code /CLIENT?TARGET} it makes one call, and answers with the outcome. */
public final class Service {
  private Service() {}

  public static void main(String[] arguments) throws IOException {
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 50);
    server.setExecutor(Executors.newCachedThreadPool());
    server.createContext("/", Service::serve);
    server.start();
    System.out.println(server.getAddress().getPort());
  }

  private static void serve(HttpExchange exchange) throws IOException {
    Client client = Client.valueOf(exchange.getRequestURI().getPath().substring(1));
    String outcome;
    try {
      boolean jams = exchange.getRequestHeaders().containsKey("Jam");
      synchronized (jams ? lockOfItsSpan() : new Object()) {
        outcome = String.valueOf(client.call(exchange.getRequestURI().getQuery()));
      }
    } catch (Exception failure) {
      outcome = failure.toString();
    }
    exchange.sendResponseHeaders(200, 0);
    exchange.getResponseBody().write(outcome.getBytes(UTF_8));
    exchange.close();
  }

  /** While it is held, whoever else adds an event to the request's span hangs. */
  private static Object lockOfItsSpan() throws ReflectiveOperationException {
    Object span =
        Class.forName("io.opentelemetry.javaagent.shaded.io.opentelemetry.api.trace.Span")
            .getMethod("current")
            .invoke(null);
    Field lock = span.getClass().getDeclaredField("lock");
    lock.setAccessible(true);
    return lock.get(span);
  }
}
