package io.seawall.command.stuck;

import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.monitor.report.Report;
import io.seawall.monitor.report.WaitingCalls;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** On a directory laid out like a process's in /proc, for what a real one shows only by chance. */
class SnapshotTest {
  private static final int THREAD = 77;
  private static final String POSTGRES = "org.postgresql.core.PGStream.receiveChar";

  @TempDir Path process;

  @BeforeEach
  void listen() throws IOException {
    for (String name : List.of("fd", "net", "task/" + THREAD)) {
      Files.createDirectories(process.resolve(name));
    }
    Files.writeString(
        process.resolve("net/tcp"), "0: 00000000:1F90 00000000:0000 0A 0 0 0 0 0 1\n");
  }

  @Test
  void whereTheSystemHidesAThreadsSocketAnInferenceIsMarked() throws IOException {
    connect(5, 40_000, 15_432);
    assertThat(destinations(POSTGRES)).containsExactly("probably 127.0.0.1:15432");
    connect(6, 40_001, 8080);
    connect(7, 40_002, 6379);
    assertThat(destinations(POSTGRES)).containsExactly("probably 127.0.0.1:15432");
  }

  @Test
  void theServerAtTheUsualPortIsNotBlamedWhereAnotherMayBeOfItsKind() throws IOException {
    connect(5, 40_000, 5432);
    connect(6, 40_001, 443);
    assertThat(destinations(POSTGRES)).containsExactly("probably 127.0.0.1:5432");
    assertThat(destinations("okhttp3.Call.execute")).containsExactly("probably 127.0.0.1:443");
    connect(7, 40_002, 6432);
    assertThat(destinations(POSTGRES)).containsExactly("(PostgreSQL)");
  }

  @Test
  void aReadThatMayBeOfAnIncomingConnectionIsBlamedOnNoServer() throws IOException {
    connect(5, 8080, 40_000);
    assertThat(destinations("com.shop.Server.read")).isEmpty();
    connect(6, 40_001, 443);
    assertThat(destinations("com.shop.Server.read")).containsExactly("(a socket)");
  }

  @Test
  void aThreadThatMovesToAnotherSocketDuringTheDumpIsLeftOut() throws IOException {
    connect(5, 40_000, 5432);
    connect(6, 40_001, 443);
    blockOn(5);
    assertThat(destinations(POSTGRES)).containsExactly("127.0.0.1:5432");
    Snapshot moved =
        new Snapshot(
            process,
            () -> {
              blockOn(6);
              return reading(POSTGRES);
            });
    assertThat(moved.waits).isEmpty();
  }

  @Test
  void aClientsThreadThatServesAnAsynchronousCallAddsNone() throws IOException {
    connect(5, 40_000, 443);
    blockOn(5);
    Snapshot snapshot = new Snapshot(process, () -> reading("io.seawall.client.okhttp.Hook.read"));
    for (String listed : List.of("api:443", "api:4430")) {
      Report report = new Report();
      WaitingCalls group = new WaitingCalls();
      group.destination = listed;
      group.count = 1;
      report.waiting.add(group);
      Merge.into(report, Set.of(), snapshot);
      assertThat(report.waiting).hasSize(listed.equals("api:443") ? 1 : 2);
    }
  }

  @Test
  void anEmptyListSaysWhatStacksCannotShow() throws IOException {
    Report report = new Report();
    Merge.into(report, Set.of(), new Snapshot(process, List::of));
    assertThat(report.remarks).singleElement().asString().contains("No call", "asynchronous");
  }

  private List<String> destinations(String client) throws IOException {
    return new Snapshot(process, () -> reading(client))
        .waits.stream().map(wait -> wait.destination).toList();
  }

  private static List<Stack> reading(String client) {
    Stack stack = new Stack("worker", 1, THREAD);
    stack.frames.addAll(List.of("java.net.SocketInputStream.read", client));
    return List.of(stack);
  }

  private void blockOn(int descriptor) throws IOException {
    Files.writeString(
        process.resolve("task/" + THREAD + "/syscall"),
        "0 0x%x 0x7f00 0x1 0x0\n".formatted(descriptor));
  }

  private void connect(int descriptor, int localPort, int peerPort) throws IOException {
    int inode = 100 + descriptor;
    Files.createSymbolicLink(
        process.resolve("fd/" + descriptor), Path.of("socket:[" + inode + "]"));
    Files.writeString(
        process.resolve("net/tcp"),
        "1: 0100007F:%04X 0100007F:%04X 01 0 0 0 0 0 %d\n".formatted(localPort, peerPort, inode),
        StandardOpenOption.APPEND);
  }
}
