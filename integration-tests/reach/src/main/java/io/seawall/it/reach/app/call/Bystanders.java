package io.seawall.it.reach.app.call;

import java.io.IOException;
import java.lang.reflect.Method;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;

/** Methods that are late while they use something which their timeout must not break. */
public final class Bystanders {
  private static final int LATE_MILLIS = 1_000;

  private Bystanders() {}

  /** Writes as a log appender does, to a server that keeps up. */
  public static String log(String[] port) throws IOException {
    try (Socket socket = connect(port[0])) {
      socket.setTcpNoDelay(true);
      lateWrites(socket);
      return "open";
    }
  }

  /** Tells a second server that the first has not answered. */
  public static void lateAndTidy(String[] ports) throws IOException {
    try (Socket socket = connect(ports[0])) {
      socket.getInputStream().read();
    } finally {
      try (Socket other = connect(ports[1])) {
        other.getOutputStream().write(7);
      }
    }
  }

  public static String lateInitializer(String[] none) {
    return "socket " + Slow.VALUE;
  }

  public static String subscribe(String[] byReference) throws Exception {
    return Subscriber.subscribe(Boolean.parseBoolean(byReference[0])).get();
  }

  public static String poll(String[] none) throws Exception {
    return Subscriber.poll().get();
  }

  public static String constant(String[] none) {
    return Refused.VALUE;
  }

  public static String refused(String[] none) {
    return Refused.make();
  }

  public static String acceptOnAVirtualThread(String[] none) throws Exception {
    try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      server.setSoTimeout(LATE_MILLIS);
      FutureTask<Socket> task = new FutureTask<>(() -> lateAccept(server));
      Method start = Thread.class.getMethod("startVirtualThread", Runnable.class);
      ((Thread) start.invoke(null, task)).join();
      return "closed " + server.isClosed();
    }
  }

  private static Socket lateAccept(ServerSocket server) throws IOException {
    return server.accept();
  }

  private static void lateWrites(Socket socket) throws IOException {
    long end = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(LATE_MILLIS);
    while (System.nanoTime() < end) {
      socket.getOutputStream().write(1);
    }
  }

  private static Socket connect(String port) throws IOException {
    return new Socket(InetAddress.getLoopbackAddress(), Integer.parseInt(port));
  }

  private static final class Refused {
    static final String VALUE = make();

    static String make() {
      return "made";
    }
  }

  private static final class Slow {
    static final String VALUE = load();

    private static String load() {
      try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
          Socket socket = connect("" + silent.getLocalPort())) {
        Thread.sleep(LATE_MILLIS / 2);
        socket.setSoTimeout(LATE_MILLIS / 2);
        try {
          return "read " + socket.getInputStream().read();
        } catch (IOException expected) {
          return "closed " + socket.isClosed();
        }
      } catch (IOException | InterruptedException e) {
        throw new IllegalStateException(e);
      }
    }
  }
}
