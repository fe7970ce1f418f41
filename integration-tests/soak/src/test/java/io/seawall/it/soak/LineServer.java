package io.seawall.it.soak;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;

/** Answers "read TEXT" and "write TEXT" with the text. */
final class LineServer implements AutoCloseable {
  private final ServerSocket listener = new ServerSocket(0, 200, InetAddress.getLoopbackAddress());
  private final Inbox inbox;

  LineServer(Inbox inbox) throws IOException {
    this.inbox = inbox;
    new Thread(this::serveNext).start();
  }

  int port() {
    return listener.getLocalPort();
  }

  private void serveNext() {
    try (Socket socket = listener.accept()) {
      new Thread(this::serveNext).start();
      var lines = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        String text = line.substring(line.indexOf(' ') + 1);
        if (line.startsWith("write")) {
          inbox.store(text);
        }
        socket.getOutputStream().write(text.getBytes(UTF_8));
      }
    } catch (IOException ignored) {
      // The connection was reset, or the soak is over.
    }
  }

  @Override
  public void close() throws IOException {
    listener.close();
  }
}
