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
import io.seawall.it.support.Contract;
import io.seawall.it.support.Eventually;
import io.seawall.it.support.Jvm;
import java.io.UncheckedIOException;
import java.util.List;
import javax.naming.AuthenticationException;
import javax.naming.CommunicationException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What a timeout leaves behind, in the middle of a search, in a bind and under TLS. */
@Contract
class LdapAftermathIT {
  @ParameterizedTest
  @MethodSource(App.JDKS)
  void aSearchThatIsCutShortNeverLooksComplete(int jdk) throws Exception {
    try (LdapServer server = new LdapServer();
        App app = opened(jdk, server, TIMED)) {
      warmUp(app, "enumerate", server, ALL);
      server.add("second");
      for (String job : List.of("enumerate", "second")) {
        server.holdBackTheSecond();
        run(app, job, server, ALL)
            .failedWith(UncheckedIOException.class, "seawall: timeout")
            .assertDueAfter(TIMEOUT);
        server.release();
      }
      server.holdBackTheSecond();
      assertTimedOut(run(app, "persevere", server, ALL));
      server.release();
      assertThat(run(app, "enumerate", server, ALL).value()).isEqualTo("cn=first cn=second");
      app.assertHealthy();
    }
  }

  @ParameterizedTest
  @MethodSource(App.JDKS)
  void aSearchThatIsCutShortGivesBackItsPlaceInThePool(int jdk) throws Exception {
    try (LdapServer server = new LdapServer();
        App app =
            opened(
                server,
                jvm(jdk).options("-Dcom.sun.jndi.ldap.connect.pool.maxsize=1"),
                "policies: [" + server.policy(TIMED) + "]")) {
      warmUp(app, "pooled", server, ALL);
      server.add("second");
      server.holdBackTheSecond();
      assertTimedOut(run(app, "pooled", server, ALL));
      server.release();
      assertThat(run(app, "pooled", server, ALL).value()).isEqualTo("cn=first cn=second");
    }
  }

  @ParameterizedTest
  @MethodSource(App.JDKS)
  void aReferralThatTimesOutIsNoPartialResult(int jdk) throws Exception {
    try (LdapServer server = new LdapServer();
        LdapServer other = new LdapServer();
        App app = opened(server, jvm(jdk), "policies: [" + other.policy(TIMED) + "]")) {
      server.referTo(other);
      open(app, server, "java.naming.referral", "follow");
      warmUp(app, "lenient", server, ALL);
      assertThat(run(app, "lenient", server, ALL).value()).isEqualTo("2");
      other.proxy.stall();
      assertTimedOut(run(app, "lenient", server, ALL));
      run(app, "enumerate", server, ALL).failedWith(UncheckedIOException.class, "seawall: timeout");
      other.proxy.heal();
      Eventually.holds("no connection is left", () -> other.proxy.open() == 0);
    }
  }

  @ParameterizedTest
  @MethodSource(App.JDKS)
  void aBindThatTimedOutIsStillDue(int jdk) throws Exception {
    try (LdapServer server = new LdapServer();
        App app = opened(jdk, server, TIMED)) {
      timeOutABind(app, server, "wrong");
      run(app, "search", server, ALL).failedWith(AuthenticationException.class);

      open(app, server);
      timeOutABind(app, server, "right");
      assertThat(run(app, "search", server, ALL).value()).isEqualTo("cn=first");
      app.assertHealthy();
    }
  }

  @ParameterizedTest
  @MethodSource(App.JDKS)
  void afterStartTlsThatBindStaysOnItsConnection(int jdk) throws Exception {
    try (LdapServer server = new LdapServer();
        App app = opened(jdk, server, TIMED)) {
      Eventually.patiently(
          "a secure connection",
          () -> run(app, "open", server).succeeded() && run(app, "startTls", server).succeeded());
      int connections = server.proxy.accepted();
      timeOutABind(app, server, "wrong");
      run(app, "search", server, ALL).failedWith(AuthenticationException.class);
      timeOutABind(app, server, "right");
      assertThat(run(app, "search", server, ALL).value()).isEqualTo("cn=first");

      timeOutABind(app, server, "wrong");
      server.proxy.reset();
      Thread.sleep(TIMEOUT);
      for (int i = 0; i < 2; i++) {
        run(app, "search", server, ALL).failedWith(CommunicationException.class);
      }
      assertThat(server.proxy.accepted()).isEqualTo(connections);
    }
  }

  @ParameterizedTest
  @MethodSource(App.JDKS)
  void ldapsIsTimedLikePlainLdap(int jdk) throws Exception {
    try (LdapServer server = new LdapServer("ldaps");
        App app = opened(jdk, server, TIMED)) {
      server.proxy.stall();
      assertTimedOut(run(app, "search", server, ALL));
      assertTimedOut(run(app, "open", server));
      server.proxy.heal();
      assertThat(run(app, "search", server, ALL).value()).isEqualTo("cn=first");
      server.proxy.stopReading();
      run(app, "add", server, "large", "" + (8 << 20))
          .failedWith(CommunicationException.class, "seawall: timeout");
      run(app, "close", server).value();
      app.assertHealthy();
    }
  }

  @ParameterizedTest
  @MethodSource(App.JDKS)
  void theTimeoutOfAMethodAroundItLeavesTheSame(int jdk) throws Exception {
    try (LdapServer alone = new LdapServer();
        LdapServer patient = new LdapServer();
        App app =
            opened(
                alone,
                jvm(jdk),
                "policies: [%s, {name: method, match: {call: '%s#enumerate'}, %s}]"
                    .formatted(patient.policy("timeout: 30s"), Directory.class.getName(), TIMED))) {
      for (LdapServer server : List.of(alone, patient)) {
        open(app, server);
        warmUp(app, "enumerate", server, ALL);
        server.add("second");
        server.holdBackTheSecond();
        run(app, "enumerate", server, ALL)
            .failedWith(Exception.class, "seawall: timeout")
            .assertDueAfter(TIMEOUT);
        server.release();

        run(app, "become", server, "cn=user", "wrong").value();
        server.proxy.stall();
        run(app, "enumerate", server, ALL).failedWith(Exception.class, "seawall: timeout");
        server.proxy.heal();
        run(app, "search", server, ALL).failedWith(AuthenticationException.class);
      }
      app.assertHealthy();
    }
  }

  @ParameterizedTest
  @MethodSource(App.JDKS)
  void theEndOfStartTlsDoesNotWaitForASilentServer(int jdk) throws Exception {
    Jvm jvm = jvm(jdk).options("-Djdk.tls.client.protocols=TLSv1.2");
    try (LdapServer server = new LdapServer();
        App app = opened(server, jvm, "policies: [" + server.policy(TIMED) + "]")) {
      Eventually.patiently(
          "a secure connection",
          () -> run(app, "open", server).succeeded() && run(app, "startTls", server).succeeded());
      server.proxy.stall();
      assertTimedOut(run(app, "search", server, ALL));
      Answer end = run(app, "endTls", server);
      assertThat(end.value()).isEqualTo("plain");
      end.assertDueAfter(TIMEOUT);
      app.assertHealthy();
    }
  }

  private static void timeOutABind(App app, LdapServer server, String password) {
    run(app, "become", server, "cn=user", password).value();
    server.proxy.stall();
    assertTimedOut(run(app, "search", server, ALL));
    server.proxy.heal();
  }
}
