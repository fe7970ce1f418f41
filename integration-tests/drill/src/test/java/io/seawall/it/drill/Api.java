package io.seawall.it.drill;

import com.sun.net.httpserver.HttpServer;
import io.seawall.it.support.Drills;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Collection;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** An HTTP dependency that stores the last part of each path. */
final class Api implements AutoCloseable {
  private final Collection<String> entries = new ConcurrentLinkedQueue<>();
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final HttpServer server =
      HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 100);

  Api() throws IOException {
    server.createContext(
        "/",
        exchange -> {
          exchange.getRequestBody().readAllBytes();
          entries.add(exchange.getRequestURI().getPath().replaceAll(".*/", ""));
          exchange.sendResponseHeaders(204, -1);
          exchange.close();
        });
    server.setExecutor(threads);
    server.start();
  }

  static String url(int port) {
    return "http://127.0.0.1:" + port + "/" + Drills.TOKEN + "/";
  }

  String url() {
    return url(port());
  }

  int port() {
    return server.getAddress().getPort();
  }

  Collection<String> entries() {
    return entries;
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
  }
}
