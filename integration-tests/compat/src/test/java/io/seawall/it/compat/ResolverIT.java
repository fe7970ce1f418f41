package io.seawall.it.compat;

import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.it.support.Jdk;
import io.seawall.it.support.Jvm;
import io.seawall.it.support.RunningJvm;
import io.seawall.it.support.http.FaultServer;
import io.seawall.it.support.http.Reply;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An application with a resolver of its own, whose first look-up is that of a guarded call. */
final class ResolverIT {
  /** Compiled by the test, since the API is newer than this module's Java. */
  private static final String SOURCE =
      """
      import java.net.*;
      import java.net.spi.*;
      import java.util.stream.Stream;

      public class App extends InetAddressResolverProvider implements InetAddressResolver {
        public static void main(String[] url) throws Exception {
          System.out.println(new String(new URL(url[0]).openStream().readAllBytes()));
        }

        public Stream<InetAddress> lookupByName(String host, LookupPolicy policy) {
          System.out.println("asked on " + Thread.currentThread().getName());
          return Stream.of(InetAddress.getLoopbackAddress());
        }

        public String lookupByAddress(byte[] address) { return "localhost"; }
        public InetAddressResolver get(Configuration configuration) { return this; }
        public String name() { return "own"; }
      }
      """;

  @Test
  void itIsFoundAndIsAskedOnTheCallersThread(@TempDir Path classes) throws Exception {
    Jdk jdk = Jdk.of(25);
    Path source = Files.writeString(classes.resolve("App.java"), SOURCE);
    Process javac = new ProcessBuilder(jdk.tool("javac").toString(), source.toString()).start();
    assertThat(javac.waitFor()).isZero();
    Path services = Files.createDirectories(classes.resolve("META-INF/services"));
    Files.writeString(services.resolve("java.net.spi.InetAddressResolverProvider"), "App");

    try (FaultServer server = FaultServer.start(Reply.status(200, "served"))) {
      RunningJvm.Exit exit =
          Jvm.of("-cp", classes.toString(), "App", "http://localhost:" + server.port())
              .on(jdk)
              .policy("policies: [{name: all, timeout: 1m}]")
              .run();

      assertThat(exit.stdout()).contains("asked on main", "served");
    }
  }
}
