package io.seawall.it.inbound.app;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.Filter;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.lang.ref.WeakReference;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.concurrent.Executors;

/** The {@link Site} in the JDK's own server. */
public final class JdkSite {
  private static volatile WeakReference<HttpExchange> broken;

  private JdkSite() {}

  public static void main(String[] arguments) throws IOException {
    System.setProperty("sun.net.httpserver.nodelay", "true");
    listen(Site.SECOND_PORT);
    Site.announce(listen(0));
  }

  private static int listen(int port) throws IOException {
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), port), 0);
    server.setExecutor(Executors.newFixedThreadPool(Site.WORKERS));
    server.createContext("/bare", JdkSite::handle);
    server.createContext("/prefix", JdkSite::handle);
    server.createContext("/files", JdkSite::handle);
    server.createContext("/app", JdkSite::handle).getFilters().add(new FirstFilter());
    server.start();
    return server.getAddress().getPort();
  }

  private static void handle(HttpExchange exchange) throws IOException {
    Order order = orderOf(exchange);
    order.note("REQUEST");
    switch (order.action) {
      case "async":
        Elsewhere.start(() -> answer(exchange, order.hold()));
        break;
      case "async-race":
        Elsewhere.start(() -> answer(exchange, "ok"));
        break;
      case "async-close":
        Elsewhere.start(exchange::close);
        break;
      case "async-hand-over":
        answer(exchange, "ok");
        break;
      case "headers-then-hold":
        exchange.sendResponseHeaders(200, 0);
        order.hold();
        exchange.close();
        break;
      case "events":
        Tasks.start(
                "execute",
                () -> {
                  try (PrintStream body = beginStream(exchange)) {
                    order.streamTo(body::print);
                  }
                  return "";
                })
            .join();
        break;
      case "events-here":
        try (PrintStream body = beginStream(exchange)) {
          order.streamTo(body::print);
        }
        break;
      case "relay":
        order.relayTo(() -> beginStream(exchange)::print);
        exchange.close();
        break;
      case "break":
        broken = new WeakReference<>(exchange);
        throw new IOException("as when a client leaves during its upload");
      case "look-for-broken":
        System.gc();
        answer(exchange, broken.get() == null ? "collected" : "kept");
        break;
      default:
        answer(exchange, order.perform());
    }
  }

  /** Like many handlers, it closes the body and never the exchange. */
  private static void answer(HttpExchange exchange, String text) throws IOException {
    byte[] body = text.getBytes(UTF_8);
    exchange.sendResponseHeaders(200, body.length);
    exchange.getResponseBody().write(body);
    exchange.getResponseBody().close();
  }

  private static PrintStream beginStream(HttpExchange exchange) {
    try {
      exchange.sendResponseHeaders(200, 0);
      return new PrintStream(exchange.getResponseBody(), true, "UTF-8");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Order orderOf(HttpExchange exchange) {
    return new Order(exchange.getRequestHeaders()::getFirst);
  }

  private static final class FirstFilter extends Filter {
    @Override
    public void doFilter(HttpExchange exchange, Chain chain) throws IOException {
      Order order = orderOf(exchange);
      order.note("filter");
      if (order.action.equals("hand-over")) {
        Elsewhere.await(() -> chain.doFilter(exchange));
      } else if (order.action.equals("async-hand-over")) {
        Elsewhere.start(() -> chain.doFilter(exchange));
      } else {
        chain.doFilter(exchange);
      }
    }

    @Override
    public String description() {
      return "the application's first code";
    }
  }
}
