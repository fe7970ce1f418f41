package com.example.courier;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URL;
import java.net.URLDecoder;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.concurrent.Semaphore;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;

/**
 * For each line of input, such as {@code read 127.0.0.1 80}, a thread waits in that way and prints
 * how it ended. A fourth word is the thread's name, URL-encoded.
 */
public final class Waiter {
  private static final Semaphore RESUMED = new Semaphore(0);

  private Waiter() {}

  public static void main(String[] args) throws Exception {
    System.out.println("ready");
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line = input.readLine(); line != null; line = input.readLine()) {
      String[] words = line.split(" ", -1);
      if (line.equals("resume")) {
        RESUMED.release();
        continue;
      }
      Runnable task = () -> report(words[0], words[1], Integer.parseInt(words[2]));
      Thread thread =
          words[0].equals("virtual")
              ? (Thread)
                  Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, task)
              : new Thread(task);
      thread.setName(words.length > 3 ? URLDecoder.decode(words[3], "UTF-8") : words[0]);
      if (!words[0].equals("virtual")) {
        thread.start();
      }
    }
  }

  private static void report(String way, String host, int port) {
    try {
      System.out.println(way + " ended with " + await(way, new InetSocketAddress(host, port)));
    } catch (IOException | InterruptedException failure) {
      System.out.println(way + " failed: " + failure);
    }
  }

  private static int await(String way, InetSocketAddress server)
      throws IOException, InterruptedException {
    switch (way) {
      case "http":
      case "https":
        return download(new URL(way, server.getHostString(), server.getPort(), "/?token=T0KEN"));
      case "channel":
        try (SocketChannel channel = SocketChannel.open(server)) {
          return channel.read(ByteBuffer.allocate(1));
        }
      case "selector":
        try (Selector selector = Selector.open();
            SocketChannel channel = SocketChannel.open(server)) {
          channel.configureBlocking(false).register(selector, SelectionKey.OP_READ);
          selector.select();
          return channel.read(ByteBuffer.allocate(1));
        }
      case "serve":
        return serve();
      default:
        try (Socket socket = new Socket()) {
          socket.connect(server, way.equals("timed") ? 600_000 : 0);
          return use(way, socket);
        }
    }
  }

  private static int use(String way, Socket socket) throws IOException, InterruptedException {
    switch (way) {
      case "write":
        socket.getOutputStream().write(new byte[30 << 20]);
        return 0;
      case "handshake":
        SSLSocketFactory tls = (SSLSocketFactory) SSLSocketFactory.getDefault();
        ((SSLSocket) tls.createSocket(socket, "127.0.0.1", 0, true)).startHandshake();
        return 0;
      case "timed":
        socket.setSoTimeout(600_000);
        break;
      case "idle":
        RESUMED.acquire();
        break;
      case "twice":
        try {
          return socket.getInputStream().read();
        } catch (IOException ignoredByACarelessClient) {
          break;
        }
      default:
        break;
    }
    return socket.getInputStream().read();
  }

  private static int download(URL url) throws IOException {
    try (InputStream body = url.openStream()) {
      int length = 0;
      while (body.read() >= 0) {
        length++;
      }
      return length;
    }
  }

  /** Prints its port. One thread reads from the first client, and another accepts. */
  private static int serve() throws IOException {
    try (ServerSocket listener = new ServerSocket(0, 5, InetAddress.getLoopbackAddress())) {
      System.out.println(listener.getLocalPort());
      Socket client = listener.accept();
      new Thread(
              () -> {
                try {
                  System.out.println("served " + client.getInputStream().read());
                } catch (IOException failure) {
                  System.out.println("serve failed: " + failure);
                }
              },
              "incoming")
          .start();
      return listener.accept().getPort();
    }
  }
}
