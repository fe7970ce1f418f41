package io.seawall.it.reach.call;

import static org.assertj.core.api.Assertions.assertThat;

import com.jcraft.jsch.JSch;
import com.jcraft.jsch.JSchException;
import com.jcraft.jsch.SftpException;
import io.seawall.it.reach.Answer;
import io.seawall.it.reach.App;
import io.seawall.it.reach.app.call.Sftp;
import io.seawall.it.support.Contract;
import io.seawall.it.support.Eventually;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.SocketTimeoutException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

@Contract
class SftpIT {
  private static final int TIMEOUT = 1_000;
  private static final String ADVISED =
      "['com.jcraft.jsch.Session#connect', 'com.jcraft.jsch.ChannelSftp#*']";
  private static final String KEYS = "timeout: " + TIMEOUT + "ms";

  @TempDir Path directory;

  @ParameterizedTest
  @MethodSource(App.JDKS)
  void aBlackHoleFreesTheCallerAndTheNextCallWorksAfterIt(int jdk) throws Exception {
    try (SftpServer server = new SftpServer(directory);
        App app = opened(jdk, server, KEYS)) {
      server.proxy.blackHole();
      app.run(Sftp.class, "put", "lost", 10)
          .failedWith(SftpException.class)
          .assertDueAfter(TIMEOUT);
      app.run(Sftp.class, "open", server.proxy.port())
          .failedWith(JSchException.class, "SocketTimeoutException: seawall: timeout")
          .assertDueAfter(TIMEOUT);
      server.proxy.heal();
      open(app, server);
      app.run(Sftp.class, "put", "kept", 10).value();
      assertThat(server.files()).isEqualTo(Map.of("kept", 10L));
      server.proxy.blackHole();
      app.run(Sftp.class, "openAChannel")
          .failedWith(JSchException.class, "seawall: timeout")
          .assertDueAfter(TIMEOUT);
      app.assertHealthy();
      assertThat(app.stderr()).doesNotContain("JSch are not protected");
    }
  }

  @ParameterizedTest
  @MethodSource(App.JDKS)
  void aLateAnswerIsNotTakenForTheNext(int jdk) throws Exception {
    try (SftpServer server = new SftpServer(directory);
        App app = opened(jdk, server, KEYS)) {
      Files.write(server.root.resolve("small"), new byte[1]);
      Files.write(server.root.resolve("large"), new byte[99]);
      afterALateAnswer(app, server, "sizeAfterAFailure").failedWith(SftpException.class);
      Eventually.holds("JSch knows", () -> app.run(Sftp.class, "isOpen").value().equals("false"));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"sizeAfterAFailure", "sizeAfterASlowInterrupt"})
  void norIsItInASessionThatHasNoSocket(String job) throws Exception {
    try (SftpServer server = new SftpServer(directory);
        App app = opened(Runtime.version().feature(), server, KEYS)) {
      Files.write(server.root.resolve("small"), new byte[1]);
      Files.write(server.root.resolve("large"), new byte[99]);
      Eventually.patiently(
          "a login", () -> app.run(Sftp.class, "open", server.proxy.port(), "tunnel").succeeded());
      afterALateAnswer(app, server, job).failedWith(SftpException.class);
      assertThat(app.run(Sftp.class, "isOpen").value()).isEqualTo("false");
    }
  }

  @Test
  void aSessionThatIsCutSaysSoAlthoughItsReaderWaitsForRoom() throws Exception {
    try (SftpServer server = new SftpServer(directory);
        ServerSocket deaf = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        App app = opened(Runtime.version().feature(), server, "timeout: 3s")) {
      Files.write(server.root.resolve("large"), new byte[24 << 20]);
      Path signal = directory.resolve("go");
      CompletableFuture<Answer> answer =
          app.start(Sftp.class, "downloadToAPort", "large", deaf.getLocalPort(), signal);
      Eventually.patiently("the timeout", () -> Files.exists(directory.resolve("go.asked")));
      Eventually.holds(
          "JSch knows", () -> app.run(Sftp.class, "hasASession").value().equals("false"));
      Files.createFile(signal);
      answer.join().failedWith(SftpException.class);
    }
  }

  @Test
  void aDownloadThatStallsEndsTheSessionToo() throws Exception {
    try (SftpServer server = new SftpServer(directory);
        App app = opened(Runtime.version().feature(), server, "timeout: 3s")) {
      Files.write(server.root.resolve("large"), new byte[8 << 20]);
      stalled(app, "download", server).failedWith(SocketTimeoutException.class, "seawall: timeout");
      Eventually.holds("JSch knows", () -> app.run(Sftp.class, "isOpen").value().equals("false"));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {ADVISED, "'io.seawall.it.reach.app.call.Sftp#copy'"})
  void aCopyToAServerThatStallsKeepsTheSessionOfItsSource(String patterns) throws Exception {
    try (SftpServer source = new SftpServer(directory);
        SftpServer target = new SftpServer(directory);
        App app = opened(Runtime.version().feature(), source, patterns, "timeout: 3s")) {
      Files.write(source.root.resolve("large"), new byte[8 << 20]);
      app.run(Sftp.class, "setAside", true).value();
      open(app, target);
      assertThat(stalled(app, "copy", target).failed()).isTrue();
      assertThat(app.run(Sftp.class, "sizeByTheOther", "large").value()).isEqualTo("" + (8 << 20));
      Eventually.holds("JSch knows", () -> app.run(Sftp.class, "isOpen").value().equals("false"));
    }
  }

  @ParameterizedTest
  @MethodSource(App.JDKS)
  void aSharedSessionLosesOnlyTheChannel(int jdk) throws Exception {
    try (SftpServer server = new SftpServer(directory);
        App app = opened(jdk, server, KEYS)) {
      Files.write(server.root.resolve("small"), new byte[1]);
      Files.write(server.root.resolve("large"), new byte[99]);
      app.run(Sftp.class, "setAside", false).value();
      app.run(Sftp.class, "openAChannel").value();
      server.proxy.stall();
      app.run(Sftp.class, "size", "small").failedWith(SftpException.class).assertDueAfter(TIMEOUT);
      server.proxy.heal();
      app.run(Sftp.class, "size", "large").failedWith(SftpException.class);
      app.run(Sftp.class, "openAChannel").value();
      server.proxy.stall();
      // JSch answers an upload's failure with one more request.
      app.run(Sftp.class, "put", "/late", 10)
          .failedWith(SftpException.class)
          .assertDueAfter(TIMEOUT);
      server.proxy.heal();
      assertThat(app.run(Sftp.class, "sizeByTheOther", "large").value()).isEqualTo("99");
      assertThat(server.dataAfterAClose).hasValue(0);
      server.proxy.blackHole();
      app.run(Sftp.class, "openAChannel").failedWith(JSchException.class).assertDueAfter(TIMEOUT);
      app.assertHealthy();
    }
  }

  @ParameterizedTest
  @MethodSource(App.JDKS)
  void anIdleSessionOutlivesTenTimeouts(int jdk) throws Exception {
    try (SftpServer server = new SftpServer(directory);
        App app = opened(jdk, server, KEYS)) {
      int connections = server.proxy.accepted();
      Thread.sleep(10 * TIMEOUT);
      app.run(Sftp.class, "put", "after", 5).value();
      assertThat(server.files()).isEqualTo(Map.of("after", 5L));
      assertThat(server.proxy.accepted()).isEqualTo(connections);
    }
  }

  @ParameterizedTest
  @MethodSource(App.JDKS)
  void observeModeAndAGenerousPolicyChangeNothing(int jdk) throws Exception {
    List<String> bare = story(jdk, null);
    assertThat(bare).anyMatch(step -> step.contains("No such file"));
    assertThat(story(jdk, "mode: observe, timeout: 1ms, breaker: on, retry: on")).isEqualTo(bare);
    assertThat(story(jdk, "timeout: 30s, breaker: on, bulkhead: 5")).isEqualTo(bare);
  }

  @ParameterizedTest
  @MethodSource(App.JDKS)
  void underSeededFaultsNoAnswerIsWrongAndEachSuccessIsStored(int jdk) throws Exception {
    Random random = new Random(2);
    try (SftpServer server = new SftpServer(directory);
        App app = opened(jdk, server, KEYS)) {
      Map<String, Long> stored = new TreeMap<>();
      int failures = 0;
      for (int step = 1; step <= 24; step++) {
        switch (random.nextInt(12)) {
          case 0 -> server.proxy.stall();
          case 1 -> server.proxy.dropReplies();
          case 2 -> server.proxy.reset();
          default -> server.proxy.heal();
        }
        if (app.run(Sftp.class, "put", "f" + step, step).succeeded()) {
          stored.put("f" + step, (long) step);
          Answer size = app.run(Sftp.class, "size", "f" + step);
          assertThat(size.failed() || size.value().equals("" + step)).as("%s", size).isTrue();
        } else {
          failures++;
          server.proxy.heal();
          open(app, server);
        }
      }
      assertThat(failures).isPositive();
      assertThat(server.files()).containsAllEntriesOf(stored).isNotEmpty();
      app.assertHealthy();
    }
  }

  /** Asks for the size of "large" once a question about "small" has timed out. */
  private Answer afterALateAnswer(App app, SftpServer server, String job) throws Exception {
    Path signal = directory.resolve("go");
    // A channel's first question is for its directory, whose answer could not pass for a size.
    app.run(Sftp.class, "size", "small").value();
    server.proxy.stall();
    CompletableFuture<Answer> answer = app.start(Sftp.class, job, "small", "large", signal);
    Eventually.patiently("the timeout", () -> Files.exists(directory.resolve("go.asked")));
    server.proxy.heal();
    Files.createFile(signal);
    return answer.join();
  }

  /** Stalls the server once the transfer has begun. */
  private Answer stalled(App app, String transfer, SftpServer server) throws Exception {
    Path signal = directory.resolve("go");
    CompletableFuture<Answer> answer = app.start(Sftp.class, transfer, "large", signal);
    Eventually.patiently("its start", () -> Files.exists(directory.resolve("go.asked")));
    server.proxy.stall();
    Files.createFile(signal);
    return answer.join();
  }

  /** What the application sees of seeded steps, and what the server then has. */
  private List<String> story(int jdk, String keys) throws Exception {
    Random random = new Random(1);
    List<String> seen = new ArrayList<>();
    try (SftpServer server = new SftpServer(directory);
        App app = opened(jdk, server, keys)) {
      for (int step = 0; step < 50; step++) {
        String job = List.of("put", "put", "get", "size", "remove").get(random.nextInt(5));
        Answer answer = app.run(Sftp.class, job, "f" + random.nextInt(6), random.nextInt(200_000));
        seen.add(answer.types() + answer.text() + answer.interrupted());
      }
      seen.add(server.files() + " by " + server.proxy.accepted());
      app.assertHealthy();
    }
    return seen;
  }

  /** With the patterns that the log advises, or with no agent if there are no keys. */
  private static App opened(int jdk, SftpServer server, String keys) throws Exception {
    return opened(jdk, server, ADVISED, keys);
  }

  private static App opened(int jdk, SftpServer server, String patterns, String keys)
      throws Exception {
    String policy =
        keys == null
            ? null
            : "policies: [{name: sftp, match: {call: " + patterns + "}, " + keys + "}]";
    App app = new App(App.jvm(jdk).withJarsOf(JSch.class), policy);
    // The first transfer loads classes at both ends.
    Eventually.patiently(
        "a transfer",
        () -> {
          open(app, server);
          return Stream.of("put", "size", "remove")
              .allMatch(job -> app.run(Sftp.class, job, "first", 1).succeeded());
        });
    return app;
  }

  /** A key exchange on a busy machine can outlast the timeout. */
  private static void open(App app, SftpServer server) {
    Eventually.patiently(
        "a login", () -> app.run(Sftp.class, "open", server.proxy.port()).succeeded());
  }
}
