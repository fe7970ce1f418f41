package io.seawall.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.example.load.Hanging;
import com.sun.net.httpserver.HttpServer;
import io.seawall.it.support.Jdk;
import io.seawall.it.support.Jvm;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.util.List;

/** Runs the parts that its arguments name, or all. */
public final class Benchmarks {
  static final String AGENT = "-javaagent:" + Jvm.AGENT_JAR + "=src/main/policies/";

  private Benchmarks() {}

  public static void main(String[] arguments) throws Exception {
    System.setProperty("sun.net.httpserver.nodelay", "true");
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          try (exchange) {
            exchange.sendResponseHeaders(200, 2);
            exchange.getResponseBody().write("ok".getBytes(UTF_8));
          }
        });
    server.start();
    String url = "http://127.0.0.1:" + server.getAddress().getPort() + "/";
    try {
      for (String part :
          arguments.length > 0
              ? List.of(arguments)
              : List.of("calls", "fleet", "startup", "throughput", "hanging", "growth")) {
        switch (part) {
          case "calls" -> Calls.measure();
          case "fleet" -> Scopes.measure();
          case "startup" -> Starts.measure(url);
          case "throughput" -> Throughput.measure(server.getAddress().getPort());
          case "hanging" -> measureHanging();
          case "growth" -> Growth.measure();
          default -> throw new IllegalArgumentException("There is no part " + part);
        }
      }
    } finally {
      server.stop(0);
    }
  }

  /** Undoes the tests' choice of a quick start over peak speed. */
  static Jvm atFullSpeed(Jvm jvm) {
    return jvm.options("-XX:TieredStopAtLevel=4");
  }

  private static void measureHanging() throws Exception {
    Table.heading(
        "Calls hanging on virtual threads",
        "Ended by the 10 s timeout",
        "Longest wait",
        "Seawall's threads",
        "Their CPU time");
    for (int calls : List.of(1000, 10_000)) {
      // It never accepts, so each call hangs in its connect or before the response.
      try (ServerSocket deaf = new ServerSocket(0, calls, InetAddress.getLoopbackAddress())) {
        String[] figures =
            atFullSpeed(Jvm.of(Hanging.class))
                .on(Jdk.of(21))
                .policy("policies: [{name: all, timeout: 10s}]")
                .args("http://127.0.0.1:" + deaf.getLocalPort() + "/", "" + calls)
                .run()
                .stdout()
                .get(0)
                .split(" ", -1);
        Table.row("" + calls, figures[0], figures[1] + " ms", figures[2], figures[3] + " ms");
      }
    }
  }
}
