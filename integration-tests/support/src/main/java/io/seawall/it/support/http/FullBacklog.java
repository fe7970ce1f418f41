package io.seawall.it.support.http;

import io.seawall.it.support.Prerequisites;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Fills a listener's backlog, after which Linux leaves further connects unanswered. */
final class FullBacklog implements AutoCloseable {
  private static final List<Path> SOCKET_TABLES =
      Stream.of("/proc/net/tcp", "/proc/net/tcp6").map(Path::of).filter(Files::exists).toList();
  private static final String SYN_SENT = "02";

  private final ServerSocket listener;
  private final List<Socket> fillers = new ArrayList<>();

  FullBacklog(ServerSocket listener) throws IOException {
    Prerequisites.require(!SOCKET_TABLES.isEmpty(), "/proc/net/tcp", "run this test on Linux");
    this.listener = listener;
    while (true) {
      Socket filler = new Socket();
      try {
        filler.connect(listener.getLocalSocketAddress(), 200);
      } catch (SocketTimeoutException full) {
        filler.close();
        return;
      }
      fillers.add(filler);
    }
  }

  /** The listener cannot see such a client, but the kernel lists its socket. */
  boolean hasWaitingClient() {
    String waiting = ":%04X %s ".formatted(listener.getLocalPort(), SYN_SENT);
    try {
      for (Path table : SOCKET_TABLES) {
        if (Files.readString(table).contains(waiting)) {
          return true;
        }
      }
      return false;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  void drain() throws IOException {
    for (int i = 0; i < fillers.size(); i++) {
      listener.accept().close();
    }
    close();
  }

  @Override
  public void close() throws IOException {
    for (Socket filler : fillers) {
      filler.close();
    }
  }
}
