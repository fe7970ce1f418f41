package io.seawall.it.fleet.link;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.lang.reflect.Field;
import java.net.InetAddress;
import java.net.Socket;
import java.security.NoSuchAlgorithmException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import javax.net.ssl.SSLContext;

/** Uses a link of the running agent's beside its own sockets, as each line of stdin says. */
public final class LinkUser {
  private LinkUser() {}

  public static void main(String[] arguments) throws Exception {
    Field loader = Class.forName("io.seawall.launch.Launcher").getDeclaredField("agentLoader");
    loader.setAccessible(true);
    Link link = new Link((ClassLoader) loader.get(null), arguments[0]);
    ExecutorService linksThread = Executors.newSingleThreadExecutor();
    BufferedReader in = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    try {
      for (String line = in.readLine(); line != null; line = in.readLine()) {
        if (line.equals("count")) {
          System.out.println(linksThread.submit(() -> link.count()).get());
        } else {
          System.out.println(line.equals("choose TLS") ? chooseTls() : connect(line));
        }
      }
    } finally {
      linksThread.shutdown();
    }
  }

  /** A key store that does not exist shows whether the property is still read. */
  private static String chooseTls() {
    System.setProperty("javax.net.ssl.keyStore", "missing.jks");
    try {
      SSLContext.getDefault();
      return "too late";
    } catch (NoSuchAlgorithmException missing) {
      return "in time";
    }
  }

  private static String connect(String port) {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), Integer.parseInt(port))) {
      return "connected to " + socket.getPort();
    } catch (IOException failure) {
      return failure.toString();
    }
  }
}
