package io.seawall.it.reach.call;

import static org.assertj.core.api.Assertions.assertThat;

import com.jcraft.jsch.JSch;
import io.seawall.it.reach.App;
import io.seawall.it.reach.app.call.Sftp;
import io.seawall.it.support.Contract;
import io.seawall.it.support.http.FaultServer;
import io.seawall.it.support.http.Reply;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** SFTP transfers whose other end is an HTTP call that times out, while the SSH server is well. */
@Contract
class SftpTransfersIT {
  private static final String WEB = "{name: web, match: {protocol: http}, timeout: {idle: 1s}}";
  private static final String SFTP =
      "{name: sftp, match: {call: 'com.jcraft.jsch.ChannelSftp#*'}, timeout: 30s}";

  @TempDir Path directory;

  static Stream<Arguments> setups() {
    return App.jdks()
        .flatMap(jdk -> Stream.of(WEB, WEB + ", " + SFTP).map(each -> Arguments.of(jdk, each)));
  }

  @ParameterizedTest
  @MethodSource("setups")
  void theChannelIsClosedOnceDataHasMovedAndTheSessionStays(int jdk, String policies)
      throws Exception {
    try (SftpServer server = new SftpServer(directory);
        FaultServer web = FaultServer.start();
        App app = new App(App.jvm(jdk).withJarsOf(JSch.class), "policies: [" + policies + "]")) {
      Files.write(server.root.resolve("known"), new byte[99]);
      Files.write(server.root.resolve("large"), new byte[24 << 20]);
      app.run(Sftp.class, "open", server.proxy.port()).value();

      web.script(stallingAfter(10));
      assertThat(keepsItsChannel(app, "upload", web)).isTrue();
      assertThat(keepsItsChannel(app, "append", web)).isTrue();

      // JSch sends an upload in pieces of 32 KB, and itself takes one answer after a failure.
      web.script(stallingAfter(40_000));
      assertThat(keepsItsChannel(app, "upload", web)).isFalse();
      web.script(stallingAfter(200_000));
      assertThat(keepsItsChannel(app, "append", web)).isFalse();
      assertThat(keepsItsChannel(app, "reworded", web)).isFalse();
      web.ignoreUploads();
      assertThat(keepsItsChannel(app, "download", web)).isFalse();

      assertThat(server.proxy.accepted()).as("sessions").isOne();
      assertThat(server.dataAfterAClose).hasValue(0);
      app.stderrWith("timeout: policy 'web'");
      app.assertHealthy();
    }
  }

  /** Either way, the next request must get its own answer. */
  private static boolean keepsItsChannel(App app, String way, FaultServer web) {
    String before = app.run(Sftp.class, "channelId").value();
    assertThat(app.run(Sftp.class, "sizeAfterAFailedTransfer", way, web.url("/")).value())
        .as(way)
        .isEqualTo("99");
    return app.run(Sftp.class, "channelId").value().equals(before);
  }

  private static Reply stallingAfter(int bytes) {
    return Reply.status(200, "x".repeat(bytes), "Content-Length: 400000").then(Reply.SILENCE);
  }
}
