package io.seawall.it.reach.tcp;

import static io.seawall.it.reach.tcp.Tcp.policy;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.it.reach.Answer;
import io.seawall.it.reach.App;
import io.seawall.it.reach.app.tcp.Line.Kind;
import io.seawall.it.reach.app.tcp.Lines;
import io.seawall.it.support.Contract;
import io.seawall.it.support.Eventually;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What the agent changes on a socket. */
@Contract
class TcpTwinIT {
  private static final long SEED = Long.getLong("seed", 1);

  @ParameterizedTest
  @MethodSource(App.JDKS)
  void observingAndAGenerousPolicyChangeNothing(int jdk) throws Exception {
    List<String> without = story(jdk, null);
    assertThat(without).anyMatch(step -> step.contains("Exception")).contains("true");
    String harsh = "timeout: {attempt: 1ms, idle: 1ms}, breaker: {consecutive-failures: 1}";
    assertThat(story(jdk, "mode: observe, " + harsh)).isEqualTo(without);
    assertThat(story(jdk, "timeout: {attempt: 30s, idle: 30s}, breaker: on")).isEqualTo(without);
  }

  @ParameterizedTest
  @MethodSource(App.JDKS)
  void underFaultsNoRequestArrivesTwiceOrGetsAnothersAnswer(int jdk) throws Exception {
    Random random = new Random(SEED);
    List<String> answered = new ArrayList<>();
    int timeouts = 0;
    try (LineServer server = new LineServer(false);
        App app = Tcp.app(jdk, policy(server.address(), "timeout: 200ms, breaker: on"))) {
      Tcp.open(app, "line", Kind.PLAIN, server);
      for (int step = 0; step < 60; step++) {
        switch (random.nextInt(10)) {
          case 0 -> server.proxy.stall();
          case 1 -> server.proxy.dropReplies();
          case 2 -> server.proxy.blackHole();
          case 3 -> server.proxy.reset();
          default -> {}
        }
        Answer answer = app.run(Lines.class, "ask", "line", "echo n" + step);
        server.proxy.heal();
        if (answer.succeeded()) {
          assertThat(answer.value()).isEqualTo("n" + step);
          answered.add("echo n" + step);
        } else if (answer.text().contains("seawall: timeout")) {
          // It goes on with the same connection, as clients do that swallow a timeout.
          timeouts++;
        } else {
          Tcp.open(app, "line", Kind.PLAIN, server);
        }
      }
      assertThat(server.received.stream().filter(line -> line.startsWith("echo n")))
          .doesNotHaveDuplicates()
          .containsAll(answered);
      assertThat(answered).isNotEmpty();
      assertThat(timeouts).isPositive();
      app.assertHealthy();
    }
  }

  /** What the application sees of seeded steps, and what the servers receive. */
  private static List<String> story(int jdk, String keys) throws Exception {
    Random random = new Random(SEED);
    List<String> seen = new ArrayList<>();
    try (LineServer plain = new LineServer(false);
        LineServer tls = new LineServer(true);
        App app =
            new App(
                Tcp.jvm(jdk),
                keys == null
                    ? null
                    : Tcp.file(policy(plain.address(), keys), policy(tls.address(), keys)))) {
      for (Kind kind : Kind.values()) {
        LineServer server = kind.isTls() ? tls : plain;
        seen.add(
            app.run(Lines.class, "openAndAsk", kind, kind, server.address(), "echo a").value());
        for (int step = 0; step < 8; step++) {
          Answer answer =
              switch (random.nextInt(4)) {
                case 0 -> app.run(Lines.class, "tell", kind, "note " + step);
                case 1 -> app.run(Lines.class, "ask", kind, "slow 30");
                case 2 -> app.run(Lines.class, "upload", kind, 1 + random.nextInt(300_000), 0);
                default -> app.run(Lines.class, "ask", kind, "echo n" + step);
              };
          seen.add(answer.value());
        }
        seen.add(app.run(Lines.class, "ask", kind, "echo last").value());
        server.proxy.reset();
        Eventually.holds("the reset", () -> server.clients() == 0);
        seen.add(app.run(Lines.class, "read", kind).text());
        seen.add(app.run(Lines.class, "isClosed", kind).value());
      }
      seen.addAll(plain.received);
      seen.addAll(tls.received);
      seen.add(plain.proxy.accepted() + tls.proxy.accepted() + " connections");
      app.assertHealthy();
    }
    return seen;
  }
}
