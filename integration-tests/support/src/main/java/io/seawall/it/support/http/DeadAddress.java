package io.seawall.it.support.http;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;

/** A port on 127.0.0.2 that leaves connects unanswered, as a machine that is down does. */
public final class DeadAddress implements AutoCloseable {
  public static final String HOST = "127.0.0.2";

  private final ServerSocket listener;
  private final FullBacklog backlog;

  public DeadAddress(int port) throws IOException {
    listener = new ServerSocket(port, 1, InetAddress.getByName(HOST));
    backlog = new FullBacklog(listener);
  }

  public int port() {
    return listener.getLocalPort();
  }

  public boolean hasWaitingClient() {
    return backlog.hasWaitingClient();
  }

  @Override
  public void close() throws IOException {
    backlog.close();
    listener.close();
  }
}
