package io.seawall.it.rollout;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.seawall.it.support.http.Tls;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** A server on loopback that stops talking, and keeps its connections. */
final class StuckServer implements AutoCloseable {
  /** Only the connection's end marks the end of this body. */
  private static final String BODY_BEGUN = "HTTP/1.0 200 OK\r\n\r\nthe first part";

  final List<Socket> clients = new CopyOnWriteArrayList<>();
  private final ServerSocket listener;

  private StuckServer(ServerSocket listener, String answer) {
    this.listener = listener;
    Thread acceptor = new Thread(() -> accept(answer));
    acceptor.setDaemon(true);
    acceptor.start();
  }

  static StuckServer silent(String host) throws IOException {
    return new StuckServer(new ServerSocket(0, 50, InetAddress.getByName(host)), "");
  }

  static StuckServer inABody() throws IOException {
    return new StuckServer(new ServerSocket(0, 50, InetAddress.getLoopbackAddress()), BODY_BEGUN);
  }

  static StuckServer inATlsBody() throws IOException {
    return new StuckServer(
        Tls.context()
            .getServerSocketFactory()
            .createServerSocket(0, 50, InetAddress.getLoopbackAddress()),
        BODY_BEGUN);
  }

  private void accept(String answer) {
    try {
      while (true) {
        Socket client = listener.accept();
        if (!answer.isEmpty() && client.getInputStream().read(new byte[8192]) > 0) {
          client.getOutputStream().write(answer.getBytes(UTF_8));
        }
        clients.add(client);
      }
    } catch (IOException closed) {
      // The test is over.
    }
  }

  int port() {
    return listener.getLocalPort();
  }

  /** As the waiter's orders name it. */
  String words() {
    return listener.getInetAddress().getHostAddress() + " " + port();
  }

  String address() {
    return "127.0.0.1:" + port();
  }

  @Override
  public void close() throws IOException {
    listener.close();
    for (Socket client : clients) {
      client.close();
    }
  }
}
