package com.example.traced;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.lang.reflect.Field;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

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
      String target = exchange.getRequestURI().getQuery();
      boolean jams = exchange.getRequestHeaders().containsKey("Jam");
      outcome = String.valueOf(jams ? callJammed(client, target) : client.call(target));
    } catch (Exception failure) {
      outcome = failure.toString();
    }
    exchange.sendResponseHeaders(200, 0);
    exchange.getResponseBody().write(outcome.getBytes(UTF_8));
    exchange.close();
  }

  /** A blocking call is jammed to its end, and the JDK's asynchronous one until input comes. */
  private static Object callJammed(Client client, String target) throws Exception {
    Future<Integer> status;
    synchronized (lockOfItsSpan()) {
      if (client != Client.JDK_ASYNC) {
        return client.call(target);
      }
      status = Http.jdkLater(target);
      System.in.read();
    }
    return status.get();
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
