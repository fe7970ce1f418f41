package io.seawall.it.inbound.app;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;

/** A server that the agent knows nothing of, and after its first client one that it covers. */
public final class BareSite {
  private BareSite() {}

  public static void main(String[] arguments) throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      System.out.println(socket.getLocalPort());
      socket.accept().close();
      HttpServer.create();
      socket.accept().close();
    }
  }
}
