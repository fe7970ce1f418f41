package io.seawall.benchmarks;

import com.example.load.Hammer;
import io.seawall.it.support.Jvm;
import io.seawall.it.support.RunningJvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;

/**
 * One client in two new JVMs, of which one has the agent. Once warm they take short turns in random
 * order, so that drift hits all alike.
 *
 * @param policies a file in src/main/policies, where PORT stands for the server's
 */
record Race(String client, String policies, int port, String database) {
  private static final int WARM_UP_CALLS = Integer.getInteger("calls", 30_000);
  private static final int TURNS = Integer.getInteger("turns", 48);
  private static final int TURN_MILLIS = 25;
  private static final Path FILE = Path.of("target", "race.yaml");

  /** Calls per second. */
  record Rates(double alone, double guarded, double proxied) {}

  private static final class Lane {
    final RunningJvm jvm;
    final int port;

    /** A mean, since a median of short turns would leave out the collector's pauses. */
    double meanRate;

    Lane(RunningJvm jvm, int port) {
      this.jvm = jvm;
      this.port = port;
    }

    void start(int millis) throws IOException {
      jvm.send(port + " " + millis);
    }

    double rate() throws IOException, InterruptedException {
      return Double.parseDouble(jvm.readLine());
    }
  }

  Rates run(int sidecarPort, boolean checksTheGuard) throws Exception {
    String text = Files.readString(Path.of("src/main/policies", policies));
    Files.writeString(FILE, text.replace("PORT", "" + port));
    try (RunningJvm bare = hammer().start();
        RunningJvm withAgent = hammer().policy(FILE).start()) {
      Lane alone = new Lane(bare, port);
      Lane guarded = new Lane(withAgent, port);
      Lane proxied = new Lane(bare, sidecarPort);
      warmUp(alone, guarded, proxied);
      List<Lane> order = new ArrayList<>(List.of(alone, guarded, proxied));
      for (int turn = 0; turn < TURNS; turn++) {
        Collections.shuffle(order);
        for (Lane lane : order) {
          lane.start(TURN_MILLIS);
          lane.meanRate += lane.rate() / TURNS;
        }
      }
      if (checksTheGuard) {
        requireAGuard(withAgent);
      }
      return new Rates(alone.meanRate, guarded.meanRate, proxied.meanRate);
    }
  }

  /** By calls, which is what the compiler counts: a slow client needs longer. */
  private static void warmUp(Lane alone, Lane guarded, Lane proxied) throws Exception {
    double calls = 0;
    for (int turn = 0; calls < WARM_UP_CALLS; turn++) {
      Lane bare = turn % 3 == 0 ? proxied : alone;
      bare.start(250);
      guarded.start(250);
      calls += Math.min(bare.rate(), guarded.rate()) / 4;
    }
  }

  /** A client that no policy matched would cost less, and nothing else would show it. */
  private void requireAGuard(RunningJvm jvm) throws Exception {
    String text = Files.readString(FILE);
    Files.writeString(FILE, text.replace("breaker: on", "breaker: {force: open}"));
    jvm.awaitOnStderr(Pattern.compile("seawall: reloaded"));
    jvm.send("" + port);
    if (!jvm.readLine().equals("failed")) {
      throw new IllegalStateException("The agent does not guard " + client);
    }
  }

  /**
   * With -Xbatch, the compiler is done when the calls are. On two cores it would lag far behind.
   */
  private Jvm hammer() throws IOException {
    return Benchmarks.atFullSpeed(Jvm.of(Hammer.class))
        .options("-Xbatch", "-Xms128m", "-Xmx128m", "-XX:+AlwaysPreTouch")
        .withJarsIn(Path.of("target/dependency"))
        .args(client, database, System.getProperty("threads", "1"));
  }
}
