package io.seawall.it.reach.ldap;

import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.it.reach.Answer;
import io.seawall.it.reach.App;
import io.seawall.it.reach.app.Directory;
import io.seawall.it.support.Contract;
import io.seawall.it.support.Eventually;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import javax.naming.CommunicationException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

@Contract
class LdapIT {
  private static final int TIMEOUT = 700;
  private static final String ALL = "(cn=*)";

  @ParameterizedTest
  @MethodSource(App.JDKS)
  void aHangFreesTheCallerAndTheKeptContextWorksAfterIt(int jdk) throws Exception {
    try (LdapServer server = new LdapServer();
        App app = opened(jdk, server, "timeout: " + TIMEOUT + "ms")) {
      server.proxy.stall();
      assertTimedOut(app.run(Directory.class, "search", server.url, ALL));
      assertTimedOut(app.run(Directory.class, "add", server.url, "late", 1));
      assertTimedOut(app.run(Directory.class, "open", server.url));
      server.proxy.heal();
      assertThat(app.run(Directory.class, "search", server.url, "(cn=first)").value())
          .isEqualTo("cn=first");
      app.assertHealthy();
      assertThat(app.stderr()).doesNotContain("not protected");
    }
  }

  @ParameterizedTest
  @MethodSource(App.JDKS)
  void aSilentConnectionLeavesThePoolAndAHealthyOneStays(int jdk) throws Exception {
    try (LdapServer server = new LdapServer();
        App app = opened(jdk, server, "timeout: {idle: " + TIMEOUT + "ms}")) {
      app.run(Directory.class, "pooled", server.url, ALL).value();
      server.proxy.blackHoleOpenConnections();
      assertTimedOut(app.run(Directory.class, "pooled", server.url, ALL));
      for (int i = 0; i < 3; i++) {
        assertThat(app.run(Directory.class, "pooled", server.url, ALL).value())
            .isEqualTo("cn=first");
      }
      assertThat(server.proxy.accepted()).isEqualTo(3);
      Eventually.holds("the silent one is closed", () -> server.proxy.open() == 2);
    }
  }

  @ParameterizedTest
  @MethodSource(App.JDKS)
  void aWriteThatIsNotReadIsEnded(int jdk) throws Exception {
    try (LdapServer server = new LdapServer();
        App app = opened(jdk, server, "timeout: " + TIMEOUT + "ms")) {
      server.proxy.stopReading();
      app.run(Directory.class, "add", server.url, "large", 8 << 20)
          .failedWith(CommunicationException.class, "seawall: timeout");
    }
  }

  @ParameterizedTest
  @MethodSource(App.JDKS)
  void anIdleSessionAndAPersistentSearchOutliveTenTimeouts(int jdk) throws Exception {
    try (LdapServer server = new LdapServer();
        App app = opened(jdk, server, "timeout: " + TIMEOUT + "ms, breaker: on")) {
      CompletableFuture<Answer> change = app.start(Directory.class, "watch", server.url);
      app.run(Directory.class, "open", server.url + "/").value();
      server.watch.join();
      Thread.sleep(10 * TIMEOUT);
      server.announceAChange();
      assertThat(change.join().value()).isEqualTo("cn=first");
      assertThat(app.run(Directory.class, "search", server.url + "/", ALL).value())
          .isEqualTo("cn=first");
    }
  }

  @ParameterizedTest
  @MethodSource(App.JDKS)
  void noReplyIsTimedWithoutAPortOrInObserveMode(int jdk) throws Exception {
    try (LdapServer server = new LdapServer();
        LdapServer observed = new LdapServer();
        App app =
            new App(
                App.jvm(jdk),
                "policies: ["
                    + policy(observed, "mode: observe, timeout: 1ms")
                    + ", {name: b, match: {protocol: tcp}, timeout: "
                    + TIMEOUT
                    + "ms}]")) {
      List<CompletableFuture<Answer>> searches = new ArrayList<>();
      for (LdapServer each : List.of(server, observed)) {
        app.run(Directory.class, "open", each.url).value();
        each.proxy.stall();
        searches.add(app.start(Directory.class, "search", each.url, ALL));
      }
      Thread.sleep(3 * TIMEOUT);
      server.proxy.heal();
      observed.proxy.heal();
      assertThat(searches).allMatch(search -> search.join().value().equals("cn=first"));
    }
  }

  @ParameterizedTest
  @MethodSource(App.JDKS)
  void aGenerousPolicyChangesNothing(int jdk) throws Exception {
    assertThat(story(jdk, "timeout: 30s, breaker: on"))
        .isEqualTo(story(jdk, null))
        .anyMatch(step -> step.contains("NameAlreadyBoundException"));
  }

  /** What the application sees of seeded steps, and how many connections they take. */
  private static List<String> story(int jdk, String keys) throws Exception {
    Random random = new Random(1);
    List<String> seen = new ArrayList<>();
    try (LdapServer server = new LdapServer();
        App app = opened(jdk, server, keys)) {
      for (int step = 0; step < 60; step++) {
        String name = "n" + random.nextInt(12);
        Answer answer =
            switch (random.nextInt(4)) {
              case 0 -> app.run(Directory.class, "search", server.url, ALL);
              case 1 -> app.run(Directory.class, "pooled", server.url, "(cn=" + name + ")");
              default ->
                  app.run(Directory.class, "add", server.url, name, 1 + random.nextInt(99_000));
            };
        seen.add(answer.text());
      }
      seen.add(server.proxy.accepted() + " connections");
      app.assertHealthy();
    }
    return seen;
  }

  private static void assertTimedOut(Answer answer) {
    answer
        .failedWith(CommunicationException.class, "SocketTimeoutException: seawall: timeout")
        .assertDueAfter(TIMEOUT);
  }

  /** With no agent if there are no keys. */
  private static App opened(int jdk, LdapServer server, String keys) throws Exception {
    App app =
        new App(App.jvm(jdk), keys == null ? null : "policies: [" + policy(server, keys) + "]");
    // The first call loads classes, which on a busy machine can outlast the timeout.
    Eventually.holds("a login", () -> app.run(Directory.class, "open", server.url).succeeded());
    return app;
  }

  private static String policy(LdapServer server, String keys) {
    return "{name: a, match: {protocol: tcp, host: '127.0.0.1:%d'}, %s}"
        .formatted(server.proxy.port(), keys);
  }
}
