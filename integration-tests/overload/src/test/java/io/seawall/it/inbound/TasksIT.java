package io.seawall.it.inbound;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.seawall.it.support.Contract;
import io.seawall.it.support.Eventually;
import io.seawall.it.support.http.FaultServer;
import io.seawall.it.support.http.Reply;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A deadline in the tasks that a request hands to other threads. */
@Contract
@ParameterizedClass
@MethodSource("servers")
class TasksIT {
  private static final String HEADER = "X-Timeout-Ms";
  private static final String RAN_OUT = "the deadline of the incoming request ran out";
  private static final String OUTGOING =
      """
      policies:
        - {name: all, timeout: 10m}
      """;
  private static final String INBOUND =
      """
      inbound:
        - {name: app, match: {path: /app/**}, deadline: 1m, deadline-header: X-Timeout-Ms}
      """;

  private static RunningSite site;

  @Parameter Server server;
  private FaultServer dependency;

  static Stream<Server> servers() {
    return Server.inTier(
        Server.HTTP_SERVER, Server.HTTP_SERVER_ON_JAVA_8, Server.HTTP_SERVER_ON_JAVA_25);
  }

  /** The deadline comes by a reload, when the pools' threads are running already. */
  @BeforeParameterizedClassInvocation
  static void start(Server server) throws Exception {
    Path file =
        Files.writeString(Files.createTempFile(Path.of("target"), "tasks", ".yaml"), OUTGOING);
    site = new RunningSite(server.jvm().policy(file), "-Xverify:all");
    assertThat(task("execute", "ok", "", 0).answer().body()).isEqualTo("ok");
    assertThat(task("fork-join", "ok", "", 0).answer().body()).isEqualTo("ok");
    Files.writeString(file, INBOUND + OUTGOING);
    Eventually.holds("the file is reloaded", () -> site.log().contains("reloaded"));
  }

  @AfterParameterizedClassInvocation(injectArguments = false)
  static void stop() throws IOException {
    site.close();
  }

  @BeforeEach
  void startDependency() throws IOException {
    dependency = FaultServer.start(Reply.OK);
  }

  @AfterEach
  void stopDependency() throws IOException {
    dependency.close();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "execute",
        "new-pool",
        "priority",
        "submit",
        "schedule",
        "fork-join",
        "nested",
        "supply",
        "supply-elsewhere",
        "stage",
        "async-stage",
        "virtual"
      })
  void onceItHasPassedATaskMayWriteButNotRead(String way) throws IOException {
    assumeTrue(!way.equals("virtual") || server == Server.HTTP_SERVER_ON_JAVA_25);
    assertThat(call(way, "http", 0).answer().body()).contains(RAN_OUT + " (phase: ");
    assertThat(call(way, "post", 0).answer().body()).isEqualTo("posted 200");
    assertThat(call(way, "http", 60_000).answer().body()).isEqualTo("fetched");
    assertThat(dependency.requests()).hasSize(2);
  }

  @ParameterizedTest
  @ValueSource(strings = {"periodic", "thread"})
  void whatMayGoOnToWorkForOthersHasNone(String way) throws IOException {
    assertThat(call(way, "http", 0).answer().body()).isEqualTo("fetched");
  }

  @Test
  void itEndsAReadInFlight() throws IOException {
    dependency.script(Reply.SILENCE);
    assertThat(call("supply", "http", 400).answer().body()).contains(RAN_OUT + " (phase: ");
    dependency.awaitIdle();
  }

  @Test
  void itEndsAQueryInFlight() throws IOException {
    assumeThereIsADatabase();
    String endless = "SELECT SLEEP(2) FROM SYSTEM_RANGE(1, 100000)";
    assertThat(task("submit", "jdbc", endless, 400).answer().body()).contains(RAN_OUT);
  }

  @Test
  void aQueryIsAReadOnlyWhereItsFailureCanCostNoWrite() throws IOException {
    assumeThereIsADatabase();
    assertThat(task("submit", "jdbc", "SELECT 1", 0).answer().body()).contains(RAN_OUT);
    assertThat(task("submit", "read-only-transaction", "SELECT 1", 0).answer().body())
        .contains(RAN_OUT);
    assertThat(task("submit", "read-only-that-writes", "SELECT 1", 0).answer().body())
        .isEqualTo("queried");
    assertThat(task("submit", "transaction", "SELECT 1", 0).answer().body()).isEqualTo("queried");
    assertThat(task("submit", "jdbc", "CREATE TABLE t (a INT)", 0).answer().body())
        .isEqualTo("queried");
  }

  @Test
  void aNetworkTimeoutLeavesItOutSinceItMayBeLifted() throws IOException {
    assumeThereIsADatabase();
    String millis = task("submit", "network-timeout", "", 60_000).answer().body();
    assertThat(Duration.ofMillis(Long.parseLong(millis))).isGreaterThan(Duration.ofMinutes(9));
  }

  @Test
  void aReadInFlightOutlivesItOnceTheRequestIsAnswered() throws IOException {
    dependency.script(Reply.OK.after(2000));
    Call call = call("execute", "http", 1500).header("Background", "yes").held();
    dependency.awaitRequests(1);
    assertThat(call.release().status()).isEqualTo(200);
    assertThat(Eventually.gets("the task ends", call::trace, trace -> !trace.endsWith("held")))
        .endsWith("fetched");
  }

  private void assumeThereIsADatabase() {
    assumeTrue(server != Server.HTTP_SERVER_ON_JAVA_8, "H2 needs Java 11");
  }

  private Call call(String way, String action, int millis) {
    return task(way, action, dependency.url("/"), millis);
  }

  private static Call task(String way, String action, String argument, int millis) {
    return site.call("/app/tasks", action)
        .header("Task", way)
        .header(HEADER, String.valueOf(millis))
        .argument(argument);
  }
}
