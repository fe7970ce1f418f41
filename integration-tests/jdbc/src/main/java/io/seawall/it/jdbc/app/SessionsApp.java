package io.seawall.it.jdbc.app;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.example.Task;
import com.sun.net.httpserver.HttpServer;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/**
 * Runs many sessions side by side, each on a thread of its own. A line of input is a session's
 * name, a step and its arguments, between tabs; the answer is the name and the outcome.
 */
public final class SessionsApp {
  private final Session session = new Session();
  private final BlockingQueue<List<String>> orders = new LinkedBlockingQueue<>();

  private SessionsApp(String name) {
    new Thread(() -> Task.run(() -> obeyUntil(Step.CLOSE_POOL)), name).start();
  }

  public static void main(String[] args) throws IOException {
    if (Boolean.getBoolean("slow.loggers")) {
      SlowLoggers.install();
    }
    Map<String, SessionsApp> sessions = new HashMap<>();
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line = input.readLine(); line != null; line = input.readLine()) {
      List<String> order = Arrays.asList(line.split("\t", -1));
      sessions.computeIfAbsent(order.get(0), SessionsApp::new).orders.add(order);
      if (stepOf(order) == Step.CLOSE_POOL) {
        sessions.remove(order.get(0));
      }
    }
    System.exit(0);
  }

  private static Step stepOf(List<String> order) {
    return Step.valueOf(order.get(1));
  }

  private void obeyUntil(Step last) {
    try {
      for (Step step = null; step != last; ) {
        List<String> order = orders.take();
        step = stepOf(order);
        String outcome = session.run(step, order.subList(2, order.size()));
        System.out.println(order.get(0) + "\t" + outcome);
        if (step == Step.ENTER_REQUEST) {
          obeyWithinARequest(order.get(2));
        }
      }
    } catch (IOException | InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  private void obeyWithinARequest(String millis) throws IOException {
    InetAddress loopback = InetAddress.getLoopbackAddress();
    HttpServer server = HttpServer.create(new InetSocketAddress(loopback, 0), 1);
    server.createContext(
        "/",
        exchange -> {
          obeyUntil(Step.LEAVE_REQUEST);
          exchange.sendResponseHeaders(204, -1);
          exchange.close();
        });
    server.start();
    try (Socket socket = new Socket(loopback, server.getAddress().getPort())) {
      String request = "GET / HTTP/1.1\r\nHost: localhost\r\nX-Timeout-Ms: " + millis + "\r\n\r\n";
      socket.getOutputStream().write(request.getBytes(UTF_8));
      String status =
          new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8)).readLine();
      if (status == null || !status.contains(" 204")) {
        throw new IOException("The request was not served: " + status);
      }
    } finally {
      server.stop(0);
    }
  }
}
