package io.seawall.it.reach.tcp;

import static io.seawall.it.reach.tcp.Tcp.TIMED;
import static io.seawall.it.reach.tcp.Tcp.policy;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.it.reach.Answer;
import io.seawall.it.reach.App;
import io.seawall.it.reach.app.tcp.Habits;
import io.seawall.it.reach.app.tcp.Line.Kind;
import io.seawall.it.reach.app.tcp.Lines;
import io.seawall.it.support.Contract;
import io.seawall.it.support.Eventually;
import io.seawall.it.support.http.DeadAddress;
import java.net.ConnectException;
import java.net.SocketException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What works with no agent, and must still work under a policy. */
@Contract
class HealthyTrafficIT {
  private static final String TOUCHY = ", breaker: {consecutive-failures: 1, open: 1h}";

  /** Longer than any verdict is put off. */
  private static final int SETTLE_MILLIS = 600;

  @ParameterizedTest
  @MethodSource(App.JDKS)
  void pollsAndStaleConnectionsOpenNoBreaker(int jdk) throws Exception {
    try (LineServer server = new LineServer(false);
        App app = Tcp.app(jdk, policy(server.address(), "timeout: 30s" + TOUCHY))) {
      Tcp.open(app, "polled", Kind.PLAIN, server);
      assertThat(app.run(Lines.class, "poll", "polled", "note ack").value()).isEqualTo("3");
      Thread.sleep(SETTLE_MILLIS);
      app.run(Lines.class, "openAndAsk", "stale", Kind.PLAIN, server.address(), "echo a").value();

      CompletableFuture<Answer> stale = app.start(Lines.class, "ask", "stale", "hang");
      Eventually.patiently("the request", () -> server.received.contains("hang"));
      server.proxy.reset();
      stale.join().failedWith(SocketException.class, "reset");
      app.run(Lines.class, "openAndAsk", "new", Kind.PLAIN, server.address(), "echo a").value();
      app.assertHealthy();
    }
  }

  @ParameterizedTest
  @MethodSource(App.JDKS)
  void aNamesDeadAddressesOpenItOnlyIfNoOtherWorks(int jdk) throws Exception {
    try (LineServer server = new LineServer(false);
        DeadAddress dead = new DeadAddress(server.proxy.port());
        App app = Tcp.app(jdk, policy("shop.test:" + dead.port(), TIMED + TOUCHY))) {
      for (int i = 0; i < 2; i++) {
        app.run(Habits.class, "walk", dead.port(), "127.0.0.5", "127.0.0.2", "127.0.0.1").value();
        Thread.sleep(SETTLE_MILLIS);
      }
      // The third begins a new round.
      app.run(Habits.class, "walk", dead.port(), "127.0.0.5", "127.0.0.6", "127.0.0.5")
          .failedWith(ConnectException.class, "seawall: breaker");
      app.assertHealthy();
    }
  }

  @ParameterizedTest
  @MethodSource(App.JDKS)
  void aProbeSucceedsThoughItsReaderHearsNothing(int jdk) throws Exception {
    String keys = TIMED + ", breaker: {consecutive-failures: 1, open: 1s}";
    try (LineServer server = new LineServer(false);
        App app = Tcp.app(jdk, policy(server.address(), keys))) {
      app.run(Lines.class, "openAndAsk", 1, Kind.PLAIN, server.address(), "hang")
          .failedWith(Exception.class, "seawall: timeout");
      Eventually.patiently(
          "a probe",
          () -> app.run(Habits.class, "listen", "127.0.0.1", server.proxy.port()).succeeded());
      app.stderrWith("probe succeeded");
    }
  }

  @ParameterizedTest
  @MethodSource(App.JDKS)
  void messagesThatWereWrittenArriveThoughALaterWriteIsCut(int jdk) throws Exception {
    try (LineServer plain = new LineServer(false);
        LineServer tls = new LineServer(true);
        App app = Tcp.app(jdk, policy(plain.direct(), TIMED), policy(tls.direct(), TIMED))) {
      assertThatAllArrives(app, plain, tls);
    }
  }

  @ParameterizedTest
  @MethodSource(App.JDKS)
  void messagesThatWereWrittenArriveThoughANamedMethodIsCut(int jdk) throws Exception {
    String named =
        "{name: m, match: {call: '" + Habits.class.getName() + "#publish'}, timeout: 2s}";
    try (LineServer plain = new LineServer(false);
        LineServer tls = new LineServer(true);
        App app = Tcp.app(jdk, named)) {
      assertThatAllArrives(app, plain, tls);
    }
  }

  @ParameterizedTest
  @MethodSource(App.JDKS)
  void noWriteComesBetweenTheSlicesOfAnother(int jdk) throws Exception {
    try (LineServer server = new LineServer(false);
        App app = Tcp.app(jdk, policy(server.direct(), "mode: observe, timeout: 30s"))) {
      app.run(Lines.class, "open", 1, Kind.CHANNEL, server.direct()).value();
      assertThat(app.run(Habits.class, "writeTogether", 1).value()).isEqualTo("true");
    }
  }

  private static void assertThatAllArrives(App app, LineServer plain, LineServer tls) {
    for (Kind kind : List.of(Kind.PLAIN, Kind.CHANNEL, Kind.TLS, Kind.LAYERED)) {
      LineServer server = kind.isTls() ? tls : plain;
      Eventually.patiently(
          "a connection",
          () -> app.run(Lines.class, "open", kind, kind, server.direct()).succeeded());
      int sent = Integer.parseInt(app.run(Habits.class, "publish", kind).value());
      server.resume.release();
      Eventually.patiently(
          kind + " delivers " + sent, () -> server.received.contains(kind + "-" + sent));
    }
    app.assertHealthy();
  }
}
