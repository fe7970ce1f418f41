package io.seawall.it.reach.ldap;

import static io.seawall.it.reach.ldap.LdapApps.ALL;
import static io.seawall.it.reach.ldap.LdapApps.TIMED;
import static io.seawall.it.reach.ldap.LdapApps.TIMEOUT;
import static io.seawall.it.reach.ldap.LdapApps.assertTimedOut;
import static io.seawall.it.reach.ldap.LdapApps.jvm;
import static io.seawall.it.reach.ldap.LdapApps.open;
import static io.seawall.it.reach.ldap.LdapApps.opened;
import static io.seawall.it.reach.ldap.LdapApps.run;
import static io.seawall.it.reach.ldap.LdapApps.warmUp;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.it.reach.Answer;
import io.seawall.it.reach.App;
import io.seawall.it.reach.app.Directory;
import io.seawall.it.reach.app.FullAtAbandon;
import io.seawall.it.support.Contract;
import io.seawall.it.support.Eventually;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import javax.naming.CommunicationException;
import javax.naming.NamingException;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

@Contract
class LdapIT {
  @ParameterizedTest
  @MethodSource(App.JDKS)
  void aHangFreesTheCallerAndTheKeptContextWorksAfterIt(int jdk) throws Exception {
    try (LdapServer server = new LdapServer();
        App app = opened(jdk, server, TIMED)) {
      server.proxy.stall();
      Answer search = run(app, "search", server, "(cn=none)");
      assertTimedOut(search);
      assertThat(search.text()).contains("(phase: answer, caller: com.example.Task)");
      assertTimedOut(run(app, "add", server, "late", "1"));
      assertTimedOut(run(app, "open", server));
      server.proxy.heal();
      assertThat(run(app, "search", server, "(cn=first)").value()).isEqualTo("cn=first");

      open(app, server, "com.sun.jndi.ldap.read.timeout", "" + TIMEOUT / 4);
      server.proxy.stall();
      run(app, "search", server, ALL).failedWith(NamingException.class, "response read timed out");
      app.assertHealthy();
      assertThat(app.stderr()).doesNotContain("not protected");
    }
  }

  @ParameterizedTest
  @MethodSource(App.JDKS)
  void aSilentConnectionLeavesThePoolAndAHealthyOneStays(int jdk) throws Exception {
    try (LdapServer server = new LdapServer();
        App app = opened(jdk, server, "timeout: {idle: " + TIMEOUT + "ms}")) {
      warmUp(app, "pooled", server, ALL);
      int before = server.proxy.accepted();
      server.proxy.blackHoleOpenConnections();
      assertTimedOut(run(app, "pooled", server, ALL));
      for (int i = 0; i < 3; i++) {
        assertThat(run(app, "pooled", server, ALL).value()).isEqualTo("cn=first");
      }
      assertThat(server.proxy.accepted()).isEqualTo(before + 1);
      Eventually.holds("the silent one is closed", () -> server.proxy.open() == 2);
    }
  }

  @ParameterizedTest
  @MethodSource(App.JDKS)
  void aWriteThatIsNotReadIsEnded(int jdk) throws Exception {
    try (LdapServer server = new LdapServer();
        App app = opened(jdk, server, TIMED)) {
      server.proxy.stopReading();
      run(app, "add", server, "large", "" + (8 << 20))
          .failedWith(CommunicationException.class, "seawall: timeout");

      open(app, server, "java.naming.ldap.factory.socket", FullAtAbandon.class.getName());
      server.proxy.stopReading();
      run(app, "search", server, ALL)
          .failedWith(CommunicationException.class, "seawall: timeout")
          .assertEndedBetween(TIMEOUT, 2 * TIMEOUT);
      app.assertHealthy();
    }
  }

  @ParameterizedTest
  @MethodSource(App.JDKS)
  void anIdleSessionAndAPersistentSearchOutliveTenTimeouts(int jdk) throws Exception {
    try (LdapServer server = new LdapServer();
        App app = opened(jdk, server, TIMED + ", breaker: on")) {
      run(app, "watch", server).value();
      server.watch.join();
      open(app, server);
      Thread.sleep(10 * TIMEOUT);
      server.announceAChange();
      assertThat(run(app, "nextChange", server).value()).isEqualTo("cn=first");
      assertThat(run(app, "search", server, ALL).value()).isEqualTo("cn=first");
    }
  }

  @ParameterizedTest
  @MethodSource(App.JDKS)
  void aPersistentSearchFromBeforeThePolicyGoesOn(int jdk, @TempDir Path folder) throws Exception {
    Path file = Files.writeString(folder.resolve("policies.yaml"), "policies: []");
    try (LdapServer server = new LdapServer();
        App app = opened(server, jvm(jdk).policy(file), null)) {
      run(app, "watch", server).value();
      server.watch.join();
      Files.writeString(file, "policies: [" + server.policy(TIMED) + "]");
      app.stderrWith("reloaded");
      for (int change = 0; change < 2; change++) {
        Thread.sleep(2 * TIMEOUT);
        server.announceAChange();
        assertThat(run(app, "nextChange", server).value()).isEqualTo("cn=first");
      }
      // The server is busy with the persistent search on this connection.
      assertTimedOut(run(app, "search", server, ALL));
    }
  }

  @ParameterizedTest
  @MethodSource(App.JDKS)
  void noReplyIsTimedWithoutAPortOrWhenObservedOrOff(int jdk) throws Exception {
    try (LdapServer portless = new LdapServer();
        LdapServer observed = new LdapServer();
        LdapServer off = new LdapServer();
        App app =
            opened(
                portless,
                jvm(jdk),
                "policies: [%s, %s, {name: any, match: {protocol: tcp}, %s}]"
                    .formatted(
                        observed.policy("mode: observe, timeout: {idle: 1ms}"),
                        off.policy("mode: off, timeout: 1ms"),
                        TIMED))) {
      List<LdapServer> servers = List.of(portless, observed, off);
      List<CompletableFuture<Answer>> searches = new ArrayList<>();
      for (LdapServer each : servers) {
        open(app, each);
        each.proxy.stall();
        searches.add(app.start(Directory.class, "search", each.url, ALL));
      }
      Thread.sleep(3 * TIMEOUT);
      servers.forEach(each -> each.proxy.heal());
      assertThat(searches).allMatch(search -> search.join().value().equals("cn=first"));
      assertThat(app.stderrWith("the idle limit of 1ms"))
          .doesNotContain("the attempt limit")
          .doesNotContain(":" + off.proxy.port());
    }
  }
}
