package io.seawall.it.reach.app.call;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Paths;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Methods that outlast their time, each in its own way. */
public final class Waits {
  private static final long LONG = 30_000;

  private Waits() {}

  public static int read(String[] port) throws IOException {
    try (Socket socket = connect(port[0])) {
      socket.getOutputStream().write(1);
      return socket.getInputStream().read();
    }
  }

  public static int readAChannel(String[] port) throws IOException {
    InetAddress host = InetAddress.getLoopbackAddress();
    try (SocketChannel channel =
        SocketChannel.open(new InetSocketAddress(host, Integer.parseInt(port[0])))) {
      return channel.read(ByteBuffer.allocate(1));
    }
  }

  public static void write(String[] port) throws IOException {
    try (Socket socket = connect(port[0])) {
      byte[] chunk = new byte[1 << 20];
      for (int i = 0; i < 1_000; i++) {
        socket.getOutputStream().write(chunk);
      }
    }
  }

  public static int readAndTryAgain(String[] port) throws IOException {
    for (int i = 0; i < 3; i++) {
      try {
        return read(port);
      } catch (IOException e) {
        // As a client's own retry.
      }
    }
    throw new IOException("gave up");
  }

  public static int readUntilItWorks(String[] port) {
    while (true) {
      try {
        return read(port);
      } catch (IOException e) {
        // As a loop that reconnects.
      }
    }
  }

  /** Loads what a socket needs. On a busy machine that can outlast a timeout. */
  public static void warm(String[] none) throws IOException {
    try (ServerSocket server = new ServerSocket(0, 5, InetAddress.getLoopbackAddress());
        Socket socket = connect("" + server.getLocalPort());
        SocketChannel channel = SocketChannel.open(server.getLocalSocketAddress())) {
      socket.getOutputStream().write(channel.write(ByteBuffer.allocate(1)));
    }
  }

  public static void sleep(String[] none) throws InterruptedException {
    Thread.sleep(LONG);
  }

  public static void giveUp(String[] none) {
    try {
      Thread.sleep(LONG);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  public static String finishAndRest(String[] none) {
    giveUp(none);
    return "receipt";
  }

  /** A park leaves the flag set. */
  public static String parkAndWriteAFile(String[] file) throws IOException {
    try (FileChannel channel = FileChannel.open(Paths.get(file[0]), StandardOpenOption.WRITE)) {
      while (!Thread.currentThread().isInterrupted()) {
        LockSupport.park();
      }
      return "wrote " + channel.write(ByteBuffer.allocate(3));
    }
  }

  /** Wakes all the time, so that some interrupt meets it on its way to the file. */
  public static String dozeAndWriteAFile(String[] words) throws IOException {
    long end = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(Long.parseLong(words[1]));
    try (FileChannel channel = FileChannel.open(Paths.get(words[0]), StandardOpenOption.WRITE)) {
      while (System.nanoTime() < end) {
        LockSupport.parkNanos(20_000);
        channel.write(ByteBuffer.allocate(1), 0);
      }
      return "open";
    }
  }

  public static String compute(String[] millis) {
    long end = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(Long.parseLong(millis[0]));
    boolean interrupted = false;
    while (System.nanoTime() < end) {
      interrupted |= Thread.currentThread().isInterrupted();
    }
    return "interrupted " + interrupted;
  }

  /** The application's interrupt comes while the agent's is still set. */
  public static void beInterruptedToo(String[] none) throws InterruptedException {
    Thread caller = Thread.currentThread();
    while (!caller.isInterrupted()) {
      LockSupport.park();
    }
    Thread other = new Thread(caller::interrupt);
    other.start();
    while (other.isAlive()) {
      // Any wait would take the flag.
    }
    Thread.sleep(LONG);
  }

  /** A lock hides the flag while it waits. */
  public static String lockWithTheFlagSet(String[] millis) throws InterruptedException {
    CountDownLatch held = new CountDownLatch(1);
    Runnable hold =
        () -> {
          held.countDown();
          LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(Long.parseLong(millis[0])));
        };
    new Thread(() -> Locks.under(hold)).start();
    held.await();
    Thread.currentThread().interrupt();
    Locks.under(() -> {});
    return "locked";
  }

  private static Socket connect(String port) throws IOException {
    return new Socket(InetAddress.getLoopbackAddress(), Integer.parseInt(port));
  }
}
