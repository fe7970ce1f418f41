package com.example.bank;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.EOFException;
import java.io.IOException;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** A home-made protocol on pooled sockets: a line out, and a text back. */
final class Lines implements Client {
  /** The same protocol inside a library, whose method a policy names. */
  record Vendor(Lines lines) {
    String request(int id, boolean write) throws IOException {
      return lines.exchange(id, write);
    }
  }

  private final Queue<Socket> idle = new ConcurrentLinkedQueue<>();
  private final URI server;

  Lines(String url) {
    server = URI.create(url);
  }

  @Override
  public String exchange(int id, boolean write) throws IOException {
    Socket pooled = idle.poll();
    Socket socket = pooled != null ? pooled : new Socket(server.getHost(), server.getPort());
    try {
      return exchange(socket, write ? "write " : "read ", Client.text(id));
    } catch (SocketTimeoutException e) {
      // Careless on purpose: if the socket were left open, its next user would get this answer.
      throw e;
    } catch (IOException e) {
      socket.close();
      throw e;
    } finally {
      if (!socket.isClosed()) {
        idle.add(socket);
      }
    }
  }

  private static String exchange(Socket socket, String verb, String text) throws IOException {
    socket.getOutputStream().write((verb + text + "\n").getBytes(UTF_8));
    byte[] answer = socket.getInputStream().readNBytes(text.length());
    if (answer.length < text.length()) {
      throw new EOFException();
    }
    return new String(answer, UTF_8);
  }
}
