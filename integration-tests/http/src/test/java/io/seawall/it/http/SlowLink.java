package io.seawall.it.http;

import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;

/** Relays one connection, and takes at least 2.4 s over the first 10 MB that its client sends. */
final class SlowLink implements AutoCloseable {
  private static final int SLOW_BYTES = 10_000_000;
  private static final int BYTES_PER_MILLISECOND = 4096;

  private final ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
  private final Socket server;

  SlowLink(int serverPort) throws IOException {
    listener.setReceiveBufferSize(128 * 1024);
    server = new Socket(InetAddress.getLoopbackAddress(), serverPort);
    server.setTcpNoDelay(true);
    new Thread(this::relay).start();
  }

  int port() {
    return listener.getLocalPort();
  }

  private void relay() {
    try (Socket client = listener.accept()) {
      client.setTcpNoDelay(true);
      new Thread(() -> copy(server, client, 0)).start();
      copy(client, server, SLOW_BYTES);
    } catch (IOException closed) {
      // The test is over.
    }
  }

  private static void copy(Socket from, Socket to, long slowBytes) {
    byte[] buffer = new byte[64 * 1024];
    try {
      InputStream in = from.getInputStream();
      long copied = 0;
      for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
        to.getOutputStream().write(buffer, 0, count);
        copied += count;
        Thread.sleep(copied < slowBytes ? count / BYTES_PER_MILLISECOND : 0);
      }
    } catch (IOException | InterruptedException closed) {
      // One side has left, which the test sees in its call's outcome.
    }
  }

  @Override
  public void close() throws IOException {
    listener.close();
    server.close();
  }
}
