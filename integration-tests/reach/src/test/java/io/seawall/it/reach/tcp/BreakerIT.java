package io.seawall.it.reach.tcp;

import static io.seawall.it.reach.tcp.Tcp.TIMED;
import static io.seawall.it.reach.tcp.Tcp.assertTimedOut;
import static io.seawall.it.reach.tcp.Tcp.policy;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.it.reach.Answer;
import io.seawall.it.reach.App;
import io.seawall.it.reach.app.Directory;
import io.seawall.it.reach.app.tcp.Line.Kind;
import io.seawall.it.reach.app.tcp.Lines;
import io.seawall.it.support.Contract;
import io.seawall.it.support.Eventually;
import io.seawall.it.support.FaultProxy;
import io.seawall.it.support.Ports;
import io.seawall.it.support.http.DeadAddress;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.function.Supplier;
import javax.naming.NamingException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

@Contract
class BreakerIT {
  private static final String FOR_GOOD = ", breaker: {consecutive-failures: 3, open: 1h}";
  private static final String REFUSAL = "seawall: breaker";

  @ParameterizedTest
  @MethodSource(App.JDKS)
  void missedAnswersOpenItAndItRefusesOnlyConnects(int jdk) throws Exception {
    try (LineServer server = new LineServer(false);
        LineServer own = new LineServer(false);
        App app =
            Tcp.app(
                jdk,
                policy(server.address(), TIMED + FOR_GOOD),
                policy(own.address(), "timeout: 30s" + FOR_GOOD))) {
      Tcp.open(app, "kept", Kind.PLAIN, server);
      int before = server.proxy.accepted();
      for (int i = 0; i < 3; i++) {
        assertTimedOut(app.run(Lines.class, "openAndAsk", i, Kind.PLAIN, server.address(), "hang"));
      }
      for (Kind kind : new Kind[] {Kind.PLAIN, Kind.CHANNEL, Kind.ADAPTOR, Kind.TLS}) {
        app.run(Lines.class, "open", kind, kind, server.address())
            .failedWith(ConnectException.class, REFUSAL);
      }
      assertThat(server.proxy.accepted()).isEqualTo(before + 3);
      assertThat(app.run(Lines.class, "ask", "kept", "echo still").value()).isEqualTo("still");

      // The client's own timeout counts too, but once for a request that it polls for.
      for (int i = 0; i < 3; i++) {
        Tcp.open(app, i, Kind.PLAIN, own);
      }
      for (int i = 0; i < 3; i++) {
        assertThat(app.settledStderr()).doesNotContain("for tcp://" + own.address() + ": 3 calls");
        assertThat(app.run(Lines.class, "pollAndGiveUp", i, "hang").value()).isEqualTo("3");
      }
      app.stderrWith("for tcp://" + own.address() + ": 3 calls");
      app.run(Lines.class, "open", "new", Kind.PLAIN, own.address())
          .failedWith(ConnectException.class, REFUSAL);
      app.assertHealthy();
    }
  }

  @ParameterizedTest
  @MethodSource(App.JDKS)
  void itClosesAgainForAClientThatNeverReads(int jdk) throws Exception {
    int port;
    InetAddress host = InetAddress.getByAddress(new byte[] {127, 0, 0, 4});
    port = Ports.free();
    String address = "127.0.0.4:" + port;
    String keys = TIMED + ", breaker: {consecutive-failures: 3, open: 1s, probes: 2}";
    try (App app = Tcp.app(jdk, policy(address, keys))) {
      Eventually.holds(
          "a refusal",
          () -> app.run(Lines.class, "open", 1, Kind.PLAIN, address).text().contains(REFUSAL));
      try (ServerSocket back = new ServerSocket(port, 500, host)) {
        Eventually.patiently(
            "it closes on port " + back.getLocalPort(),
            () -> {
              app.run(Lines.class, "open", 1, Kind.PLAIN, address);
              return app.stderr().contains("2 probes succeeded");
            });
        for (int i = 0; i < 5; i++) {
          app.run(Lines.class, "open", 1, Kind.PLAIN, address).value();
        }
      }
    }
  }

  @ParameterizedTest
  @MethodSource(App.JDKS)
  void missedHandshakesOpenItWithNoPort(int jdk) throws Exception {
    try (FaultProxy silent = FaultProxy.silentServer();
        App app = Tcp.app(jdk, policy("127.0.0.1", TIMED + FOR_GOOD))) {
      assertOpens(() -> app.run(Lines.class, "open", 1, Kind.TLS, "127.0.0.1:" + silent.port()));
    }
  }

  @ParameterizedTest
  @MethodSource(App.JDKS)
  void ldapGetsTheConnectTimeoutAndItsMissedRepliesOpenIt(int jdk) throws Exception {
    try (DeadAddress dead = new DeadAddress(0);
        FaultProxy silent = FaultProxy.silentServer();
        App app =
            Tcp.app(
                jdk,
                policy("127.0.0.2", "timeout: {connect: 1s}"),
                policy("127.0.0.1:" + silent.port(), TIMED + FOR_GOOD))) {
      assertOpens(() -> app.run(Directory.class, "open", "ldap://127.0.0.1:" + silent.port()));
      app.run(Directory.class, "open", "ldap://127.0.0.2:" + dead.port())
          .failedWith(NamingException.class, "the connect limit of 1s")
          .assertDueAfter(1000);
      app.assertHealthy();
    }
  }

  /** After three at best, but a client that loads classes for long makes its connect a success. */
  private static void assertOpens(Supplier<Answer> call) {
    int timeouts = 0;
    for (Answer answer = call.get(); !answer.text().contains(REFUSAL); answer = call.get()) {
      assertThat(answer.text()).contains("seawall: timeout");
      assertThat(++timeouts).isLessThan(8);
    }
    assertThat(timeouts).isGreaterThanOrEqualTo(3);
  }
}
