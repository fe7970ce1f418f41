package com.example.probe;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;

/** Runs the probe while it serves a request that belongs to the trace that -Dtrace names. */
public final class WithinARequest {
  private WithinARequest() {}

  public static void main(String[] arguments) throws IOException {
    InetAddress loopback = InetAddress.getLoopbackAddress();
    HttpServer server = HttpServer.create(new InetSocketAddress(loopback, 0), 1);
    server.createContext(
        "/",
        exchange -> {
          Probe.main(arguments);
          exchange.sendResponseHeaders(204, -1);
        });
    server.start();
    try (Socket socket = new Socket(loopback, server.getAddress().getPort())) {
      String request =
          "GET / HTTP/1.1\r\nHost: localhost\r\ntraceparent: 00-"
              + System.getProperty("trace")
              + "-00000000000000aa-01\r\n\r\n";
      socket.getOutputStream().write(request.getBytes(UTF_8));
      System.exit(socket.getInputStream().read() < 0 ? 1 : 0);
    }
  }
}
