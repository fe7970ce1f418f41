package io.seawall.it.reach.app.tcp;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.net.URL;
import java.nio.channels.SocketChannel;
import java.util.Arrays;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;

/** Jobs on {@link Line}s. Most take a name first, under which a connection is kept. */
public final class Lines {
  private static final Map<String, Line> KEPT = new ConcurrentHashMap<>();

  private Lines() {}

  /** Takes a name, a kind and {@code host:port}. */
  public static String open(String[] words) throws IOException {
    String[] address = words[2].split(":", -1);
    Line line = new Line(Line.Kind.valueOf(words[1]), address[0], Integer.parseInt(address[1]));
    KEPT.put(words[0], line);
    return "open";
  }

  public static String openAndRead(String[] words) throws IOException {
    open(words);
    return read(words);
  }

  /** Takes a request after the words of {@link #open}. */
  public static String openAndAsk(String[] words) throws IOException {
    open(words);
    return ask(new String[] {words[0], words[3]});
  }

  public static String ask(String[] words) throws IOException {
    tell(words);
    return read(words);
  }

  public static String tell(String[] words) throws IOException {
    kept(words).write(words[1]);
    return "told";
  }

  public static String read(String[] words) throws IOException {
    return kept(words).read();
  }

  /** Reads a line, acknowledges it, and reads the next. */
  public static String acknowledge(String[] words) throws IOException {
    return read(words) + " " + ask(new String[] {words[0], "note ack"});
  }

  /** Takes a length, and the server's pause after each megabyte. Gives whether all arrived. */
  public static boolean upload(String[] words) throws IOException {
    byte[] bytes = new byte[Integer.parseInt(words[1])];
    new Random(1).nextBytes(bytes);
    String hash = "" + Arrays.hashCode(bytes);
    kept(words).write("take " + words[1] + " " + words[2]);
    kept(words).write(bytes);
    return read(words).equals(hash);
  }

  /** Asks, reads three times under a timeout of its own, and counts how often that ran out. */
  public static int poll(String[] words) throws IOException {
    kept(words).socket.setSoTimeout(150);
    tell(words);
    int timeouts = 0;
    for (int i = 0; i < 3; i++) {
      try {
        read(words);
      } catch (SocketTimeoutException own) {
        timeouts++;
      }
    }
    return timeouts;
  }

  public static int pollAndGiveUp(String[] words) throws IOException {
    int timeouts = poll(words);
    kept(words).socket.close();
    return timeouts;
  }

  public static boolean isClosed(String[] words) {
    return kept(words).socket.isClosed();
  }

  /** Whether a read and a write pass through the agent, as their exceptions show. */
  public static String hooks(String[] words) throws IOException {
    try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        Socket socket = new Socket(server.getInetAddress(), server.getLocalPort())) {
      socket.setSoTimeout(1);
      String seen = "";
      try {
        seen += socket.getInputStream().read();
      } catch (SocketTimeoutException expected) {
        seen += passesTheAgent(expected);
      }
      try {
        socket.getOutputStream().write(new byte[1], 0, 2);
      } catch (IndexOutOfBoundsException expected) {
        seen += " " + passesTheAgent(expected);
      }
      return seen;
    }
  }

  /** Serves one of its own connections, and waits for an answer until its own timeout. */
  public static int askAsServer(String[] words) throws IOException {
    try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        Socket client = new Socket()) {
      client.bind(new InetSocketAddress("127.0.0.3", Integer.parseInt(words[0])));
      client.connect(server.getLocalSocketAddress());
      try (Socket accepted = server.accept()) {
        accepted.setSoTimeout(Integer.parseInt(words[1]));
        accepted.getOutputStream().write(1);
        return accepted.getInputStream().read();
      }
    }
  }

  public static String connectWithoutBlocking(String[] words) throws Exception {
    try (SocketChannel channel = SocketChannel.open()) {
      channel.configureBlocking(false);
      channel.connect(new InetSocketAddress(words[0], Integer.parseInt(words[1])));
      while (!channel.finishConnect()) {
        Thread.sleep(1);
      }
    }
    return "connected";
  }

  public static int fetch(String[] words) throws IOException {
    try (InputStream body = new URL(words[0]).openStream()) {
      return body.read();
    }
  }

  public static void exit(String[] words) {
    System.exit(0);
  }

  private static boolean passesTheAgent(Exception thrown) {
    return Arrays.toString(thrown.getStackTrace()).contains("SeawallBridge");
  }

  static Line kept(String[] words) {
    return requireNonNull(KEPT.get(words[0]));
  }
}
