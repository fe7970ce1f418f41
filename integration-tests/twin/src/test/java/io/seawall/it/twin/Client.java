package io.seawall.it.twin;

import io.seawall.it.support.Jdk;
import io.seawall.it.support.Jvm;
import io.seawall.it.support.Tier;
import io.seawall.it.support.http.Tls;
import io.seawall.it.support.http.Wire;
import io.seawall.it.twin.app.Application;
import io.seawall.it.twin.app.Scenario;
import io.seawall.it.twin.app.http.Apache4Driver;
import io.seawall.it.twin.app.http.Apache4LegacyDriver;
import io.seawall.it.twin.app.http.Apache5Driver;
import io.seawall.it.twin.app.http.Async4Driver;
import io.seawall.it.twin.app.http.Async5Driver;
import io.seawall.it.twin.app.http.Driver;
import io.seawall.it.twin.app.http.HttpCases;
import io.seawall.it.twin.app.http.HttpOrders;
import io.seawall.it.twin.app.http.JdkDriver;
import io.seawall.it.twin.app.http.OkHttpDriver;
import io.seawall.it.twin.app.http.ReactorDriver;
import io.seawall.it.twin.app.http.UrlDriver;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The HTTP clients. A new one joins with a {@link Driver} and a line here. */
enum Client implements Subject {
  JDK_17(JdkDriver.class, 17, null, "blocking HTTP1", "async HTTP1"),
  JDK_25(JdkDriver.class, 25, null, "blocking HTTP2_TLS", "async HTTP1"),
  URL_CONNECTION(UrlDriver.class, 17, null, "blocking HTTP1", "blocking HTTP1_TLS"),
  REACTOR_1_0(ReactorDriver.class, 17, "reactor1.0", "async HTTP1"),
  REACTOR_1_4(ReactorDriver.class, 17, "reactor1.4", "async HTTP1", "async HTTP2"),
  OKHTTP_3(OkHttpDriver.class, 17, "okhttp3", "blocking HTTP1", "async HTTP1"),
  OKHTTP_4(OkHttpDriver.class, 17, "okhttp4", "blocking HTTP1", "async HTTP2"),
  OKHTTP_5(OkHttpDriver.class, 17, "okhttp5", "blocking HTTP2", "async HTTP1"),
  APACHE_4(Apache4Driver.class, 17, "apache4", "blocking HTTP1"),
  APACHE_4_LEGACY(Apache4LegacyDriver.class, 17, "apache4", "blocking HTTP1"),
  ASYNC_4_OLDEST(Async4Driver.class, 17, "async4.1 commons", "async HTTP1"),
  ASYNC_4(Async4Driver.class, 17, "async4 apache4", "async HTTP1"),
  ASYNC_5_OLDEST(Async5Driver.class, 17, "apache5.1", "async HTTP1"),
  ASYNC_5(Async5Driver.class, 17, "apache5", "async HTTP1"),
  APACHE_5(Apache5Driver.class, 17, "apache5", "blocking HTTP1");

  private final Class<? extends Driver> driver;
  private final int java;
  private final String jars;

  @SuppressWarnings("ImmutableEnumChecker")
  private final List<String> ways;

  /**
   * A way is "blocking" or "async", and then the name of a {@link Wire}.
   *
   * @param java the oldest Java to run it on
   * @param jars the directories that the module it-http fills, or null
   */
  Client(Class<? extends Driver> driver, int java, String jars, String... ways) {
    this.driver = driver;
    this.java = java;
    this.jars = jars;
    this.ways = List.of(ways);
  }

  /**
   * The contract leaves out the older versions, and the other JDK. The oldest asynchronous clients
   * need -Dmatrix=full.
   */
  static Stream<Client> inTier() {
    return Tier.select(
            Stream.of(values()), client -> !Set.of(JDK_25, OKHTTP_3, OKHTTP_4).contains(client))
        .filter(
            client ->
                !Set.of(REACTOR_1_0, ASYNC_4_OLDEST, ASYNC_5_OLDEST).contains(client)
                    || "full".equals(System.getProperty("matrix")));
  }

  @Override
  public Jvm jvm() throws IOException {
    Jvm jvm =
        Jvm.of(Application.class)
            .on(Jdk.of(Math.max(java, Jdk.current().version())))
            .options(Tls.trustOptions());
    for (String directory : jars == null ? new String[0] : jars.split(" ", -1)) {
      jvm.withJarsIn(Jvm.ROOT.resolve("integration-tests/http/target/clients").resolve(directory));
    }
    return jvm;
  }

  @Override
  public List<String> ways() {
    return ways;
  }

  @Override
  public List<Class<? extends Scenario>> scenarios() {
    return List.of(HttpCases.class);
  }

  @Override
  public List<Class<? extends Scenario>> orders() {
    return List.of(HttpOrders.class);
  }

  @Override
  public Stage newStage(String way) throws IOException {
    String[] words = way.split(" ", -1);
    return new HttpStage(driver, words[0], Wire.valueOf(words[1]));
  }
}
