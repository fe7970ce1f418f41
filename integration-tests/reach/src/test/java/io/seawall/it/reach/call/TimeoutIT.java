package io.seawall.it.reach.call;

import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.it.reach.Answer;
import io.seawall.it.reach.App;
import io.seawall.it.reach.app.call.Waits;
import io.seawall.it.support.Contract;
import io.seawall.it.support.Eventually;
import io.seawall.it.support.FaultProxy;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

@Contract
class TimeoutIT {
  private static final int TIMEOUT = 700;
  private static final String POLICY =
      Policies.file(Policies.of("timeout: " + TIMEOUT + "ms", "Waits#*"));

  @TempDir Path directory;

  @ParameterizedTest
  @MethodSource(App.JDKS)
  void theSocketThatItWaitsOnIsClosed(int jdk) throws Exception {
    try (FaultProxy server = FaultProxy.silentServer();
        ServerSocket deaf = new ServerSocket(0, 5, InetAddress.getLoopbackAddress());
        App app = warm(jdk)) {
      assertTimedOut(app.run(Waits.class, "read", server.port()), SocketTimeoutException.class);
      assertTimedOut(
          app.run(Waits.class, "readAChannel", server.port()), SocketTimeoutException.class);
      assertTimedOut(
          app.run(Waits.class, "write", deaf.getLocalPort()), SocketTimeoutException.class);
      assertTimedOut(
          app.run(Waits.class, "readAndTryAgain", server.port()), SocketTimeoutException.class);
      assertThat(server.accepted()).as("connections, with none after a timeout").isEqualTo(3);
      Eventually.holds("all are closed", () -> server.open() == 0);
      app.assertHealthy();
    }
  }

  @ParameterizedTest
  @MethodSource(App.JDKS)
  void aMethodThatNeverGivesUpCanStillSucceed(int jdk) throws Exception {
    try (ServerSocket server = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
        App app = warm(jdk)) {
      server.setSoTimeout(30_000);
      CompletableFuture<Answer> answer =
          app.start(Waits.class, "readUntilItWorks", server.getLocalPort());
      try (Socket ignored = server.accept();
          Socket answered = server.accept()) {
        answered.getOutputStream().write(7);
        assertThat(answer.join().value()).isEqualTo("7");
      }
    }
  }

  @ParameterizedTest
  @MethodSource(App.JDKS)
  void aParkedThreadIsInterruptedAndOnlyTheApplicationsFlagStays(int jdk) throws Exception {
    try (App app = warm(jdk)) {
      assertTimedOut(app.run(Waits.class, "sleep"), UncheckedIOException.class);
      assertTimedOut(app.run(Waits.class, "giveUp"), UncheckedIOException.class);
      assertThat(app.run(Waits.class, "finishAndRest").value()).isEqualTo("receipt");
      Answer both = app.run(Waits.class, "beInterruptedToo");
      assertThat(both.failed() && both.interrupted()).as("%s", both).isTrue();
      Answer locked = app.run(Waits.class, "lockWithTheFlagSet", 2 * TIMEOUT);
      assertThat(locked.succeeded() && locked.interrupted()).as("%s", locked).isTrue();
      app.assertHealthy();
    }
  }

  @ParameterizedTest
  @MethodSource(App.JDKS)
  void noInterruptReachesAFileChannel(int jdk) throws Exception {
    Path file = Files.createFile(directory.resolve("shared"));
    try (App app = warm(jdk)) {
      assertThat(app.run(Waits.class, "parkAndWriteAFile", file).value()).isEqualTo("wrote 3");
      assertThat(app.run(Waits.class, "dozeAndWriteAFile", file, 3 * TIMEOUT).value())
          .isEqualTo("open");
    }
  }

  @ParameterizedTest
  @MethodSource(App.JDKS)
  void aMethodThatComputesIsCountedAndKeepsItsResult(int jdk) throws Exception {
    String keys = "timeout: 100ms, breaker: {consecutive-failures: 1, open: 1m}";
    try (App app = new App(App.jvm(jdk), Policies.file(Policies.of(keys, "Waits#compute")))) {
      assertThat(app.run(Waits.class, "compute", 1_000).value()).isEqualTo("interrupted false");
      app.stderrWith(
          "limit of 100ms ran out", "could not end " + Waits.class.getName() + "#compute");
      app.run(Waits.class, "compute", 0).failedWith(UncheckedIOException.class, "seawall: breaker");
    }
  }

  @ParameterizedTest
  @MethodSource(App.JDKS)
  void aMethodThatEndsByItselfJustTooLateIsNotCalledUnprotected(int jdk) throws Exception {
    String keys = "timeout: 500ms, breaker: {consecutive-failures: 1, open: 1m}";
    try (App app = new App(App.jvm(jdk), Policies.file(Policies.of(keys, "Waits#compute")))) {
      app.run(Waits.class, "compute", 650);
      app.run(Waits.class, "compute", 0).failedWith(UncheckedIOException.class, "seawall: breaker");
      assertThat(app.stderrWith("seawall: breaker: ")).doesNotContain("could not end");
    }
  }

  @ParameterizedTest
  @MethodSource(App.JDKS)
  void observeModeEndsNothing(int jdk) throws Exception {
    String policy = Policies.file(Policies.of("timeout: 50ms, mode: observe", "Waits#*"));
    try (FaultProxy server = FaultProxy.silentServer();
        App app = new App(App.jvm(jdk), policy)) {
      app.run(Waits.class, "warm").value();
      CompletableFuture<Answer> sleep = app.start(Waits.class, "sleep");
      CompletableFuture<Answer> read = app.start(Waits.class, "read", server.port());
      app.stderrWith("observed, not enforced: timeout");
      Thread.sleep(TIMEOUT);
      assertThat(sleep).isNotDone();
      assertThat(read).isNotDone();
    }
  }

  @ParameterizedTest
  @MethodSource(App.JDKS)
  void observeModeNamesTheLimitThatRanOut(int jdk) throws Exception {
    String rules = "timeout: {attempt: 1m, idle: 50ms}, mode: observe";
    try (App app = new App(App.jvm(jdk), Policies.file(Policies.of(rules, "Waits#sleep")))) {
      CompletableFuture<Answer> sleep = app.start(Waits.class, "sleep");
      assertThat(app.stderrWith("observed, not enforced: timeout"))
          .contains("the idle limit of 50ms ran out");
      assertThat(sleep).isNotDone();
    }
  }

  /** They are more than a timer may read the stacks of, or than are named as they begin. */
  @ParameterizedTest
  @MethodSource(App.JDKS)
  void eachOfManyThatTimeOutTogetherNamesItsCaller(int jdk) throws Exception {
    try (ServerSocket deaf = new ServerSocket(0, 500, InetAddress.getLoopbackAddress());
        App app = warm(jdk)) {
      List<CompletableFuture<Answer>> calls = new ArrayList<>();
      for (int i = 0; i < 250; i++) {
        calls.add(app.start(Waits.class, "sleep"));
        calls.add(app.start(Waits.class, "read", deaf.getLocalPort()));
      }
      for (CompletableFuture<Answer> call : calls) {
        assertThat(call.join().toString()).contains("(phase: answer, caller: com.example.Task)");
      }
    }
  }

  private static App warm(int jdk) throws IOException {
    App app = new App(App.jvm(jdk), POLICY);
    Eventually.patiently("a first call", () -> app.run(Waits.class, "warm").succeeded());
    return app;
  }

  private static void assertTimedOut(Answer answer, Class<?> type) {
    answer
        .failedWith(type, "seawall: timeout", "(phase: answer, caller: com.example.Task)")
        .assertDueAfter(TIMEOUT);
  }
}
