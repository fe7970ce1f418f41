package io.seawall.it.rollout;

import static io.seawall.it.rollout.Operator.ask;
import static io.seawall.it.rollout.Operator.command;
import static io.seawall.it.rollout.Operator.output;
import static io.seawall.it.rollout.Operator.waiting;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.example.courier.Waiter;
import io.seawall.it.support.Eventually;
import io.seawall.it.support.Jdk;
import io.seawall.it.support.Jvm;
import io.seawall.it.support.RunningJvm;
import io.seawall.it.support.http.DeadAddress;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

final class LiveStatusIT {
  private static final String CALLER = "called by com.example.courier.Waiter";
  private static final String POLICY =
      "policies: [{name: web, match: {protocol: http}, timeout: 10m, breaker: on}]";

  @TempDir Path directory;
  @AutoClose final StuckServer silent = StuckServer.silent("127.0.0.1");
  @AutoClose final StuckServer body = StuckServer.inABody();

  LiveStatusIT() throws IOException {}

  @ParameterizedTest
  @ValueSource(ints = {8, 11, 17, 21, 25})
  void withNoAgentItShowsTheCallsAloneAndLoadsNothing(int jdk) throws Exception {
    Path classes = directory.resolve("classes.log");
    String[] logging = jdk == 8 ? new String[0] : new String[] {"-Xlog:class+load:file=" + classes};
    try (DeadAddress dead = new DeadAddress(0);
        StuckServer third = StuckServer.silent("127.0.0.1");
        RunningJvm waiter = started(Jvm.of(Waiter.class).on(Jdk.of(jdk)).options(logging));
        Socket client =
            new Socket(
                InetAddress.getLoopbackAddress(), Integer.parseInt(ask(waiter, "serve x 0")))) {
      for (String way : List.of("read", "timed", "channel", "write", "handshake", "idle")) {
        waiter.send(way + " " + silent.words());
      }
      waiter.send("http " + body.words());
      waiter.send("connect " + DeadAddress.HOST + " " + dead.port());
      if (jdk >= 21) {
        waiter.send("virtual " + third.words());
      }
      Eventually.patiently(
          "all are connected", () -> silent.clients.size() == 6 && dead.hasWaitingClient());
      String status = statusOnce(waiter, jdk >= 21 ? 8 : 7);

      assertThat(waiting(status, silent.address()))
          .contains("5 waiting", "4 calls, oldest", "phase answer, " + CALLER, "phase connect")
          .contains("read", "timed", "channel", "write", "handshake");
      assertThat(waiting(status, body.address())).contains("1 waiting", "phase body");
      assertThat(waiting(status, DeadAddress.HOST + ":" + dead.port())).contains("phase connect");
      if (jdk >= 21) {
        assertThat(waiting(status, "probably " + third.address()))
            .contains(CALLER, "threads: virtual");
      }
      assertThat(status)
          .contains(silent.address() + ": 6\n")
          .doesNotContain("incoming", "idle", ":" + client.getLocalPort(), "T0KEN");
      assertThat(waiter.stderr()).isEmpty();
      if (jdk > 8) {
        assertThat(Files.readString(classes)).contains("Waiter").doesNotContain("io.seawall");
      }
    }
  }

  @Test
  void underTheAgentEachCallIsListedOnceAlsoWhereNothingIsCounted() throws Exception {
    try (RunningJvm waiter = started(Jvm.of(Waiter.class).policy(POLICY))) {
      waiter.send("http " + silent.words());
      waiter.send("http " + body.words());
      waiter.send("read " + silent.words());
      Eventually.patiently(
          "all are connected", () -> silent.clients.size() + body.clients.size() == 3);
      String status = statusOnce(waiter, 3);
      assertThat(waiting(status, silent.address())).contains("2 waiting", "http", "read");
      assertThat(waiting(status, body.address())).contains("1 waiting", "phase body");
      assertThat(status)
          .contains(
              "1 is known only from thread stacks",
              "not counted",
              silent.address() + ", web: closed")
          .doesNotContain("No calls yet", "Unused policies", "T0KEN");
    }
  }

  @Test
  void aThreadsNameStaysTextAndKeepsItsSecrets() throws Exception {
    try (RunningJvm waiter = started(Jvm.of(Waiter.class))) {
      for (String name :
          List.of(
              "<b>red\033[31m\nForged line",
              "get https://me:PASSW0RD@host/?token=T0KEN\n\"LITERAL",
              "job select 'LITERAL'")) {
        waiter.send("read " + silent.words() + " " + URLEncoder.encode(name, UTF_8));
      }
      Eventually.patiently("all are connected", () -> silent.clients.size() == 3);
      Path page = directory.resolve("page.html");
      String listed = statusOnce(waiter, 3);
      // The page names no thread whose call has waited for less than a second.
      Thread.sleep(1100);
      String text =
          listed
              + output("status", waiter.pid(), "--html", page)
              + output(
                  "release",
                  waiter.pid(),
                  "--destination",
                  "http://me:PASSW0RD@" + silent.address() + "/?token=T0KEN",
                  "--yes");
      assertThat(text).contains("<b>red?[31m?Forged line");
      assertThat(Files.readString(page)).contains("red?[31m?Forged line").doesNotContain("<b>red");
      assertThat(text + Files.readString(page))
          .doesNotContain("\033", "\nForged", "PASSW0RD", "T0KEN", "LITERAL");
    }
  }

  @Test
  void aWatchLoadsTheJarOnceAndLeavesNothingWhenItIsKilled() throws Exception {
    try (RunningJvm waiter = started(Jvm.of(Waiter.class).on(Jdk.of(21)).policy(POLICY))) {
      // The JDK keeps what it opens for its first socket and its first attach.
      waiter.send("read " + body.words());
      output("status", waiter.pid());
      Path process = Path.of("/proc", "" + waiter.pid());
      List<String> before = descriptors(process);
      output("status", waiter.pid());
      Path exchange;
      try (RunningJvm watch =
          Jvm.of("-jar", Jvm.AGENT_JAR.toString(), "status", "" + waiter.pid(), "--watch")
              .start()) {
        assertThat(watch.readLine()).startsWith("JVM " + waiter.pid());
        exchange =
            Path.of(
                    descriptors(process).stream()
                        .filter(file -> file.endsWith("/locks"))
                        .findAny()
                        .orElseThrow())
                .getParent();
        waiter.send("read " + silent.words());
        String line = "";
        for (int i = 0; i < 100 && !line.contains(silent.address()); i++) {
          line = watch.readLine();
        }
        assertThat(line).contains(silent.address() + ": 1");
      }
      Eventually.holds("the JVM tidies up", () -> !Files.exists(exchange));
      silent.clients.get(0).close();
      assertThat(waiter.readLine()).startsWith("read ended");
      Eventually.gets("only " + before + " are open", () -> descriptors(process), before::equals);
      assertThat(
              Operator.program(
                  "",
                  System.getProperty("java.home") + "/bin/jcmd",
                  "" + waiter.pid(),
                  "Thread.print"))
          .contains("seawall-watchdog")
          .doesNotContain("seawall-status");
      assertThat(
              waiter.stderr().lines().filter(line -> line.contains("has been loaded dynamically")))
          .hasSize(3);
    }
  }

  @Test
  void whereNoAgentMayBeLoadedItShowsTheStacksAndReleaseSaysWhyNot() throws Exception {
    try (RunningJvm waiter =
        started(Jvm.of(Waiter.class).options("-XX:-EnableDynamicAgentLoading").policy(POLICY))) {
      waiter.send("http " + silent.words());
      assertThat(statusOnce(waiter, 1)).contains("Only thread stacks", CALLER);
      RunningJvm.Exit refused =
          command("release", waiter.pid(), "--destination", silent.address(), "--yes");
      assertThat(refused.status()).isEqualTo(2);
      assertThat(refused.stderr()).contains("EnableDynamicAgentLoading");
    }
  }

  @Test
  void aStoppedJvmAndAJreAreNamedAsTheCause() throws Exception {
    try (RunningJvm waiter = started(Jvm.of(Waiter.class))) {
      RunningJvm.Exit withAJre =
          Jvm.of(
                  "--limit-modules",
                  "java.se",
                  "-jar",
                  Jvm.AGENT_JAR.toString(),
                  "status",
                  "" + waiter.pid())
              .run();
      assertThat(withAJre.stderr()).contains("is a JRE");
      Operator.program("", "sh", "-c", "kill -STOP " + waiter.pid());
      RunningJvm.Exit stopped = command("status", waiter.pid());
      assertThat(stopped.status()).isEqualTo(2);
      assertThat(stopped.stderr()).contains("is stopped");
    }
  }

  private static RunningJvm started(Jvm jvm) throws Exception {
    RunningJvm waiter = jvm.start();
    assertThat(waiter.readLine()).isEqualTo("ready");
    return waiter;
  }

  /** The status, once it shows so many waiting calls. */
  private static String statusOnce(RunningJvm jvm, int calls) {
    return Eventually.gets(
        calls + " calls wait",
        () -> output("status", jvm.pid()),
        status ->
            calls
                == status
                    .lines()
                    .filter(line -> line.matches(".*: \\d+ waiting"))
                    .mapToInt(line -> Integer.parseInt(line.replaceAll(".*: | waiting", "")))
                    .sum());
  }

  private static List<String> descriptors(Path process) throws IOException {
    try (Stream<Path> links = Files.list(process.resolve("fd"))) {
      return links
          .map(LiveStatusIT::target)
          .filter(file -> !file.matches("/(proc|sys)/.*|"))
          .sorted()
          .toList();
    }
  }

  private static String target(Path link) {
    try {
      return Files.readSymbolicLink(link).toString();
    } catch (IOException closedMeanwhile) {
      return "";
    }
  }
}
