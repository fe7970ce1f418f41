package io.seawall.it.reach.app.tcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.util.Arrays;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;

/** Ways to use a socket other than to ask and read. */
public final class Habits {
  private static volatile SSLSocket layer;

  private Habits() {}

  /** Takes a port, and the addresses of one name, which it tries in turn. */
  public static String walk(String[] words) throws IOException {
    for (int i = 1; ; i++) {
      byte[] bytes = InetAddress.getByName(words[i]).getAddress();
      try (Socket socket = new Socket()) {
        InetAddress address = InetAddress.getByAddress("shop.test", bytes);
        socket.connect(new InetSocketAddress(address, Integer.parseInt(words[0])));
        return words[i];
      } catch (IOException failure) {
        if (i == words.length - 1) {
          throw failure;
        }
      }
    }
  }

  /** Takes a host and a port, and leaves a thread to read from them. */
  public static boolean listen(String[] words) throws IOException {
    Socket socket = new Socket(words[0], Integer.parseInt(words[1]));
    return inBackground(() -> socket.getInputStream().read()).isDone();
  }

  /** Makes the server pause, and writes until a timeout. Gives the last message that was taken. */
  public static int publish(String[] words) throws IOException {
    Line line = Lines.kept(words);
    char[] padding = new char[8000];
    Arrays.fill(padding, ' ');
    // A close would wait this long for the server.
    line.socket.setSoLinger(true, 100);
    line.write("pause");
    int sent = 0;
    try {
      while (true) {
        line.write(words[0] + "-" + (sent + 1) + new String(padding));
        sent++;
      }
    } catch (SocketTimeoutException blocked) {
      return sent;
    }
  }

  /** Shakes hands over a plain connection, which is to outlive TLS. */
  public static String startTls(String[] words) throws IOException {
    Socket plain = Lines.kept(words).socket;
    SSLSocketFactory factory = (SSLSocketFactory) SSLSocketFactory.getDefault();
    layer = (SSLSocket) factory.createSocket(plain, "127.0.0.1", plain.getPort(), false);
    layer.getOutputStream().write("echo a\n".getBytes(UTF_8));
    return "" + (char) layer.getInputStream().read();
  }

  /** As FTP's client does after CCC. */
  public static String askAfterTls(String[] words) throws IOException {
    layer.close();
    return Lines.ask(words);
  }

  /** While one thread uploads, a second reads and a third writes. Gives whether all arrived. */
  public static boolean writeTogether(String[] words) throws Exception {
    Line line = Lines.kept(words);
    byte[] bytes = new byte[24 << 20];
    line.write("take " + bytes.length + " 100");
    Future<String> hash =
        inBackground(
            () -> {
              awaitBlockedUpload();
              return line.read();
            });
    Future<String> second =
        inBackground(
            () -> {
              awaitBlockedUpload();
              Thread.sleep(100);
              line.write("note");
              return "";
            });
    line.write(bytes);
    second.get();
    return hash.get().equals("" + Arrays.hashCode(bytes));
  }

  private static void awaitBlockedUpload() throws InterruptedException {
    while (Thread.getAllStackTraces().values().stream()
        .noneMatch(trace -> Arrays.toString(trace).contains("IOUtil.write"))) {
      Thread.sleep(5);
    }
  }

  private static <T> Future<T> inBackground(Callable<T> work) {
    FutureTask<T> task = new FutureTask<>(work);
    new Thread(task).start();
    return task;
  }
}
