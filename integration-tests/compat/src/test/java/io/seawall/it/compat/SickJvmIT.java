package io.seawall.it.compat;

import static io.seawall.it.support.DatabaseServer.PASSWORD;
import static io.seawall.it.support.DatabaseServer.USER;
import static org.assertj.core.api.Assertions.assertThat;

import com.example.probe.Patient;
import io.seawall.it.support.Eventually;
import io.seawall.it.support.Jvm;
import io.seawall.it.support.Postgres;
import io.seawall.it.support.Prerequisites;
import io.seawall.it.support.RunningJvm;
import io.seawall.it.support.http.FaultServer;
import io.seawall.it.support.http.Reply;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Timeouts in a JVM that is short of threads or memory, is paused, or cannot write to stderr. */
final class SickJvmIT {
  private static final List<String> HTTP =
      List.of("Url", "Apache4", "Apache5", "Jdk", "JdkAsync", "OkHttp", "OkHttpAsync");
  private static final String POLICY = "policies: [{name: all, timeout: 3s}]";
  private static final String TIMED_OUT = "seawall: timeout";
  private static final String SLEEP = "pg_sleep(62)";

  @TempDir Path directory;
  @AutoClose final FaultServer healthy = FaultServer.start(Reply.OK);
  @AutoClose final FaultServer silent = FaultServer.start(Reply.SILENCE);
  @AutoClose RunningJvm jvm;

  SickJvmIT() throws Exception {}

  @Test
  void theFirstTimeoutsFireAndCancelWhenNoThreadCanBeStarted() throws Exception {
    Prerequisites.require(
        Files.isExecutable(Path.of("/usr/bin/prlimit")), "prlimit", "install util-linux");
    Path inits = directory.resolve("inits.txt");
    jvm =
        patient()
            .options("-Xss1g", "-Xlog:disable", "-Xlog:class+init=info:file=" + inits)
            .policy(POLICY.replace("}", ", bulkhead: auto, breaker: {consecutive-failures: 3}}"))
            .start();
    int calls = hangEachClient();
    // Root is exempt from a limit on threads, so this leaves no room for a further stack.
    run("prlimit", "--pid", "" + jvm.pid(), "--as=" + (addressSpace() + (512 << 20)));
    assertThat(ask("take-threads")).isEqualTo("refused");
    int known = Files.readAllLines(inits).size();

    assertThat(outcomes(calls)).allMatch(outcome -> outcome.contains(TIMED_OUT));
    silent.awaitIdle();
    Eventually.holds("the query is cancelled", () -> Postgres.shared().running(SLEEP) == 0);
    assertThat(Files.readAllLines(inits).stream().skip(known))
        .as("static initializers, which a lack of memory would fail for good")
        .filteredOn(line -> line.contains("Initializing 'io/seawall/"))
        .allMatch(line -> line.contains("(no method)"));
    assertThat(jvm.awaitExit().stderr()).contains(TIMED_OUT);
  }

  @Test
  void timeoutsThatFallDueInAFullHeapFireAndReloadingGoesOn() throws Exception {
    Path file = Files.writeString(directory.resolve("policy.yaml"), POLICY);
    jvm = patient().options("-Xmx48m").policy(file).start();
    int calls = hangEachClient();
    assertThat(ask("fill-heap 4000")).isEqualTo("emptied");
    // A caller that is freed may itself run out of memory.
    assertThat(outcomes(calls)).noneMatch(outcome -> outcome.endsWith("hangs"));

    Files.writeString(file, POLICY.replace("3s", "300ms"));
    Eventually.patiently("the reload", () -> jvm.stderr().contains("reloaded"));
    start(HTTP, silent.port());
    assertThat(outcomes(HTTP.size())).allMatch(outcome -> outcome.contains("limit of 300ms"));
  }

  @Test
  void callsThatAPauseHasHeldUpGetTheirAnswers() throws Exception {
    AtomicBoolean resumed = new AtomicBoolean();
    Reply afterThePause = exchange -> Eventually.within(60_000, resumed::get);
    jvm = patient().policy(POLICY).start();
    warmUp(HTTP);
    try (FaultServer server = FaultServer.start(afterThePause.then(Reply.OK))) {
      start(HTTP, server.port());
      server.awaitRequests(HTTP.size());
      run("sh", "-c", "kill -STOP " + jvm.pid() + "; sleep 3.5; kill -CONT " + jvm.pid());
      resumed.set(true);
      assertThat(outcomes(HTTP.size())).allMatch(outcome -> outcome.endsWith(" 200"));
    }
  }

  @Test
  void aBlockedStderrHoldsUpNoCallerAndNotTheExit() throws Exception {
    jvm = patient().withUnreadStderr().policy(Probes.TIMEOUT).start();
    ask("fill-stderr");
    ask("flush-at-exit");
    List<String> ways = List.of("Url", "JdkAsync", "Jdbc");
    start(ways, silent.port());
    assertThat(outcomes(ways.size())).allMatch(outcome -> outcome.contains(TIMED_OUT));
    assertThat(jvm.awaitExit().status()).isZero();
  }

  @Test
  void callbacksMayWaitForFurtherTimeouts() throws Exception {
    jvm = patient().policy(Probes.TIMEOUT).start();
    assertThat(ask("chain 50 127.0.0.1:" + silent.port())).isEqualTo("50");
  }

  @Test
  void aTimeoutInAShutdownHookIsLogged() throws Exception {
    jvm = patient().policy(Probes.TIMEOUT).start();
    ask("call-at-exit 127.0.0.1:" + silent.port());
    assertThat(jvm.awaitExit().stderr()).contains(TIMED_OUT);
  }

  private static Jvm patient() throws Exception {
    return Probes.jvm(Patient.class)
        .withJarsIn(Probes.JARS.resolve("apache"))
        .options(
            "-Dlogin=user=" + USER + "&password=" + PASSWORD + "&sslmode=disable", "-Dsleep=62");
  }

  /** Returns the number of calls, once all wait for their servers. */
  private int hangEachClient() throws Exception {
    Postgres postgres = Postgres.shared();
    postgres.execute(
        "postgres",
        "select pg_terminate_backend(pid) from pg_stat_activity"
            + " where query = 'select "
            + SLEEP
            + "'");
    warmUp(HTTP);
    // A login that is refused loads the driver.
    start(List.of("Jdbc"), postgres.port());
    outcomes(1);
    start(List.of("Query"), postgres.port());
    Eventually.holds("the query runs", () -> postgres.running(SLEEP) == 1);
    start(HTTP, silent.port());
    silent.awaitRequests(HTTP.size());
    return 1 + HTTP.size();
  }

  /** Loading a client can take much of a timeout. */
  private void warmUp(List<String> ways) throws Exception {
    for (String way : ways) {
      start(List.of(way), healthy.port());
      outcomes(1);
    }
  }

  private void start(List<String> ways, int port) throws Exception {
    for (String way : ways) {
      assertThat(ask("start " + way + " 127.0.0.1:" + port)).isEqualTo("started");
    }
  }

  private List<String> outcomes(int calls) throws Exception {
    List<String> outcomes = new ArrayList<>();
    while (outcomes.size() < calls) {
      outcomes.add(ask("outcome"));
    }
    return outcomes;
  }

  private String ask(String command) throws Exception {
    jvm.send(command);
    return jvm.readLine();
  }

  private long addressSpace() throws Exception {
    String status = Files.readString(Path.of("/proc/" + jvm.pid() + "/status"));
    return 1024 * Long.parseLong(status.replaceAll("(?s).*VmSize:\\s*(\\d+).*", "$1"));
  }

  private static void run(String... command) throws Exception {
    assertThat(new ProcessBuilder(command).start().waitFor()).isZero();
  }
}
