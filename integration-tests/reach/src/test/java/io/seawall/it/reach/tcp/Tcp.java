package io.seawall.it.reach.tcp;

import io.seawall.it.reach.Answer;
import io.seawall.it.reach.App;
import io.seawall.it.reach.app.tcp.Line.Kind;
import io.seawall.it.reach.app.tcp.Lines;
import io.seawall.it.support.Eventually;
import io.seawall.it.support.Jvm;
import io.seawall.it.support.http.Tls;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** What the tests of {@code protocol: tcp} share. */
final class Tcp {
  static final int TIMEOUT = 1000;
  static final String TIMED = "timeout: " + TIMEOUT + "ms";
  static final String AS_A_CAUSE = "SocketTimeoutException: seawall: timeout";

  private Tcp() {}

  static Jvm jvm(int jdk) {
    return App.jvm(jdk).options(Tls.trustOptions());
  }

  static App app(int jdk, String... policies) throws IOException {
    return new App(jvm(jdk), file(policies));
  }

  static App timing(Jvm jvm, int... ports) throws IOException {
    return new App(
        jvm,
        file(
            IntStream.of(ports)
                .mapToObj(port -> policy("127.0.0.1:" + port, TIMED + ", breaker: on"))
                .toArray(String[]::new)));
  }

  static Jvm jvmWith(int jdk, String... classes) throws ClassNotFoundException {
    List<Class<?>> types = new ArrayList<>();
    for (String name : classes) {
      types.add(Class.forName(name, false, Tcp.class.getClassLoader()));
    }
    return App.jvm(jdk).withJarsOf(types.toArray(Class<?>[]::new));
  }

  static String file(String... policies) {
    return "policies: [" + String.join(", ", policies) + "]\n";
  }

  static String policy(String host, String keys) {
    return "{name: '%s', match: {protocol: tcp, host: '%s'}, %s}"
        .formatted(host.replaceAll("\\W", "-"), host, keys);
  }

  /** Keeps a sound connection. The first loads classes, which can outlast a timeout. */
  static void open(App app, Object name, Kind kind, LineServer server) {
    Eventually.patiently(
        "an answer",
        () ->
            app.run(Lines.class, "openAndAsk", name, kind, server.address(), "echo hello")
                .succeeded());
  }

  static void assertTimedOut(Answer answer) {
    answer
        .failedWith(SocketTimeoutException.class, "seawall: timeout", "caller: ")
        .assertDueAfter(TIMEOUT);
  }
}
