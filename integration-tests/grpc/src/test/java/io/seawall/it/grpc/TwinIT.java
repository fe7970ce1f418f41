package io.seawall.it.grpc;

import static io.grpc.Status.Code.DEADLINE_EXCEEDED;
import static io.grpc.Status.Code.OK;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.it.grpc.App.Agent;
import io.seawall.it.grpc.app.Methods;
import io.seawall.it.support.Eventually;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What the agent changes, where it should change nothing. */
class TwinIT {
  /** Each is a method, a script and options, for a channel of its own. */
  private static final List<String> CASES =
      List.of(
          "Put ok",
          "Get ok",
          "Put ok style=future",
          "Get ok style=proxy",
          "Get ok gzip",
          "Put ok style=future channel=direct",
          "Put UNAVAILABLE",
          "Get NOT_FOUND",
          "Get headers:UNAVAILABLE",
          "Get ok tiny",
          "Put " + Methods.UNWRITABLE,
          "Get " + Methods.UNWRITABLE,
          "Get ok deadline=0",
          "Get hang deadline=1500",
          "Get hang default-deadline=1500",
          "Get hang context-deadline=1500",
          "Get hang context-cancel=1500",
          "Get hang interrupt=1500",
          "Get hang style=future cancel=1500",
          "Put slow:200 style=future then-shutdown",
          "Put ok wait-for-ready",
          "Put UNAVAILABLE,ok channel=retries",
          "Put hang,ok channel=hedges",
          "Put drip:50 style=server-stream",
          "Put ok style=client-stream",
          "Put drip:50 style=bidi-stream");

  private static final List<String> REQUESTS =
      List.of("here ok", "elsewhere ok", "forked ok", "throw", "here nonsense");

  @ParameterizedTest
  @EnumSource(names = {"OLDEST_SHADED", "NEWEST_SHADED"})
  void theApplicationAndTheServerSeeTheSame(Version version) throws IOException {
    Stream.of(Agent.values()).parallel().forEach(agent -> App.of(version, agent));
    List<String> alone = transcript(App.of(version, Agent.ABSENT));
    assertThat(alone.get(0)).contains("OK start headers <ok> close traced", "user=ada");
    App observing = App.of(version, Agent.OBSERVING);
    assertThat(transcript(observing)).containsExactlyElementsOf(alone);
    observing.stderrWith("observed, not enforced: breaker open: policy 'harsh' for grpc://");
    assertThat(transcript(App.of(version))).containsExactlyElementsOf(alone);
  }

  @EachVersion
  void underRandomFaultsNothingArrivesMoreOftenThanItWasSent(Version version) throws Exception {
    long seed = Long.getLong("seed", 1);
    Random random = new Random(seed);
    int count = Integer.getInteger("calls", 150);
    List<String> steps = List.of("ok", "ok", "ok", "slow:20", "UNAVAILABLE", "NOT_FOUND", "hang");
    List<String> ways =
        List.of(
            "style=blocking",
            "style=proxy",
            "style=future",
            "style=future cancel=5",
            "context-cancel=5");
    try (Scene scene = Scene.connected(version)) {
      List<String> scripts = new ArrayList<>();
      List<CompletableFuture<Answer>> answers = new ArrayList<>();
      for (int i = 0; i < count; i++) {
        String method = random.nextBoolean() ? "Get" : "Put";
        scripts.add(steps.get(random.nextInt(steps.size())) + ",ok#" + i + method);
        String way = ways.get(random.nextInt(ways.size()));
        // gRPC's own transparent retry sends a proxied message empty, where we keep no copy.
        way = method.equals("Put") ? way.replace("proxy", "blocking") : way;
        answers.add(scene.start("chaos.Orders/" + method, scripts.get(i), way));
        switch (random.nextInt(40)) {
          case 0 -> scene.proxy.reset();
          case 1 -> scene.proxy.stall();
          case 2 -> scene.proxy.dropReplies();
          case 3, 4, 5, 6, 7, 8, 9, 10 -> scene.proxy.heal();
          default -> {}
        }
        Thread.sleep(random.nextInt(20));
      }
      scene.proxy.heal();
      for (int i = 0; i < count; i++) {
        Answer answer = answers.get(i).join();
        String script = scripts.get(i);
        assertThat(answer.seen())
            .as("seed %d, %s", seed, script)
            .matches("start (headers (<ok> )?)?close traced (true|false)");
        assertThat(scene.backend.count(script))
            .as("seed %d, arrivals of %s, which ended as %s", seed, script, answer)
            .isBetween(answer.succeeded() ? 1L : 0L, script.endsWith("Get") ? 3L : 1L);
      }
      assertThat(scene.backend.arrivals).allMatch(arrival -> scripts.contains(arrival.text()));
      assertThat(answers).anyMatch(it -> it.join().succeeded()).anyMatch(it -> it.join().failed());
      for (String method : List.of("chaos.Orders/Get", "chaos.Orders/Put")) {
        Eventually.holds("all permits are back", () -> fourRunAtOnce(scene, method));
      }
    }
  }

  /** A call that had to wait for another's permit takes two timeouts. */
  private static boolean fourRunAtOnce(Scene scene, String method) {
    List<CompletableFuture<Answer>> calls =
        IntStream.range(0, 4).mapToObj(i -> scene.start(method, "headers")).toList();
    return calls.stream().map(CompletableFuture::join).toList().stream()
        .allMatch(answer -> answer.seen().contains("headers") && answer.millis() < 550);
  }

  private static List<String> transcript(App app) throws IOException {
    List<Scene> scenes = new ArrayList<>();
    List<CompletableFuture<Answer>> answers = new ArrayList<>();
    for (String each : CASES) {
      String[] words = each.split(" ", 2);
      Scene scene = new Scene(app);
      scenes.add(scene);
      String setup = each.replaceAll(".*(channel=\\w+)|.+", "$1");
      scene.call("patient.Orders/Put", "ok#connects", setup).is(OK);
      scene.backend.arrivals.clear();
      answers.add(scene.start("patient.Orders/" + words[0], words[1]));
    }
    List<String> lines = new ArrayList<>();
    for (int i = 0; i < CASES.size(); i++) {
      try (Scene scene = scenes.get(i)) {
        Answer answer = answers.get(i).join();
        Eventually.holds("the server is done with " + CASES.get(i), scene.backend::isIdle);
        // gRPC's own text for a deadline has times and ports, and depends on whose timer was first.
        String description =
            answer.code() == DEADLINE_EXCEEDED
                ? "" + answer.description().contains("seawall")
                : answer.description();
        lines.add(
            "%s: %s %s (%s) %s"
                .formatted(
                    CASES.get(i),
                    answer.code(),
                    answer.seen(),
                    description,
                    scene.backend.arrivals.stream()
                        .map(it -> it.text() + " " + it.headers() + it.end().join())
                        .toList()));
      }
    }
    try (Caller caller = new Caller(app);
        Backend backend = new Backend()) {
      for (String method : List.of("patient.Orders/Put", "patient.Orders/Stream")) {
        REQUESTS.forEach(request -> lines.add(request + ": " + caller.outcome(method, request)));
        lines.add(caller.outcome(method, "elsewhere grpc " + backend.port() + " slow:50"));
      }
    }
    return lines;
  }
}
