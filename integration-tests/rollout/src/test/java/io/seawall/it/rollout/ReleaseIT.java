package io.seawall.it.rollout;

import static io.seawall.it.rollout.Operator.ask;
import static io.seawall.it.rollout.Operator.command;
import static io.seawall.it.rollout.Operator.output;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.example.courier.Waiter;
import io.seawall.it.support.Eventually;
import io.seawall.it.support.Jdk;
import io.seawall.it.support.Jvm;
import io.seawall.it.support.RunningJvm;
import io.seawall.it.support.http.DeadAddress;
import io.seawall.it.support.http.Tls;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Scanner;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

final class ReleaseIT {
  @AutoClose final StuckServer silent = StuckServer.silent("127.0.0.1");
  @AutoClose final StuckServer other = StuckServer.silent("127.0.0.1");

  ReleaseIT() throws IOException {}

  @ParameterizedTest
  @ValueSource(ints = {8, 11, 17, 25})
  void everyKindOfWaitEndsInAnErrorAndNoOtherConnectionIsTouched(int jdk) throws Exception {
    List<String> ways =
        new ArrayList<>(
            List.of("read", "timed", "twice", "channel", "selector", "write", "handshake", "idle"));
    if (jdk >= 21) {
      ways.add("virtual");
    }
    // Without it, Java's IPv4 connections have mapped IPv6 addresses.
    String stack = "-Djava.net.preferIPv4Stack=" + (jdk == 11);
    try (StuckServer body = StuckServer.inABody();
        StuckServer tlsBody = StuckServer.inATlsBody();
        DeadAddress dead = new DeadAddress(0);
        RunningJvm waiter =
            Jvm.of(Waiter.class)
                .on(Jdk.of(jdk))
                .options(Tls.trustOptions())
                .options(stack)
                .start()) {
      assertThat(waiter.readLine()).isEqualTo("ready");
      for (String way : ways) {
        waiter.send(way + " " + silent.words());
      }
      waiter.send("http " + body.words());
      waiter.send("https " + tlsBody.words());
      waiter.send("connect " + DeadAddress.HOST + " " + dead.port());
      waiter.send("bystander " + other.words());
      Eventually.patiently(
          "all wait",
          () ->
              silent.clients.size() == ways.size()
                  && body.clients.size() + tlsBody.clients.size() + other.clients.size() == 3
                  && dead.hasWaitingClient());
      ways.addAll(List.of("http", "https", "connect"));

      String servers =
          "localhost:%d,%s,%s,%s:%d/orders"
              .formatted(
                  silent.port(), body.address(), tlsBody.address(), DeadAddress.HOST, dead.port());
      assertThat(output("release", waiter.pid(), "--destination", servers, "--yes"))
          .contains("unknown outcome", "resend", "Reset " + ways.size() + " connections.")
          .doesNotContain(other.address(), "T0KEN");
      waiter.send("resume");
      List<String> ends = new ArrayList<>();
      while (ends.size() < ways.size()) {
        ends.add(waiter.readLine().replaceFirst(" failed: java.*", ""));
      }
      assertThat(ends).containsExactlyInAnyOrderElementsOf(ways);
      other.clients.get(0).getOutputStream().write(7);
      assertThat(waiter.readLine()).isEqualTo("bystander ended with 7");
    }
  }

  @Test
  void itDoesNothingUnlessConfirmed() throws Exception {
    Operator.requireInstalled("script");
    try (RunningJvm waiter = Jvm.of(Waiter.class).options("-Xlog:class+load:stderr").start()) {
      assertThat(waiter.readLine()).isEqualTo("ready");
      waiter.send("read " + silent.words());
      Eventually.patiently("it waits", () -> silent.clients.size() == 1);

      RunningJvm.Exit unasked = command("release", waiter.pid(), "--destination", silent.address());
      assertThat(unasked.status()).isEqualTo(2);
      assertThat(unasked.stderr()).contains("nothing was done", "--yes");
      assertThat(String.join("\n", unasked.stdout()))
          .contains("-> " + silent.address() + "  read, answer, com.example.courier.Waiter");
      assertThat(onATerminal(waiter, "n")).contains("[y/N]", "nothing was done", "status 2");
      assertThat(waiter.stderr()).contains("java.net.Socket").doesNotContain("io.seawall");

      assertThat(onATerminal(waiter, "y")).contains("Reset 1 connection.", "status 0");
      assertThat(waiter.readLine()).startsWith("read failed");
    }
  }

  @Test
  void aSocketThatTookTheListedOnesNumberMeanwhileIsLeftAlone() throws Exception {
    Operator.requireInstalled("script");
    try (RunningJvm waiter = Jvm.of(Waiter.class).start()) {
      assertThat(waiter.readLine()).isEqualTo("ready");
      waiter.send("read " + silent.words());
      Eventually.patiently("it waits", () -> silent.clients.size() == 1);
      Process terminal = new ProcessBuilder(releaseOnATerminal(waiter)).start();
      try (Scanner screen = new Scanner(terminal.getInputStream(), UTF_8);
          OutputStream keys = terminal.getOutputStream()) {
        assertThat(screen.findWithinHorizon("y/N", 0)).isNotNull();
        silent.clients.get(0).close();
        assertThat(waiter.readLine()).isEqualTo("read ended with -1");
        waiter.send("read " + silent.words());
        Eventually.patiently("another waits", () -> silent.clients.size() == 2);
        keys.write("y\n".getBytes(UTF_8));
        keys.flush();
        assertThat(screen.useDelimiter("status").next())
            .contains("Reset 0 connections. 1 had already ended.");
      } finally {
        terminal.destroyForcibly();
      }
      silent.clients.get(1).getOutputStream().write(7);
      assertThat(waiter.readLine()).isEqualTo("read ended with 7");
    }
  }

  @Test
  void theCommandsJarMayBeOverwrittenAfterwards(@TempDir Path directory) throws Exception {
    Path jar = Files.copy(Jvm.AGENT_JAR, directory.resolve("seawall-agent.jar"));
    try (RunningJvm waiter = Jvm.of(Waiter.class).on(Jdk.of(8)).start()) {
      assertThat(waiter.readLine()).isEqualTo("ready");
      for (Path each : List.of(jar, Jvm.AGENT_JAR)) {
        int before = silent.clients.size();
        waiter.send("read " + silent.words());
        Eventually.patiently("it waits", () -> silent.clients.size() > before);
        RunningJvm.Exit release =
            Jvm.of("-jar", each.toString())
                .args("release", "" + waiter.pid(), "-y", "--destination", silent.address())
                .run();
        assertThat(release.status()).as(release.stderr()).isZero();
        assertThat(waiter.readLine()).startsWith("read failed");
        Files.write(jar, new byte[0]);
      }
      Path policy = Files.writeString(directory.resolve("policies.yaml"), "mode: observe");
      assertThat(output("attach", waiter.pid(), policy)).startsWith("Attached");
      assertThat(output("status", waiter.pid())).contains("observe");
    }
  }

  @Test
  void aJvmThatHasRunOutOfFilesIsReachedOnceItsLimitIsRaised() throws Exception {
    try (RunningJvm waiter = Jvm.of(Waiter.class).start()) {
      assertThat(waiter.readLine()).isEqualTo("ready");
      Operator.program("", "prlimit", "--pid", "" + waiter.pid(), "--nofile=4:");
      assertThat(command("status", waiter.pid()).stderr()).contains("run out of files", "prlimit");
      Operator.program("", "prlimit", "--pid", "" + waiter.pid(), "--nofile=1000:");
      assertThat(output("status", waiter.pid())).contains("Seawall does not run");
    }
  }

  private String onATerminal(RunningJvm waiter, String reply) throws Exception {
    return Operator.program(reply + "\n", releaseOnATerminal(waiter));
  }

  private String[] releaseOnATerminal(RunningJvm waiter) {
    String line =
        "'%s/bin/java' -jar '%s' release %d --destination %s; echo status $?"
            .formatted(
                System.getProperty("java.home"), Jvm.AGENT_JAR, waiter.pid(), silent.address());
    return new String[] {"script", "-qc", line, "/dev/null"};
  }

  @Test
  void underTheAgentItResetsAnIpv6ConnectionAndNoIncomingOne() throws Exception {
    try (StuckServer six = StuckServer.silent("::1");
        RunningJvm waiter = Jvm.of(Waiter.class).policy("mode: observe").start()) {
      assertThat(waiter.readLine()).isEqualTo("ready");
      waiter.send("read " + six.words());
      try (Socket client =
          new Socket(
              InetAddress.getLoopbackAddress(), Integer.parseInt(ask(waiter, "serve x 0")))) {
        Eventually.patiently("it waits", () -> six.clients.size() == 1);
        RunningJvm.Exit refused =
            command(
                "release",
                waiter.pid(),
                "-y",
                "--destination",
                "127.0.0.1:" + client.getLocalPort());
        assertThat(refused.status()).isEqualTo(2);
        assertThat(refused.stderr()).contains("has no connection to", "1]:" + six.port());

        output("release", waiter.pid(), "-y", "--destination", "grpc://[::1]:" + six.port());
        assertThat(waiter.readLine()).startsWith("read failed");
        client.getOutputStream().write(7);
        assertThat(waiter.readLine()).isEqualTo("served 7");
      }
    }
  }
}
