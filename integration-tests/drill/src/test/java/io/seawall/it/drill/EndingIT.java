package io.seawall.it.drill;

import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.it.support.Drills;
import io.seawall.it.support.Eventually;
import io.seawall.it.support.RunningJvm;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** When a drill does not begin, and how it ends whatever happens. */
final class EndingIT {
  private static final String NO_TIMEOUT = "policies: [{name: all, bulkhead: 10}]";

  @Test
  void aKilledCommandEndsItAndNoSecondRunsBesideIt() throws Exception {
    try (Api api = new Api();
        Service service = new Service(NO_TIMEOUT, "okhttp=" + api.url())) {
      try (RunningJvm killed = Drills.begin(service.jvm.pid(), api.port(), "10m")) {
        drill(service, "127.0.0.1:" + api.port(), "--yes").is(2, "another drill is running");
        int stored = api.entries().size();
        assertThat(Eventually.within(500, () -> api.entries().size() > stored)).isFalse();
        assertThat(killed.stderr()).isEmpty();
      }

      service.awaitAWrite();
      service.jvm.awaitOnStderr(Pattern.compile("has ended early: its command has gone"));
      service.drill(api.port(), "1s").is(1, "has no timeout");
      service.hasLostAndDoubledNothing(api::entries);
    }
  }

  @Test
  void endsOnTimeThoughItsCommandIsStopped() throws Exception {
    try (Api api = new Api();
        Service service = new Service(NO_TIMEOUT, "okhttp=" + api.url());
        RunningJvm command = Drills.begin(service.jvm.pid(), api.port(), "2s")) {
      assertThat(new ProcessBuilder("sh", "-c", "kill -STOP " + command.pid()).start().waitFor())
          .isZero();

      service.jvm.awaitOnStderr(Pattern.compile("the drill of \\S+ has ended: FAIL"));
      service.awaitAWrite();
    }
  }

  @Test
  void aReloadEndsIt() throws Exception {
    Path file = Files.createTempFile(Path.of("target"), "policy", ".yaml").toAbsolutePath();
    Files.writeString(file, NO_TIMEOUT);
    try (Api api = new Api();
        Service service = new Service(Service.ledger().policy(file), "okhttp=" + api.url());
        RunningJvm command = Drills.begin(service.jvm.pid(), api.port(), "10m")) {
      Files.writeString(file, "mode: off\n" + NO_TIMEOUT);

      Drills.verdictOf(command).is(2, "the policy file was reloaded");
      service.awaitAWrite();
      drill(service, "127.0.0.1:" + api.port(), "--yes").is(2, "mode is off");
    }
  }

  @Test
  void doesNothingWithoutConsentOrOnBadInput() throws Exception {
    try (Api api = new Api();
        Service service = new Service(NO_TIMEOUT, "okhttp=" + api.url())) {
      String server = "127.0.0.1:" + api.port();

      drill(service, server).is(2, "Real calls will wait or fail", "add --yes");
      drill(service, server, "--yes", "--for", "3h").is(2, "--for must be a time from 1s to 10m");
      drill(service, server, "--yes", "--for", "20").is(2, "with its unit");
      drill(service, "127.0.0.1", "--yes").is(2, "needs a host and a port");
      drill(service, "http://app:" + Drills.TOKEN + "@" + server + "/a?" + Drills.TOKEN)
          .is(2, "writes to " + server + " will reach it");

      assertThat(service.jvm.stderr()).doesNotContain("drill begins");
    }
  }

  @Test
  void refusesAJvmWithoutTheAgent() throws Exception {
    try (Api api = new Api();
        Service service = new Service(Service.ledger(), "url=" + api.url())) {
      drill(service, "127.0.0.1:" + api.port(), "--yes").is(2, "Seawall does not run in JVM");
    }
  }

  @Test
  void leavesAnIncomingConnectionAloneThoughItsPeerIsNamed() throws Exception {
    try (Api api = new Api();
        Service service = new Service(NO_TIMEOUT, "okhttp=" + api.url());
        Socket incoming = new Socket(InetAddress.getLoopbackAddress(), service.port);
        RunningJvm command = Drills.begin(service.jvm.pid(), incoming.getLocalPort(), "3s")) {
      incoming.setSoTimeout(2000);
      incoming.getOutputStream().write("GET / HTTP/1.1\r\n\r\n".getBytes(StandardCharsets.UTF_8));

      assertThat(incoming.getInputStream().read()).isEqualTo('H');
      Drills.verdictOf(command).is(2, "no call was made", "Calls went to 127.0.0.1:" + api.port());
    }
  }

  @Test
  void leavesAnotherHostBehindTheSameAddressAlone() throws Exception {
    Path hosts = Files.createTempFile(Path.of("target"), "hosts", "").toAbsolutePath();
    Files.writeString(hosts, "127.0.0.1 localhost payments.test orders.test\n");
    try (Api ingress = new Api();
        Service service =
            new Service(
                Service.ledger()
                    .options("-Djdk.net.hosts.file=" + hosts)
                    .policy("policies: [{name: all, timeout: 1s}]"),
                "okhttp=" + ingress.url().replace("127.0.0.1", "payments.test"),
                "url=" + ingress.url().replace("127.0.0.1", "orders.test"))) {
      drill(service, "payments.test:" + ingress.port(), "--yes", "--for", "3s")
          .is(0, "Most threads held   1,", "Other destinations  orders.test:");

      assertThat(service.ask("failed")).isEqualTo("okhttp");
    }
  }

  private static Drills.Verdict drill(Service service, String destination, String... options)
      throws Exception {
    return Drills.verdictOf(
        Drills.command(service.jvm.pid(), "--destination", destination).args(options).start());
  }
}
