package io.seawall.it.reach.tcp;

import static io.seawall.it.reach.tcp.Tcp.TIMED;
import static io.seawall.it.reach.tcp.Tcp.TIMEOUT;
import static io.seawall.it.reach.tcp.Tcp.assertTimedOut;
import static io.seawall.it.reach.tcp.Tcp.open;
import static io.seawall.it.reach.tcp.Tcp.policy;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.it.reach.Answer;
import io.seawall.it.reach.App;
import io.seawall.it.reach.app.tcp.Habits;
import io.seawall.it.reach.app.tcp.Line.Kind;
import io.seawall.it.reach.app.tcp.Lines;
import io.seawall.it.support.Contract;
import io.seawall.it.support.Eventually;
import io.seawall.it.support.FaultProxy;
import io.seawall.it.support.http.DeadAddress;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import shop.Feed;

/** Which waits are timed, through each of the JDK's blocking APIs. */
@Contract
class SocketIT {
  private static final int LARGE = 24 << 20;

  @ParameterizedTest
  @MethodSource(App.JDKS)
  void aMissingAnswerOrGreetingOrABlockedWriteClosesTheSocket(int jdk) throws Exception {
    try (LineServer plain = new LineServer(false);
        LineServer tls = new LineServer(true);
        App app = Tcp.app(jdk, policy(plain.address(), TIMED), policy(tls.address(), TIMED))) {
      Function<Kind, LineServer> server = kind -> kind.isTls() ? tls : plain;
      for (Kind kind : Kind.values()) {
        open(app, kind, kind, server.apply(kind));
        open(app, "large" + kind, kind, server.apply(kind));
      }
      ofEachKind(kind -> app.start(Lines.class, "ask", kind, "slow " + 3 * TIMEOUT))
          .forEach(Tcp::assertTimedOut);
      for (Kind kind : Kind.values()) {
        assertThat(app.run(Lines.class, "isClosed", kind).value()).as("%s", kind).isEqualTo("true");
        Answer again = app.run(Lines.class, "read", kind).failedWith(IOException.class);
        assertThat(again.threw(SocketTimeoutException.class)).as("%s", again).isFalse();
      }
      // Over TLS 1.3 a session ticket arrives, which is no greeting.
      assertAllCut(
          kind -> app.start(Lines.class, "openAndRead", kind, kind, server.apply(kind).address()));
      plain.proxy.stopReading();
      tls.proxy.stopReading();
      assertAllCut(kind -> app.start(Lines.class, "upload", "large" + kind, LARGE / 2, 0));
      app.assertHealthy();
    }
  }

  @ParameterizedTest
  @MethodSource(App.JDKS)
  void aWriteThatMovesIsNotCutAndArrivesWhole(int jdk) throws Exception {
    try (LineServer server = new LineServer(false);
        App app = Tcp.app(jdk, policy(server.address(), "timeout: 2s"))) {
      List<Kind> kinds = List.of(Kind.PLAIN, Kind.SUBCLASS, Kind.CHANNEL, Kind.GATHERING);
      kinds.forEach(kind -> open(app, kind, kind, server));
      List<CompletableFuture<Answer>> uploads =
          kinds.stream()
              .map(kind -> app.start(Lines.class, "upload", kind, 2 * LARGE, 125))
              .toList();
      for (CompletableFuture<Answer> upload : uploads) {
        assertThat(upload.join().value()).isEqualTo("true");
        assertThat(upload.join().millis()).isGreaterThan(3000);
      }
    }
  }

  @ParameterizedTest
  @MethodSource(App.JDKS)
  void withNoPortOnlyTheConnectAndTheHandshakeAreTimed(int jdk) throws Exception {
    try (DeadAddress dead = new DeadAddress(0);
        FaultProxy silent = FaultProxy.silentServer();
        LineServer tls = new LineServer(true);
        App app = Tcp.app(jdk, "{name: all, match: {protocol: tcp}, " + TIMED + "}")) {
      open(app, "sound", Kind.TLS, tls);
      CompletableFuture<Answer> slow =
          app.start(Lines.class, "ask", "sound", "slow " + 3 * TIMEOUT);
      Stream.of(Kind.PLAIN, Kind.CHANNEL, Kind.ADAPTOR, Kind.TLS)
          .map(kind -> app.start(Lines.class, "open", kind, kind, "127.0.0.2:" + dead.port()))
          .toList()
          .forEach(connect -> assertTimedOut(connect.join()));
      Eventually.holds("the connects are given up", () -> !dead.hasWaitingClient());
      String mute = "127.0.0.1:" + silent.port();
      List.of(
              app.start(Lines.class, "open", 1, Kind.TLS, mute),
              app.start(Lines.class, "openAndRead", 2, Kind.LAYERED, mute),
              app.start(Lines.class, "openAndAsk", 3, Kind.LAYERED, mute, "echo a"))
          .forEach(handshake -> assertTimedOut(handshake.join()));
      assertThat(slow.join().value()).isEqualTo("late");
      app.assertHealthy();
    }
  }

  @ParameterizedTest
  @MethodSource(App.JDKS)
  void aBackgroundReaderIsCutOnlyByThePolicysOwnIdle(int jdk) throws Exception {
    try (LineServer plain = new LineServer(false);
        LineServer tls = new LineServer(true);
        LineServer idle = new LineServer(true);
        App app =
            new App(
                Tcp.jvm(jdk),
                "defaults: {timeout: {idle: 1s}}\n"
                    + Tcp.file(
                        policy(plain.address(), TIMED),
                        policy(tls.address(), TIMED),
                        policy(idle.address(), "timeout: {idle: " + TIMEOUT + "ms}")))) {
      for (Kind kind : Kind.values()) {
        open(app, kind, kind, kind.isTls() ? tls : plain);
      }
      open(app, "idle", Kind.TLS, idle);
      List<CompletableFuture<Answer>> readers =
          Stream.of(Kind.values())
              .map(kind -> app.start(Lines.class, "acknowledge", kind))
              .toList();
      assertTimedOut(app.run(Lines.class, "read", "idle"));
      for (String news : List.of("first", "second")) {
        Thread.sleep(2 * TIMEOUT);
        plain.push(news);
        tls.push(news);
      }
      assertThat(readers).allMatch(reader -> reader.join().value().equals("first second"));
    }
  }

  @ParameterizedTest
  @MethodSource(App.JDKS)
  void acceptedSocketsAndThoseOfHttpClientsAreLeftAlone(int jdk) throws Exception {
    try (LineServer server = new LineServer(false);
        App app =
            Tcp.app(
                jdk,
                policy(server.address(), TIMED),
                policy("127.0.0.3:" + server.proxy.port(), TIMED))) {
      CompletableFuture<Answer> page =
          app.start(Lines.class, "fetch", "http://" + server.address());
      Eventually.patiently("the request", () -> server.received.contains(""));
      Answer own = app.run(Lines.class, "askAsServer", server.proxy.port(), 2 * TIMEOUT);
      assertThat(own.failedWith(SocketTimeoutException.class).text()).doesNotContain("seawall");
      server.push("HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nA");
      assertThat(page.join().value()).isEqualTo("65");
      app.stderrWith("leaves a socket to tcp://" + server.address() + " alone");
    }
  }

  @ParameterizedTest
  @MethodSource(App.JDKS)
  void eachRequestGetsThePolicyOfItsCaller(int jdk) throws Exception {
    try (LineServer server = new LineServer(false);
        App app =
            Tcp.app(
                jdk,
                "{name: polls, match: {protocol: tcp, class: shop.Feed}, mode: off}",
                policy(server.address(), TIMED))) {
      open(app, "pooled", Kind.PLAIN, server);
      assertThat(app.run(Feed.class, "ask", "pooled", "slow " + 2 * TIMEOUT).value())
          .isEqualTo("late");
      assertTimedOut(app.run(Lines.class, "ask", "pooled", "hang"));
    }
  }

  @ParameterizedTest
  @MethodSource(App.JDKS)
  void insideANamedMethodTheShorterTimeoutEndsTheWait(int jdk) throws Exception {
    try (LineServer brief = new LineServer(true);
        LineServer patient = new LineServer(true);
        App app =
            Tcp.app(
                jdk,
                "{name: feed, match: {call: 'shop.Feed#ask'}, timeout: 3s}",
                policy(brief.address(), TIMED),
                policy(patient.address(), "timeout: 30s"))) {
      open(app, "brief", Kind.LAYERED, brief);
      open(app, "patient", Kind.TLS, patient);
      CompletableFuture<Answer> byMethod = app.start(Feed.class, "ask", "patient", "hang");
      assertTimedOut(app.run(Feed.class, "ask", "brief", "hang"));
      byMethod.join().failedWith(IOException.class, "policy 'feed'").assertDueAfter(3000);
      assertThat(app.run(Lines.class, "isClosed", "patient").value()).isEqualTo("true");
      app.assertHealthy();
    }
  }

  @ParameterizedTest
  @MethodSource(App.JDKS)
  void answersAreStillTimedAfterTlsHasEnded(int jdk) throws Exception {
    try (LineServer server = new LineServer(true);
        App app = Tcp.app(jdk, policy(server.address(), TIMED))) {
      Eventually.patiently(
          "a secure answer",
          () ->
              app.run(Lines.class, "open", 1, Kind.PLAIN, server.address()).succeeded()
                  && app.run(Habits.class, "startTls", 1).succeeded());
      server.proxy.stall();
      assertTimedOut(app.run(Habits.class, "askAfterTls", 1, "echo b"));
    }
  }

  /** These take time of their own before the wait begins. */
  private static void assertAllCut(Function<Kind, CompletableFuture<Answer>> job) {
    for (Answer answer : ofEachKind(job)) {
      answer
          .failedWith(SocketTimeoutException.class, "seawall: timeout")
          .assertEndedBetween(TIMEOUT, 5 * TIMEOUT);
    }
  }

  private static List<Answer> ofEachKind(Function<Kind, CompletableFuture<Answer>> job) {
    return Stream.of(Kind.values()).map(job).toList().stream()
        .map(CompletableFuture::join)
        .toList();
  }
}
