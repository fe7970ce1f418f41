package io.seawall.it.reach.tcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.seawall.it.support.FaultProxy;
import io.seawall.it.support.http.Tls;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;

/**
 * Answers {@code echo TEXT}, {@code slow MILLIS} and {@code take LENGTH PAUSE}, and no other line.
 * After {@code pause} it reads nothing until it is told to resume.
 */
final class LineServer implements AutoCloseable {
  private static final int MEGABYTE = 1 << 20;

  final FaultProxy proxy;
  final List<String> received = new CopyOnWriteArrayList<>();
  final Semaphore resume = new Semaphore(0);

  /** Null for none. */
  volatile String greeting;

  private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  private final List<Socket> clients = new CopyOnWriteArrayList<>();
  private final boolean tls;

  LineServer(boolean tls) throws IOException {
    this.tls = tls;
    if (tls) {
      // Makes the certificate, which would take the first client's time.
      Tls.trustOptions();
    }
    proxy = new FaultProxy(listener.getLocalPort());
    inBackground(this::accept);
  }

  /** Through the proxy. */
  String address() {
    return "127.0.0.1:" + proxy.port();
  }

  String direct() {
    return "127.0.0.1:" + listener.getLocalPort();
  }

  void push(String line) throws IOException {
    for (Socket client : clients) {
      send(client, line);
    }
  }

  int clients() {
    return clients.size();
  }

  private void accept() {
    try {
      while (true) {
        Socket raw = listener.accept();
        inBackground(() -> serve(raw));
      }
    } catch (IOException closed) {
      // The test is over.
    }
  }

  private void serve(Socket raw) {
    try (Socket client =
        tls ? Tls.context().getSocketFactory().createSocket(raw, null, true) : raw) {
      clients.add(client);
      try {
        converse(client);
      } finally {
        clients.remove(client);
      }
    } catch (IOException | InterruptedException gone) {
      // The client has left.
    }
  }

  private void converse(Socket client) throws IOException, InterruptedException {
    InputStream in = new BufferedInputStream(client.getInputStream());
    if (greeting != null) {
      send(client, greeting);
    }
    while (true) {
      String line = readLine(in);
      received.add(line);
      String[] words = line.split(" ", -1);
      switch (words[0]) {
        case "echo" -> send(client, line.substring("echo ".length()));
        case "slow" -> {
          Thread.sleep(Long.parseLong(words[1]));
          send(client, "late");
        }
        case "take" -> send(client, take(in, Integer.parseInt(words[1]), Long.parseLong(words[2])));
        case "pause" -> resume.acquire();
        default -> {}
      }
    }
  }

  /** It pauses only in the first half, so that nothing is left in the buffers for long. */
  private static String take(InputStream in, int length, long pause)
      throws IOException, InterruptedException {
    byte[] bytes = new byte[length];
    for (int at = 0; at < length; at += MEGABYTE) {
      in.readNBytes(bytes, at, Math.min(MEGABYTE, length - at));
      Thread.sleep(at < length / 2 ? pause : 0);
    }
    return "" + Arrays.hashCode(bytes);
  }

  private static String readLine(InputStream in) throws IOException {
    StringBuilder line = new StringBuilder();
    for (int next = in.read(); next != '\n'; next = in.read()) {
      if (next < 0) {
        throw new EOFException();
      }
      line.append((char) next);
    }
    return line.toString().strip();
  }

  private static void send(Socket client, String line) throws IOException {
    // FTP needs both.
    String end = Character.isDigit(line.charAt(0)) && line.contains(" ") ? "\r\n" : "\n";
    client.getOutputStream().write((line + end).getBytes(UTF_8));
  }

  private static void inBackground(Runnable task) {
    Thread thread = new Thread(task, "line-server");
    thread.setDaemon(true);
    thread.start();
  }

  @Override
  public void close() throws IOException {
    proxy.close();
    listener.close();
  }
}
