package io.seawall.it.inbound.app;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;

/** A server that the agent knows nothing of. */
public final class BareSite {
  private BareSite() {}

  public static void main(String[] arguments) throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      socket.accept().close();
    }
  }
}
