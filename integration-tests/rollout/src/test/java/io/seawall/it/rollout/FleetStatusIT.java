package io.seawall.it.rollout;

import static io.seawall.it.rollout.Operator.ask;
import static io.seawall.it.rollout.Operator.command;
import static io.seawall.it.rollout.Operator.output;
import static io.seawall.it.rollout.Operator.replace;
import static org.assertj.core.api.Assertions.assertThat;

import com.example.courier.Courier;
import io.seawall.it.support.Eventually;
import io.seawall.it.support.Jdk;
import io.seawall.it.support.Jvm;
import io.seawall.it.support.RedisServer;
import io.seawall.it.support.RunningJvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class FleetStatusIT {
  private static final String PASSWORD = "marker-password";
  private static final String INDEX = "seawall:{shop}:summaries";
  private static final String POLICIES =
      "policies: [{name: all, breaker: {consecutive-failures: 2, open: 1h}}]\n";

  @TempDir Path directory;
  @AutoClose final Dependency dependency = new Dependency();
  @AutoClose final RedisServer redis = new RedisServer("--requirepass", PASSWORD);
  private final List<RunningJvm> jvms = new ArrayList<>();

  FleetStatusIT() throws IOException {}

  @AfterEach
  void stop() {
    jvms.forEach(RunningJvm::close);
  }

  @Test
  void pointsOutTheReplicasThatDifferAndForgetsOneThatDies() throws Exception {
    Path usual = file("usual", fleet("shop") + POLICIES);
    RunningJvm slow = start(Jdk.of(8), usual);
    RunningJvm broken = start(Jdk.of(25), usual);
    RunningJvm edited = start(Jdk.current(), file("edited", fleet("shop") + POLICIES + "# new"));
    for (int i = 0; i < 25; i++) {
      ask(slow, "get " + dependency.url("/slow"));
      ask(broken, "get " + dependency.url("/?token=" + PASSWORD));
      ask(edited, "get " + dependency.url("/") + " " + PASSWORD);
    }
    ask(broken, "get " + dependency.url("/busy"));
    ask(broken, "get " + dependency.url("/busy"));
    assertThat(awaitView(usual, "open on 1 of 3 +77 "))
        .startsWith("Fleet shop, 3 replicas")
        .containsPattern("Slower for .*" + dependency.address() + ".*: " + nameOf(slow) + "\n")
        .containsPattern("Breaker open for .*: " + nameOf(broken) + "\n")
        .containsPattern("checksum \\w+, where 2 have \\w+: " + nameOf(edited) + "\n")
        .contains(" reached ")
        .doesNotContain(PASSWORD);
    Path page = directory.resolve("page.html");
    output("status", "--fleet", usual, "--html", page);
    assertThat(Files.readString(page)).contains("open on 1 of 3", "<svg").doesNotContain(PASSWORD);
    assertThat(summaryKeys()).hasSize(4);
    for (String id : redis.ask("ZRANGE " + INDEX + " 0 -1")) {
      assertThat(String.join("\n", redis.ask("GET " + INDEX + ":" + id)))
          .contains(dependency.address())
          .doesNotContain(PASSWORD);
    }
    for (String key : summaryKeys()) {
      assertThat(redis.run("PTTL " + key)).matches(":\\d+");
    }

    broken.close();
    awaitView(usual, "Stale.*: " + nameOf(broken) + "\n");
    Eventually.patiently("its id is gone", () -> redis.run("ZCARD " + INDEX).equals(":2"));
    assertThat(summaryKeys()).hasSize(3);
    assertThat(output("status", "--fleet", usual)).contains("2 replicas").doesNotContain("open");
    assertThat(slow.stderr() + edited.stderr()).doesNotContain(PASSWORD, "internal fault");
  }

  @Test
  void followsReloadsThatAddChangeAndRemoveTheFleet() throws Exception {
    Path file = file("reloaded", POLICIES);
    RunningJvm jvm = start(Jdk.current(), file);
    assertThat(ask(jvm, "get " + dependency.url("/"))).isEqualTo("ok");
    replace(file, fleet("shop") + POLICIES);
    awaitView(file, "Fleet shop, 1 replica\n");
    replace(file, fleet("till") + POLICIES);
    awaitView(file, "Fleet till, 1 replica\n");
    assertThat(summaryKeys()).hasSize(2).allMatch(key -> key.startsWith("seawall:{till}:"));
    replace(file, POLICIES);
    Eventually.holds("the summary is withdrawn", () -> summaryKeys().isEmpty());
  }

  @Test
  void readsAThousandSummariesAFewAtATimeAndSkipsBrokenOnes() throws Exception {
    String add =
        "redis.call('ZADD', '%1$s', 1, i) redis.call('SET', '%1$s:' .. i, %2$s, 'EX', 600)";
    String summary = "'{version: 1, agent: a, host: web, pid: ' .. i .. ', complete: true}'";
    String cut = "'{version: 1, agent: a, destinations-left-out: 9, complete: true}'";
    redis.run(
        "EVAL \"for i = 1, 999 do " + add.formatted(INDEX, summary) + " end\" 0",
        "EVAL \"local i = 'cut' " + add.formatted(INDEX, cut) + "\" 0",
        "EVAL \"local i = 'huge' " + add.formatted(INDEX, "string.rep('[', 5e6)") + "\" 0",
        "EVAL \"local i = string.char(27) .. '[2J' " + add.formatted(INDEX, "'text'") + "\" 0",
        "ZADD " + INDEX + " 1 list 1 expired",
        "RPUSH " + INDEX + ":list a",
        "CONFIG RESETSTAT");
    String view = output("status", "--fleet", file("many", fleet("shop") + POLICIES));
    assertThat(view.lines()).hasSizeLessThan(40);
    assertThat(view)
        .startsWith("Fleet shop, 1,000 replicas")
        .contains("replica huge is damaged", "replica list is damaged", "replica ?[2J is damaged")
        .contains("which count as (other): cut")
        .doesNotContain("expired");
    assertThat(String.join("\n", redis.ask("INFO commandstats")))
        .contains("cmdstat_evalsha:calls=52,")
        .doesNotContain("cmdstat_keys", "cmdstat_scan");
  }

  @Test
  void saysWhyThereIsNoViewButAWatchGoesOn() throws Exception {
    Path file = file("shop", fleet("shop") + POLICIES);
    assertRefused("has no key 'fleet'", file("alone", POLICIES));
    assertRefused("there is no replica of the fleet 'shop'", file);
    assertRefused("not a URL", "redis://:" + PASSWORD + "@127.0.0.1:" + redis.port);
    assertRefused("password", file("wrong", fleet("shop").replace("@", "2@") + POLICIES));
    redis.run("ZADD " + INDEX + " 1 a", "SET " + INDEX + ":a text");
    assertRefused("the summary of replica a is damaged", file);
    redis.run("SET " + INDEX + ":a '{version: 1, agent: a, complete: true}' EX 600");
    assertThat(command("status", "--fleet", file, "--html", file).stderr()).contains("not a page");
    try (RunningJvm watch =
        Jvm.of("-jar", Jvm.AGENT_JAR.toString())
            .args("status", "--watch", "--fleet", file.toString())
            .start()) {
      assertThat(watch.readLine()).isEqualTo("Fleet shop, 1 replica");
      redis.close();
      Eventually.holds("it says so", () -> watch.readLine().startsWith("cannot reach Redis"));
    }
    assertRefused("cannot reach Redis at", file);
  }

  private static void assertRefused(String why, Object policyFile) throws Exception {
    RunningJvm.Exit exit = command("status", "--fleet", policyFile);
    assertThat(exit.status()).isEqualTo(2);
    assertThat(exit.stderr()).hasLineCount(1).contains(why).doesNotContain(PASSWORD);
  }

  private static String awaitView(Path file, String pattern) {
    String[] view = {""};
    Eventually.patiently(
        "the view has " + pattern,
        () -> {
          view[0] = String.join("\n", command("status", "--fleet", file).stdout()) + "\n";
          return view[0].matches("(?s:.*)" + pattern + "(?s:.*)");
        });
    return view[0];
  }

  private static String nameOf(RunningJvm jvm) throws IOException {
    return jvm.pid() + "@" + Files.readString(Path.of("/proc/sys/kernel/hostname")).strip();
  }

  private List<String> summaryKeys() throws IOException {
    return redis.ask("KEYS *:summaries*");
  }

  private String fleet(String name) {
    return "fleet: {name: %s, redis: 'redis://:%s@127.0.0.1:%d'}\n"
        .formatted(name, PASSWORD, redis.port);
  }

  private Path file(String name, String text) throws IOException {
    return Files.writeString(directory.resolve(name + ".yaml"), text);
  }

  private RunningJvm start(Jdk jdk, Path file) throws IOException {
    jvms.add(Jvm.of(Courier.class).on(jdk).policy(file).start());
    return jvms.get(jvms.size() - 1);
  }
}
