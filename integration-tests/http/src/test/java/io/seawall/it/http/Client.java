package io.seawall.it.http;

import io.seawall.it.http.app.Apache4Driver;
import io.seawall.it.http.app.Apache4LegacyDriver;
import io.seawall.it.http.app.Apache5Driver;
import io.seawall.it.http.app.Async4Driver;
import io.seawall.it.http.app.Async5Driver;
import io.seawall.it.http.app.JdkDriver;
import io.seawall.it.http.app.OkHttpDriver;
import io.seawall.it.http.app.ReactorDriver;
import io.seawall.it.http.app.UrlDriver;
import io.seawall.it.support.Jdk;
import io.seawall.it.support.Tier;
import io.seawall.it.support.http.Wire;
import java.net.SocketTimeoutException;
import java.net.http.HttpTimeoutException;
import java.util.List;
import java.util.stream.Stream;

/**
 * One version of an HTTP client on one JDK. A new client needs a driver, a family and a line in
 * {@link #ALL}; the whole fault matrix then runs on it.
 *
 * @param jars the directories under target/clients that the pom fills, with spaces between, or null
 */
record Client(String name, Family family, String jars, int java) {
  /** -Dapplication.jdk=11 runs the applications on the JDK that JDK11_HOME names. */
  private static final int CURRENT = Integer.getInteger("application.jdk", Jdk.current().version());

  private static final int WITH_HTTP_CLIENT = Math.max(11, CURRENT);

  static final Client JDK =
      new Client("JDK " + WITH_HTTP_CLIENT, Family.JDK, null, WITH_HTTP_CLIENT);
  static final Client JDK_21 = new Client("JDK 21", Family.JDK, null, 21);
  static final Client OKHTTP_3 = new Client("OkHttp 3.12", Family.OKHTTP, "okhttp3", CURRENT);
  static final Client OKHTTP_4 = new Client("OkHttp 4.12", Family.OKHTTP, "okhttp4", CURRENT);
  static final Client OKHTTP_5 = new Client("OkHttp 5.5", Family.OKHTTP, "okhttp5", CURRENT);

  static final Client APACHE_4 = new Client("Apache 4.5", Family.APACHE_4, "apache4", CURRENT);
  static final Client APACHE_LEGACY =
      new Client("Apache 4.5 DefaultHttpClient", Family.APACHE_LEGACY, "apache4", CURRENT);
  static final Client APACHE_5 = new Client("Apache 5.6", Family.APACHE_5, "apache5", CURRENT);
  static final Client ASYNC_4 =
      new Client("Async 4.1.5", Family.ASYNC_4, "apache4 async4", CURRENT);
  static final Client ASYNC_5 = new Client("Async 5.6", Family.ASYNC_5, "apache5", CURRENT);
  static final Client URL = urlConnection(CURRENT);

  static final Client REACTOR_OLD =
      new Client("Reactor Netty 1.0", Family.REACTOR, "reactor1.0", 8);
  static final Client REACTOR =
      new Client("Reactor Netty 1.4", Family.REACTOR, "reactor1.4", Math.max(17, CURRENT));

  /** The clients of the fault matrix. */
  static final List<Client> ALL =
      Stream.of(
              new Client("JDK 11", Family.JDK, null, 11),
              JDK,
              JDK_21,
              new Client("JDK 25", Family.JDK, null, 25),
              new Client("OkHttp 3.12 on Java 8", Family.OKHTTP, "okhttp3", 8),
              OKHTTP_3,
              OKHTTP_4,
              OKHTTP_5,
              APACHE_4,
              new Client("Apache 4.5 on Java 8", Family.APACHE_4, "apache4", 8),
              APACHE_LEGACY,
              new Client("Apache 5.1", Family.APACHE_5, "apache5.1", CURRENT),
              APACHE_5,
              ASYNC_4.with("Async 4.1.0", "commons async4.1"),
              ASYNC_4,
              ASYNC_5.with("Async 5.1", "apache5.1"),
              ASYNC_5,
              urlConnection(8),
              URL,
              urlConnection(25),
              REACTOR_OLD,
              REACTOR)
          .distinct()
          .toList();

  /** The clients on which every rule is tested. */
  static final List<Client> MAIN =
      List.of(JDK, OKHTTP_3, OKHTTP_4, OKHTTP_5, APACHE_4, APACHE_5, URL);

  /** These have the contract suite and the matrix. -Dcallers runs the other rules on them. */
  static final List<Client> CONTRACT_ONLY = List.of(ASYNC_4, ASYNC_5);

  /** The newest version of each client, on the JDK that runs the tests. */
  private static final List<Client> NEWEST =
      List.of(JDK, OKHTTP_5, APACHE_4, APACHE_LEGACY, APACHE_5, ASYNC_4, ASYNC_5, URL, REACTOR);

  boolean isInTier() {
    return Tier.isFull() || NEWEST.contains(this);
  }

  /** Another version of this client, or the same with more jars. */
  Client with(String otherName, String otherJars) {
    return new Client(otherName, family, otherJars, java);
  }

  /** A blocking client that only a few tests use, through a driver of its own. */
  static Client drivenBy(Class<?> driver, String name, String jars) {
    return new Client(name, Family.classic(name, driver, "stream"), jars, CURRENT);
  }

  private static Client urlConnection(int java) {
    return new Client("HttpURLConnection " + java, Family.URL, null, java);
  }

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
    static final Family APACHE_4 =
        classic("Apache HttpClient 4", Apache4Driver.class, "stream", "handler", "writeTo");
    static final Family APACHE_LEGACY =
        classic(
            "Apache DefaultHttpClient", Apache4LegacyDriver.class, "stream", "handler", "writeTo");
    static final Family APACHE_5 =
        classic("Apache HttpClient 5", Apache5Driver.class, "stream", "handler", "writeTo");
    static final Family ASYNC_4 =
        pushing("HttpAsyncClient 4", Async4Driver.class, Wire.HTTP1, Wire.HTTP1_TLS);
    static final Family ASYNC_5 = pushing("HttpClient 5 async", Async5Driver.class, Wire.values());
    static final Family URL =
        classic("HttpURLConnection", UrlDriver.class, "stream", "steps", "openStream");
    static final Family REACTOR =
        new Family(
            "Reactor Netty",
            ReactorDriver.class,
            SocketTimeoutException.class,
            List.of(Wire.values()),
            List.of(true),
            List.of("stream", "aggregate"));

    /** A client that only blocks, and has neither HTTP/2 nor WebSockets. */
    private static Family classic(String name, Class<?> driver, String... styles) {
      return new Family(
          name,
          driver,
          SocketTimeoutException.class,
          List.of(Wire.HTTP1, Wire.HTTP1_TLS),
          List.of(false),
          List.of(styles));
    }

    /** An asynchronous client of Apache's, which pushes the response at a consumer. */
    private static Family pushing(String name, Class<?> driver, Wire... wires) {
      return new Family(
          name,
          driver,
          SocketTimeoutException.class,
          List.of(wires),
          List.of(true),
          List.of("stream"));
    }

    boolean isPushing() {
      return equals(ASYNC_4) || equals(ASYNC_5);
    }

    boolean isClassic() {
      return !wires.contains(Wire.HTTP2);
    }

    boolean isApache() {
      return name.startsWith("Apache");
    }
  }

  @Override
  public String toString() {
    return name;
  }
}
