package io.seawall.it.fleet.app;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.Map;

/**
 * One replica. It prints the port of its site, then answers each line "COMMAND URL NUMBER" with one
 * line, and ends when its stdin does.
 */
public final class Service {
  private Service() {}

  public static void main(String[] arguments) throws IOException {
    System.setProperty("sun.net.httpserver.nodelay", "true");
    System.setProperty("http.maxConnections", "50");
    HttpServer site =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    site.createContext("/", Service::callTheQuery);
    site.start();
    System.out.println(site.getAddress().getPort());

    Map<String, Traffic> byUrl = new HashMap<>();
    BufferedReader commands = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line = commands.readLine(); line != null; line = commands.readLine()) {
      String[] words = line.split(" ", -1);
      Traffic traffic = byUrl.computeIfAbsent(words[1], Traffic::new);
      System.out.println(obey(words[0], traffic, Integer.parseInt(words[2])));
    }
    System.exit(0);
  }

  private static String obey(String command, Traffic traffic, int number) {
    switch (command) {
      case "pace":
        traffic.pace(number);
        return "ok";
      case "callers":
        traffic.keepCallers(number);
        return "ok";
      case "call":
        traffic.callInTurn(number);
        return "ok";
      case "tally":
        return traffic.takeTally();
      default:
        throw new IllegalArgumentException(command);
    }
  }

  /** So that the test's server can count the requests that were let in. */
  private static void callTheQuery(HttpExchange exchange) throws IOException {
    exchange.sendResponseHeaders(Traffic.get(exchange.getRequestURI().getQuery()), -1);
    exchange.close();
  }
}
