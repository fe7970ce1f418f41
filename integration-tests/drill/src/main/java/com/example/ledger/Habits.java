package com.example.ledger;

import java.io.DataInputStream;
import java.io.IOException;
import java.lang.reflect.Method;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import javax.net.ssl.SSLSocketFactory;

/**
 * Uses sockets in every way at once, when it reads a line, and prints how each way ended. A message
 * is a letter that names it, its length, and that much of {@link #BYTES}. The answer is one byte.
 */
public final class Habits {
  private static final byte[] BYTES = new byte[2_000_000];

  private static final int SMALL = 1000;

  static {
    new Random(1).nextBytes(BYTES);
  }

  private final InetSocketAddress server;

  private Habits(int port) {
    server = new InetSocketAddress(InetAddress.getLoopbackAddress(), port);
  }

  public static void main(String[] args) throws Exception {
    Habits habits = new Habits(Integer.parseInt(args[0]));
    Socket earlier = habits.connect();
    Map<String, Callable<Object>> ways = new LinkedHashMap<>();
    ways.put("pieces", () -> inPieces('p', earlier));
    ways.put("adaptor", () -> inPieces('a', SocketChannel.open(habits.server).socket()));
    ways.put("tls", habits::overTls);
    ways.put("selector", habits::bySelector);
    ways.put("file", habits::fromAFile);
    ways.put("close", () -> habits.writeAndClose('c', false));
    ways.put("reset", () -> habits.writeAndClose('r', true));
    ways.put("half", () -> halfClose('h', habits.connect()));
    ways.put("half-channel", () -> halfClose('g', SocketChannel.open(habits.server).socket()));
    ways.put("timeout", habits::withOwnTimeout);
    ways.put("closed", habits::closedWhileBlocked);
    ways.put("interrupted", habits::interruptedWhileBlocked);
    ways.put("virtual", habits::interruptedOnAVirtualThread);
    ways.put("last-words", habits::afterAnInterrupt);
    System.out.println("ready");
    System.in.read();
    ways.forEach(
        (name, way) -> new Thread(() -> System.out.println(name + " " + outcome(way))).start());
    while (System.in.read() >= 0) {
      // It stays for the drill's verdict.
    }
    System.exit(0);
  }

  public static byte[] body(int length) {
    return Arrays.copyOf(BYTES, length);
  }

  private static Object outcome(Callable<Object> way) {
    try {
      return way.call();
    } catch (Exception failure) {
      return failure.getClass().getSimpleName();
    }
  }

  private Socket connect() throws IOException {
    return new Socket(server.getAddress(), server.getPort());
  }

  private static byte[] message(char name, int length) {
    return ByteBuffer.allocate(5 + length)
        .put((byte) name)
        .putInt(length)
        .put(BYTES, 0, length)
        .array();
  }

  private static Object answerOn(Socket socket) throws IOException {
    new DataInputStream(socket.getInputStream()).readByte();
    socket.close();
    return "answered";
  }

  private static Object inPieces(char name, Socket socket) throws IOException {
    byte[] message = message(name, BYTES.length);
    socket.getOutputStream().write(message[0]);
    for (int at = 1; at < message.length; at += SMALL) {
      socket.getOutputStream().write(message, at, Math.min(SMALL, message.length - at));
    }
    return answerOn(socket);
  }

  private Object overTls() throws IOException {
    SSLSocketFactory tls = (SSLSocketFactory) SSLSocketFactory.getDefault();
    return inPieces('t', tls.createSocket("127.0.0.1", server.getPort()));
  }

  /** It must be refused without being blocked, and without spinning. */
  private Object bySelector() throws IOException {
    ByteBuffer rest = ByteBuffer.wrap(message('s', BYTES.length));
    SocketChannel channel = SocketChannel.open(server);
    channel.configureBlocking(false);
    int refusals = 0;
    try (Selector selector = Selector.open()) {
      channel.register(selector, SelectionKey.OP_WRITE);
      while (rest.hasRemaining()) {
        selector.select();
        selector.selectedKeys().clear();
        ByteBuffer piece = rest.slice();
        ((Buffer) piece).limit(Math.min(SMALL, piece.limit()));
        int taken = (int) channel.write(new ByteBuffer[] {ByteBuffer.allocate(0), piece});
        refusals += taken == 0 ? 1 : 0;
        ((Buffer) rest).position(rest.position() + piece.position());
      }
    }
    channel.configureBlocking(true);
    Object answer = answerOn(channel.socket());
    return refusals > 20 && refusals < 20_000 ? answer : refusals + " refusals";
  }

  private Object fromAFile() throws IOException {
    byte[] message = message('f', BYTES.length);
    Path file = Files.write(Files.createTempFile(Paths.get("target"), "message", ""), message);
    SocketChannel channel = SocketChannel.open(server);
    try (FileChannel source = FileChannel.open(file)) {
      long sent = channel.write(ByteBuffer.wrap(message, 0, SMALL));
      while (sent < message.length) {
        sent += source.transferTo(sent, message.length - sent, channel);
      }
    }
    Files.delete(file);
    return answerOn(channel.socket());
  }

  private Object writeAndClose(char name, boolean resets) throws IOException {
    try (Socket socket = connect()) {
      socket.setSoLinger(resets, 0);
      socket.getOutputStream().write(message(name, SMALL));
    }
    return "done";
  }

  private static Object halfClose(char name, Socket socket) throws IOException {
    socket.getOutputStream().write(message(name, SMALL));
    socket.shutdownOutput();
    return answerOn(socket);
  }

  private Object withOwnTimeout() throws IOException {
    Socket socket = connect();
    socket.setSoTimeout(200);
    socket.getOutputStream().write(message('o', SMALL));
    return answerOn(socket);
  }

  private Object closedWhileBlocked() throws IOException {
    Socket socket = connect();
    soon(
        () -> {
          socket.close();
          return "";
        });
    socket.getOutputStream().write(message('b', BYTES.length));
    return answerOn(socket);
  }

  private Object interruptedWhileBlocked() throws IOException {
    SocketChannel channel = SocketChannel.open(server);
    Thread writer = Thread.currentThread();
    soon(
        () -> {
          writer.interrupt();
          return "";
        });
    channel.write(ByteBuffer.wrap(message('i', BYTES.length)));
    return answerOn(channel.socket());
  }

  private Object interruptedOnAVirtualThread() throws Exception {
    Method start = Thread.class.getMethod("startVirtualThread", Runnable.class);
    Socket socket = connect();
    socket.setSoLinger(true, 0);
    FutureTask<Object> write = new FutureTask<>(() -> outcome(() -> inPieces('v', socket)));
    Thread writer = (Thread) start.invoke(null, write);
    Thread.sleep(300);
    writer.interrupt();
    return write.get();
  }

  /** An interrupt closes a socket only if its thread is virtual and has to wait. */
  private Object afterAnInterrupt() throws Exception {
    try (Socket socket = connect()) {
      FutureTask<Object> write =
          new FutureTask<>(
              () -> {
                Thread.currentThread().interrupt();
                socket.getOutputStream().write(message('l', SMALL));
                return Thread.interrupted() ? "done" : "lost its interrupt";
              });
      try {
        Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, write);
      } catch (NoSuchMethodException beforeJava21) {
        write.run();
      }
      return write.get();
    }
  }

  private static void soon(Callable<Object> act) {
    Callable<Object> later =
        () -> {
          Thread.sleep(300);
          return act.call();
        };
    new Thread(() -> outcome(later)).start();
  }
}
