package io.seawall.it.http;

import io.seawall.it.http.app.JdkDriver;
import io.seawall.it.http.app.OkHttpDriver;
import io.seawall.it.support.Jdk;
import io.seawall.it.support.http.Wire;
import java.net.SocketTimeoutException;
import java.net.http.HttpTimeoutException;
import java.util.List;
import java.util.stream.Stream;

/**
 * One version of an HTTP client on one JDK. A new client needs a driver, a family and a line in
 * {@link #ALL}; the whole fault matrix then runs on it.
 *
 * @param jars the directory under target/clients that the pom fills, or null
 */
record Client(String name, Family family, String jars, int java) {
  /** -Dapplication.jdk=11 runs the applications on the JDK that JDK11_HOME names. */
  private static final int CURRENT = Integer.getInteger("application.jdk", Jdk.current().version());

  private static final int WITH_HTTP_CLIENT = Math.max(11, CURRENT);

  static final Client JDK =
      new Client("JDK " + WITH_HTTP_CLIENT, Family.JDK, null, WITH_HTTP_CLIENT);
  static final Client OKHTTP_3 = new Client("OkHttp 3.12", Family.OKHTTP, "okhttp3", CURRENT);
  static final Client OKHTTP_4 = new Client("OkHttp 4.12", Family.OKHTTP, "okhttp4", CURRENT);
  static final Client OKHTTP_5 = new Client("OkHttp 5.5", Family.OKHTTP, "okhttp5", CURRENT);

  /** The clients on which every rule is tested. */
  static final List<Client> MAIN = List.of(JDK, OKHTTP_3, OKHTTP_4, OKHTTP_5);

  /** The clients of the fault matrix. */
  static final List<Client> ALL =
      Stream.of(
              new Client("JDK 11", Family.JDK, null, 11),
              JDK,
              new Client("JDK 21", Family.JDK, null, 21),
              new Client("JDK 25", Family.JDK, null, 25),
              new Client("OkHttp 3.12 on Java 8", Family.OKHTTP, "okhttp3", 8),
              OKHTTP_3,
              OKHTTP_4,
              OKHTTP_5)
          .distinct()
          .toList();

  /** What all versions of a client share. A style is a way to read the body. */
  record Family(
      String name,
      Class<?> driver,
      Class<? extends Exception> timeout,
      List<Wire> wires,
      List<Boolean> async,
      List<String> styles) {
    static final Family JDK =
        new Family(
            "JDK HttpClient",
            JdkDriver.class,
            HttpTimeoutException.class,
            List.of(Wire.values()),
            List.of(false, true),
            List.of(
                "ofString",
                "stream",
                "ofByteArray",
                "ofLines",
                "ofFile",
                "ofPublisher",
                "discarding",
                "fromSubscriber",
                "ofByteArrayConsumer"));
    static final Family OKHTTP =
        new Family(
            "OkHttp",
            OkHttpDriver.class,
            SocketTimeoutException.class,
            List.of(Wire.values()),
            List.of(false, true),
            List.of("stream"));
  }

  @Override
  public String toString() {
    return name;
  }
}
