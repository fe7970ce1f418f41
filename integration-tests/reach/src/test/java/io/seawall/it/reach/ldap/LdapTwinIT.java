package io.seawall.it.reach.ldap;

import static io.seawall.it.reach.ldap.LdapApps.ALL;
import static io.seawall.it.reach.ldap.LdapApps.TIMED;
import static io.seawall.it.reach.ldap.LdapApps.TIMEOUT;
import static io.seawall.it.reach.ldap.LdapApps.assertTimedOut;
import static io.seawall.it.reach.ldap.LdapApps.opened;
import static io.seawall.it.reach.ldap.LdapApps.run;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.it.reach.Answer;
import io.seawall.it.reach.App;
import io.seawall.it.reach.app.Directory;
import io.seawall.it.support.Contract;
import io.seawall.it.support.Eventually;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

@Contract
class LdapTwinIT {
  private static final long SEED = Long.getLong("seed", 1);
  private static final List<String> SEARCHES =
      List.of("search", "pooled", "enumerate", "second", "lenient");

  @ParameterizedTest
  @MethodSource(App.JDKS)
  void observingOrAGenerousPolicyChangesNothing(int jdk) throws Exception {
    List<String> alone = story(jdk, null);
    assertThat(alone)
        .anyMatch(step -> step.contains("NameAlreadyBoundException"))
        .anyMatch(step -> step.contains("AuthenticationException"))
        .anyMatch(step -> step.contains("SizeLimitExceededException"))
        // The JDK's answer to a step past the last result.
        .anyMatch(step -> step.contains("NullPointerException"));
    assertThat(story(jdk, "timeout: 30s, breaker: on")).isEqualTo(alone);
    assertThat(story(jdk, "mode: observe, timeout: 1ms, breaker: on")).isEqualTo(alone);
  }

  @ParameterizedTest
  @MethodSource(App.JDKS)
  void threadsThatShareAContextGetTheirOwnAnswersThroughSeededStalls(int jdk) throws Exception {
    Random random = new Random(SEED);
    Map<String, CompletableFuture<Answer>> adds = new HashMap<>();
    Map<String, CompletableFuture<Answer>> searches = new HashMap<>();
    try (LdapServer server = new LdapServer();
        App app = opened(jdk, server, TIMED)) {
      for (int round = 0; round < 4; round++) {
        server.proxy.stall();
        // Some calls of each round run out of time, and their answers come among the others.
        for (int i = 0; i < 15; i++) {
          String name = round + "-" + i;
          server.add("old" + name);
          adds.put("new" + name, app.start(Directory.class, "add", server.url, "new" + name, 1));
          searches.put(
              "old" + name, app.start(Directory.class, "search", server.url, "cn=old" + name));
          Thread.sleep(TIMEOUT / 20 + random.nextInt(TIMEOUT / 10));
        }
        server.proxy.heal();
        Eventually.holds("an answer", () -> run(app, "search", server, "(cn=first)").succeeded());
      }
      searches.forEach(
          (name, search) ->
              assertThat(search.join())
                  .satisfiesAnyOf(
                      answer -> assertThat(answer.value()).isEqualTo("cn=" + name),
                      LdapApps::assertTimedOut));
      for (Map.Entry<String, CompletableFuture<Answer>> add : adds.entrySet()) {
        if (add.getValue().join().succeeded()) {
          server.directory.assertEntryExists("cn=" + add.getKey() + "," + Directory.BASE);
        } else {
          assertTimedOut(add.getValue().join());
        }
      }
      assertThat(adds.values()).extracting(add -> add.join().succeeded()).contains(true, false);
      assertThat(server.received)
          .filteredOn(each -> each.startsWith("add"))
          .doesNotHaveDuplicates();
      app.assertHealthy();
    }
  }

  /** What the application sees of seeded steps, and what the server receives. */
  private static List<String> story(int jdk, String keys) throws Exception {
    Random random = new Random(SEED);
    List<String> seen = new ArrayList<>();
    try (LdapServer server = new LdapServer();
        App app = opened(jdk, server, keys)) {
      for (int step = 0; step < 120; step++) {
        String name = "n" + random.nextInt(12);
        Answer answer =
            switch (random.nextInt(6)) {
              case 0 -> run(app, "become", server, "cn=user", step % 2 == 0 ? "right" : "wrong");
              case 1, 2 -> run(app, "add", server, name, "" + (1 + random.nextInt(99_000)));
              default ->
                  run(
                      app,
                      SEARCHES.get(random.nextInt(SEARCHES.size())),
                      server,
                      random.nextBoolean() ? ALL : "(cn=" + name + ")");
            };
        seen.add(answer.text());
      }
      seen.addAll(server.received);
      seen.add(server.proxy.accepted() + " connections");
      app.assertHealthy();
    }
    return seen;
  }
}
