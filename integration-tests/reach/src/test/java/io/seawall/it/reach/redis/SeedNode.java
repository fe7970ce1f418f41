package io.seawall.it.reach.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;

/** Tells a cluster's client that one loopback port has all the slots. */
final class SeedNode implements AutoCloseable {
  private final ServerSocket listener = new ServerSocket(0, 8, InetAddress.getLoopbackAddress());
  private final String slots;
  private volatile int delayMillis;

  SeedNode(int masterPort) throws IOException {
    slots =
        "*1\r\n*3\r\n:0\r\n:16383\r\n*3\r\n$9\r\n127.0.0.1\r\n:" + masterPort + "\r\n$1\r\na\r\n";
    inBackground();
  }

  int port() {
    return listener.getLocalPort();
  }

  void delayEachReply(int millis) {
    delayMillis = millis;
  }

  @Override
  public void close() throws IOException {
    listener.close();
  }

  private void inBackground() {
    Thread thread = new Thread(this::serveOne);
    thread.setDaemon(true);
    thread.start();
  }

  private void serveOne() {
    try (Socket socket = listener.accept()) {
      inBackground();
      BufferedReader lines =
          new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
      for (String head = lines.readLine(); head != null; head = lines.readLine()) {
        StringBuilder command = new StringBuilder();
        for (int i = 2 * Integer.parseInt(head.substring(1)); i > 0; i--) {
          command.append(lines.readLine());
        }
        Thread.sleep(delayMillis);
        socket.getOutputStream().write(replyTo(command.toString()).getBytes(UTF_8));
      }
    } catch (IOException | InterruptedException closed) {
      // The client or the test is done.
    }
  }

  private String replyTo(String command) {
    if (command.contains("HELLO")) {
      return "-ERR unknown command 'HELLO'\r\n";
    }
    return command.contains("CLUSTER") ? slots : "+OK\r\n";
  }
}
