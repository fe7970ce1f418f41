package io.seawall.it.drill;

import com.example.ledger.Habits;
import io.seawall.it.support.http.Tls;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Arrays;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Takes the messages of {@link Habits}, with or without TLS. */
final class Sink implements AutoCloseable {
  private static final int TLS_HANDSHAKE = 22;

  /** The names of the messages that have begun to arrive, and of those that came intact. */
  final Queue<Character> begun = new ConcurrentLinkedQueue<>();

  final Queue<Character> intact = new ConcurrentLinkedQueue<>();

  private final ServerSocket server = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  private final ExecutorService threads = Executors.newCachedThreadPool();

  Sink() throws IOException {
    threads.execute(this::accept);
  }

  int port() {
    return server.getLocalPort();
  }

  private void accept() {
    try {
      while (true) {
        Socket socket = server.accept();
        threads.execute(() -> serve(socket));
      }
    } catch (IOException closed) {
      threads.shutdown();
    }
  }

  private void serve(Socket raw) {
    try (raw) {
      Socket socket = raw;
      int name = raw.getInputStream().read();
      if (name == TLS_HANDSHAKE) {
        ByteArrayInputStream consumed = new ByteArrayInputStream(new byte[] {TLS_HANDSHAKE});
        socket = Tls.context().getSocketFactory().createSocket(raw, consumed, true);
        name = socket.getInputStream().read();
      }
      DataInputStream in = new DataInputStream(socket.getInputStream());
      int length = in.readInt();
      begun.add((char) name);
      boolean isIntact = Arrays.equals(in.readNBytes(length), Habits.body(length));
      boolean halfCloses = name == 'h' || name == 'g';
      if (isIntact && (!halfCloses || in.read() < 0)) {
        intact.add((char) name);
        socket.getOutputStream().write(1);
      }
    } catch (IOException gone) {
      // Some habits end so.
    }
  }

  @Override
  public void close() throws IOException {
    server.close();
  }
}
