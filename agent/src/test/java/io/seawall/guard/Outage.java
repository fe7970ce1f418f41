package io.seawall.guard;

import io.seawall.guard.Simulation.Client;
import io.seawall.guard.Simulation.Server;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongToDoubleFunction;
import java.util.function.LongUnaryOperator;
import java.util.function.ToLongFunction;

/**
 * A bad day, or an ordinary one, for a simulated dependency. It begins at {@link #START} and lasts
 * {@code millis}. Outgoing calls have a timeout of 2 s where some take 1 s, and else of 1 s.
 */
record Outage(String name, long millis, String timeout, boolean recovers, Consumer<Scene> script) {
  static final long START = 5000;

  /** Time for a breaker to close and a limit to go. */
  private static final long AFTERMATH = 5000;

  private static final long NEVER = -1;

  static final Outage BLACK_HOLE = down("No answer for 60 s", 60_000, NEVER, 20);

  static final List<Outage> OUTGOING =
      List.of(
          down("503 for 200 ms", 200, 20, 20),
          down("503 at once for 250 ms", 250, 1, 20),
          down("503 for 1 s, where calls take 400 ms", 1000, 1, 400),
          down("A restart of 3 s", 3000, 2, 20),
          BLACK_HOLE,
          failing("60% get 503 for 60 s", 60_000, t -> 0.6, 20, 20),
          failing("One node of three hangs for 60 s", 60_000, t -> 1 / 3.0, NEVER, 20),
          failing("One node of three gives 503 for 15 s", 15_000, t -> 1 / 3.0, 1, 400),
          failing("20% get 503 for 25 s", 25_000, t -> 0.2, 1, 400),
          failing("A slow recovery over 60 s", 60_000, t -> 1 - t / 60_000.0, 20, 20),
          failing("503 for 300 ms in every 10 s", 60_000, t -> t % 10_000 < 300 ? 1 : 0, 5, 20),
          latency("Calls take 300 to 900 ms for 15 s", t -> t < 0 || t >= 15_000 ? 20 : 600),
          latency("Calls take 450 to 1,350 ms for 15 s", t -> t < 0 || t >= 15_000 ? 20 : 900),
          scattered("Calls take 500 ms, widely scattered, for 15 s", 500),
          of("Half the capacity for 60 s", 60_000, Outage::halfTheCapacity),
          of("16 pooled connections are dropped", 1000, Outage::droppedConnections),
          of(
              "A poison request gets 500 every 10 ms",
              25_000,
              scene -> poison(scene, scene.answers(500, 1), 10)),
          of(
              "A poison request gets 500 every 100 ms",
              25_000,
              scene -> poison(scene, scene.answers(500, 1), 100)),
          of(
              "A poison request gets 503 every 10 ms",
              25_000,
              scene -> poison(scene, scene.answers(503, 1), 10)),
          of(
              "A poison request hangs, every 10 ms",
              25_000,
              scene -> poison(scene, reply -> {}, 10)),
          of(
              "30% go to a broken endpoint, once 100 together",
              25_000,
              scene -> {
                scene.mix(0.3, scene.answers(500, 1), 20);
                scene.burst(2000, 100, scene.answers(500, 1), false);
              }),
          of(
              "20% go to an endpoint that gives 429",
              25_000, scene -> scene.mix(0.2, scene.answers(429, 1), 400)),
          of(
              "15% go to an endpoint that hangs",
              25_000, scene -> scene.mix(0.15, reply -> {}, 400)),
          new Outage("12 queries wait for a lock, three times", 15_000, "2s", false, Outage::lock),
          new Outage("Bursts of 200 calls of 1 s", 25_000, "2s", false, Outage::bursts));

  /** None of these overloads the service, whose handlers only wait. */
  static final List<Outage> INCOMING =
      List.of(
          slowEndpoint("20% take 1 s, from the start", 0.2, 1000, -START),
          slowEndpoint("20% take 500 ms, from the start", 0.2, 500, -START),
          slowEndpoint("5% take 1 s, from the start", 0.05, 1000, -START),
          slowEndpoint("20% begin to take 1 s", 0.2, 1000, 0),
          latency("All go from 10 to 300 ms", t -> t < 0 ? 10 : 300),
          latency("All go from 10 to 100 ms", t -> t < 0 ? 10 : 100),
          latency("All go from 10 ms to 2 s", t -> t < 0 ? 10 : 2000),
          scattered("All go from 20 to 500 ms, widely scattered", 500),
          latency("A cold start, with 800 ms for the first 3 s", t -> t < 3000 - START ? 800 : 10),
          of(
              "One fails after 1 s, every 10 ms",
              15_000,
              scene -> poison(scene, scene.answers(500, 1000), 10)),
          of("Bursts of 200 requests of 1 s", 15_000, Outage::bursts));

  /** One run of an outage. */
  record Scene(
      Simulation simulation, Client client, double perSecond, long millis, long aftermath) {
    long time() {
      return simulation.now - START;
    }

    boolean isOn() {
      return time() >= 0 && time() < millis;
    }

    Server answers(int status, long after) {
      return reply -> simulation.after(after, () -> reply.accept(status));
    }

    void load(Server server) {
      simulation.load(client, server, perSecond, START + millis + aftermath);
    }

    /** This share of the calls is bad while the outage lasts. */
    void mix(double share, Server bad, long latency) {
      Client mixing =
          (server, good, done) -> {
            if (isOn() && simulation.random.nextDouble() < share) {
              simulation.call(client, bad, false, () -> {});
            } else {
              client.call(server, true, done);
            }
          };
      simulation.load(mixing, answers(200, latency), perSecond, START + millis + aftermath);
    }

    void burst(long at, int calls, Server server, boolean good) {
      for (int i = 0; i < calls; i++) {
        simulation.after(START + at, () -> simulation.call(client, server, good, () -> {}));
      }
    }
  }

  void play(Simulation simulation, Client client, double perSecond) {
    play(simulation, client, perSecond, AFTERMATH);
  }

  void play(Simulation simulation, Client client, double perSecond, long aftermath) {
    script.accept(new Scene(simulation, client, perSecond, millis, aftermath));
    simulation.runFor(START + millis + aftermath + 3000);
  }

  @Override
  public String toString() {
    return name;
  }

  private static Outage of(String name, long millis, Consumer<Scene> script) {
    return new Outage(name, millis, "1s", false, script);
  }

  private static Outage down(String name, long millis, long failsAfter, long latency) {
    return new Outage(
        name, millis, "1s", true, failing(name, millis, t -> 1, failsAfter, latency).script);
  }

  private static Outage failing(
      String name, long millis, LongToDoubleFunction share, long failsAfter, long latency) {
    return of(
        name,
        millis,
        scene -> {
          Server sick = failsAfter == NEVER ? reply -> {} : scene.answers(503, failsAfter);
          Server well = scene.answers(200, latency);
          scene.load(
              reply -> {
                double chance = scene.isOn() ? share.applyAsDouble(scene.time()) : 0;
                (scene.simulation.random.nextDouble() < chance ? sick : well).serve(reply);
              });
        });
  }

  private static void halfTheCapacity(Scene scene) {
    int workers = (int) Math.max(1, scene.perSecond / 100);
    long millis = Math.round(2000 * workers / scene.perSecond);
    Server small = new Workers(scene.simulation, workers, () -> millis);
    scene.load(reply -> (scene.isOn() ? small : scene.answers(200, 20)).serve(reply));
  }

  private static void droppedConnections(Scene scene) {
    int[] dead = {16};
    scene.load(
        reply ->
            (scene.time() >= 0 && dead[0]-- > 0 ? scene.answers(503, 1) : scene.answers(200, 20))
                .serve(reply));
  }

  private static void poison(Scene scene, Server bad, long pause) {
    scene.load(scene.answers(200, 20));
    for (long at = 0; at < scene.millis; at += pause) {
      scene.burst(at, 1, bad, false);
    }
  }

  private static void lock(Scene scene) {
    scene.load(scene.answers(200, 20));
    for (long at = 0; at < scene.millis; at += 5000) {
      scene.burst(at, 12, reply -> {}, false);
    }
  }

  private static void bursts(Scene scene) {
    scene.load(scene.answers(200, 20));
    for (long at = 0; at < scene.millis; at += 5000) {
      scene.burst(at, 200, scene.answers(200, 1000), true);
    }
  }

  private static Outage slowEndpoint(String name, double share, long slow, long from) {
    return taking(
        name,
        scene -> {
          boolean isSlow = scene.time() >= from && scene.simulation.random.nextDouble() < share;
          return scene.simulation.around(isSlow ? slow : 10);
        });
  }

  private static Outage scattered(String name, long mean) {
    return taking(
        name,
        scene -> {
          double millis = scene.isOn() ? mean : 20;
          return Math.round(millis * scene.simulation.random.nextExponential());
        });
  }

  private static Outage latency(String name, LongUnaryOperator millis) {
    return taking(name, scene -> scene.simulation.around(millis.applyAsLong(scene.time())));
  }

  /** Every call succeeds, after this long. */
  private static Outage taking(String name, ToLongFunction<Scene> millis) {
    return of(
        name,
        15_000,
        scene -> scene.load(reply -> scene.answers(200, millis.applyAsLong(scene)).serve(reply)));
  }
}
