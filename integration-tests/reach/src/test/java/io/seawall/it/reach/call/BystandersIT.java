package io.seawall.it.reach.call;

import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.it.reach.App;
import io.seawall.it.reach.app.call.Bystanders;
import io.seawall.it.reach.app.call.Suspending;
import io.seawall.it.support.Contract;
import io.seawall.it.support.FaultProxy;
import io.seawall.it.support.Jdk;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import kotlin.coroutines.Continuation;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What a timeout leaves alone. */
@Contract
class BystandersIT {
  private static final String POLICY =
      Policies.file(
          Policies.of("breaker: {force: open}", "Bystanders$Refused#*", "Suspending#post"),
          Policies.of("timeout: 1s", "Bystanders#lateAndTidy"),
          Policies.of("timeout: 200ms", "Bystanders#late*", "Subscriber#*"));

  @ParameterizedTest
  @MethodSource(App.JDKS)
  void aSocketThatTakesItsWritesStaysOpen(int jdk) throws Exception {
    try (FaultProxy server = FaultProxy.silentServer();
        App app = app(jdk)) {
      assertThat(app.run(Bystanders.class, "log", server.port()).value()).isEqualTo("open");
      app.stderrWith("limit of 200ms ran out");
    }
  }

  @ParameterizedTest
  @MethodSource(App.JDKS)
  void aFinallyBlockReachesAnotherService(int jdk) throws Exception {
    try (FaultProxy silent = FaultProxy.silentServer();
        ServerSocket other = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        App app = app(jdk)) {
      other.setSoTimeout(10_000);
      app.run(Bystanders.class, "lateAndTidy", silent.port(), other.getLocalPort())
          .failedWith(SocketTimeoutException.class, "seawall: timeout");
      try (Socket told = other.accept()) {
        assertThat(told.getInputStream().read()).isEqualTo(7);
      }
    }
  }

  @ParameterizedTest
  @MethodSource(App.JDKS)
  void aClassIsStillInitialized(int jdk) throws Exception {
    try (App app = app(jdk)) {
      assertThat(app.run(Bystanders.class, "lateInitializer").value())
          .isEqualTo("socket closed false");
      app.stderrWith("limit of 200ms ran out");
      assertThat(app.run(Bystanders.class, "constant").value()).isEqualTo("made");
      app.run(Bystanders.class, "refused")
          .failedWith(UncheckedIOException.class, "seawall: breaker");
    }
  }

  @ParameterizedTest
  @MethodSource(App.JDKS)
  void aWildcardLeavesAClientsOwnThreadsAlone(int jdk) throws Exception {
    try (App app = app(jdk)) {
      assertThat(app.run(Bystanders.class, "subscribe", true).value()).isEqualTo("news");
      assertThat(app.run(Bystanders.class, "subscribe", false).value()).isEqualTo("news");
      app.stderrWith("Subscriber#loop runs on a thread of its own");
      app.stderrWith("Subscriber#subscribe returns a java.util.concurrent.Future");
      app.run(Bystanders.class, "poll").failedWith(UncheckedIOException.class, "seawall: timeout");
    }
  }

  @Test
  void aCoroutineIsNotRefusedHalfway() throws Exception {
    try (App app =
        new App(App.jvm(Jdk.current().version()).withJarsOf(Continuation.class), POLICY)) {
      assertThat(app.run(Suspending.class, "resume").value()).isEqualTo("resumed");
      app.stderrWith("Suspending#post is a suspend function");
    }
  }

  @Test
  void aVirtualThreadKeepsItsServerSocket() throws Exception {
    try (App app = app(25)) {
      assertThat(app.run(Bystanders.class, "acceptOnAVirtualThread").value())
          .isEqualTo("closed false");
      app.stderrWith("limit of 200ms ran out");
    }
  }

  private static App app(int jdk) throws IOException {
    return new App(App.jvm(jdk), POLICY);
  }
}
