package io.seawall.it.support.http;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** One accepted socket. Its thread is always reading, so the server sees a close at once. */
public final class Connection {
  final FaultServer server;
  private final Socket raw;
  private final boolean handshakes;
  private final Queue<Exchange> exchanges = new ConcurrentLinkedQueue<>();
  private volatile boolean dead;
  private OutputStream out;

  Connection(FaultServer server, Socket raw, boolean handshakes) {
    this.server = server;
    this.raw = raw;
    this.handshakes = handshakes;
  }

  public boolean isOpen() {
    return !raw.isClosed();
  }

  /** Whether a client is still waiting on it for a handshake or an answer. */
  boolean isBusy() {
    return handshakes ? exchanges.stream().anyMatch(Exchange::isOpen) : isOpen();
  }

  void goDead() {
    dead = true;
  }

  void run() throws IOException, InterruptedException {
    try {
      if (!handshakes) {
        raw.getInputStream().transferTo(OutputStream.nullOutputStream());
        return;
      }
      raw.setTcpNoDelay(true);
      Socket socket = server.wire().tls() ? Tls.serverSide(raw, server.wire()) : raw;
      out = socket.getOutputStream();
      new Http1(this, new DataInputStream(new BufferedInputStream(socket.getInputStream()))).run();
    } finally {
      exchanges.forEach(Exchange::abandon);
      close();
    }
  }

  void arrived(Exchange exchange) {
    exchanges.add(exchange);
    server.record(exchange);
  }

  void answer(Exchange exchange) {
    if (!dead) {
      server.answer(exchange);
    }
  }

  synchronized void send(byte[] bytes) throws IOException {
    if (!dead) {
      out.write(bytes);
    }
  }

  void reset() throws IOException {
    raw.setSoLinger(true, 0);
    close();
  }

  void close() {
    try {
      raw.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
