package io.seawall.fleet;

import io.seawall.guard.FakeWorld;
import io.seawall.guard.Guard;
import io.seawall.guard.Outcome;
import io.seawall.guard.Permit;
import io.seawall.guard.Role;
import io.seawall.policy.Policy;
import io.seawall.policy.PolicyFile;
import io.seawall.policy.destination.Destination;
import io.seawall.policy.yaml.InvalidPolicyException;
import io.seawall.policy.yaml.PolicyReader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.stream.IntStream;

/** Replicas with real guards and real leasing, on one fake clock that counts milliseconds. */
final class SimulatedFleet {
  private static final int BEAT = (int) (Fleet.BEAT * 1000);

  final List<Replica> replicas = new ArrayList<>();
  int now;
  int callMillis;
  int mostAtOnce;

  /** How long Redis's answers take. */
  int answerMillis;

  boolean losesAnswers;
  long redisIsAheadMillis;

  private final LocalRedis redis;
  private final FakeWorld world;
  private final Random random;
  private final List<Integer> admittedAt = new ArrayList<>();
  private final PriorityQueue<Ending> inFlight =
      new PriorityQueue<>(Comparator.comparingInt(Ending::at));

  private record Ending(int at, Permit permit, Runnable then) {}

  SimulatedFleet(LocalRedis redis, long seed) {
    this.redis = redis;
    world = new FakeWorld(seed);
    random = new Random(seed);
    redis.client.flushAll();
  }

  /** Starts replicas whose one policy has these sections. */
  SimulatedFleet start(int count, String sections) {
    for (int i = 0; i < count; i++) {
      replicas.add(new Replica(sections));
    }
    return this;
  }

  void eachCalls(double perSecond) {
    replicas.forEach(replica -> replica.perSecond = perSecond);
  }

  void reachRedis(boolean reaches) {
    replicas.forEach(replica -> replica.reachesRedis = reaches);
  }

  void run(int millis) {
    for (int end = now + millis; now < end; now++) {
      world.advance(1);
      while (!inFlight.isEmpty() && inFlight.peek().at <= now) {
        Ending ending = inFlight.poll();
        ending.permit.end(Outcome.SUCCESS);
        ending.then.run();
      }
      replicas.forEach(Replica::step);
    }
    world.problems.clear();
  }

  /** The calls that were admitted in that time. */
  int admittedDuring(int millis) {
    int before = admittedAt.size();
    run(millis);
    return admittedAt.size() - before;
  }

  /** The calls admitted in each 10 s since then. */
  IntSummaryStatistics anyTenSecondsSince(int start) {
    int[] upTo = new int[now + 2];
    admittedAt.forEach(at -> upTo[at + 1]++);
    for (int i = 1; i < upTo.length; i++) {
      upTo[i] += upTo[i - 1];
    }
    return IntStream.rangeClosed(start, now - 10_000)
        .map(from -> upTo[from + 10_000] - upTo[from])
        .summaryStatistics();
  }

  int admitted() {
    return admittedAt.size();
  }

  int rejected() {
    return replicas.stream().mapToInt(replica -> replica.rejected).sum();
  }

  final class Replica {
    final Fleet fleet = new Fleet(world::now, random::nextDouble);

    /** Of calls that come at random times. */
    double perSecond;

    boolean reachesRedis = true;
    String host = "partner";
    int admitted;
    int rejected;

    private final int phase = random.nextInt(BEAT);
    private final Map<String, Guard> guards = new HashMap<>();
    private Ledger ledger = fleet.ledgerIn(this::eval, "test");
    private Runnable answer;
    private int answerAt;
    private Policy policy;
    private double untilNextCall = random.nextExponential();

    Replica(String sections) {
      load(sections);
    }

    void load(String sections) {
      try {
        PolicyFile file =
            PolicyReader.parse(
                "fleet: {redis: 'redis://localhost', name: test, replicas: 2}\n"
                    + ("policies: [{name: p, " + sections + "}]"));
        fleet.follow(file);
        policy = file.policies.get(0);
        guards.clear();
      } catch (InvalidPolicyException e) {
        throw new AssertionError(e.problems().toString(), e);
      }
    }

    /** As after a new password. */
    void connectAnew() {
      ledger = fleet.ledgerIn(this::eval, "test");
    }

    Guard guard() {
      world.environment.fleet = fleet.limits();
      return guards.computeIfAbsent(host, name -> world.guard(policy, Destination.http(name, 80)));
    }

    /** Returns whether it was admitted at once. */
    boolean call() {
      int before = admitted;
      call(() -> {});
      return admitted > before;
    }

    /** Like a thread that makes one call after the other. It needs a {@code max-wait}. */
    void keepCalling() {
      call(this::keepCalling);
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    private void call(Runnable then) {
      Permit permit = guard().begin(Role.CALL, null);
      permit
          .acquire()
          .thenAccept(
              problem -> {
                inFlight.add(new Ending(now + (problem == null ? callMillis : 1), permit, then));
                if (problem != null) {
                  rejected++;
                  return;
                }
                admitted++;
                admittedAt.add(now);
                if (callMillis > 0) {
                  int atOnce = (int) inFlight.stream().filter(e -> !e.permit.hasEnded()).count();
                  mostAtOnce = Math.max(mostAtOnce, atOnce);
                }
              });
    }

    private void step() {
      for (untilNextCall -= perSecond / 1000;
          untilNextCall < 0;
          untilNextCall += random.nextExponential()) {
        call();
      }
      if (now % BEAT == phase && answer == null) {
        beat();
      } else if ((now + BEAT / 2) % BEAT == phase) {
        fleet.coast();
      }
      if (answer != null && now >= answerAt) {
        answer.run();
        answer = null;
      }
    }

    private void beat() {
      List<Claim> claims = fleet.claims();
      answerAt = now + answerMillis;
      try {
        Ledger.Answer given = ledger.exchange(claims);
        answer = () -> fleet.answered(claims, given);
      } catch (IOException e) {
        answer = () -> fleet.failed("no answer");
      }
    }

    private List<String> eval(String script, List<String> keys, List<String> args)
        throws IOException {
      if (!reachesRedis) {
        throw new IOException("no answer");
      }
      List<String> reply = redis.eval(script, keys, args, now + redisIsAheadMillis);
      if (losesAnswers) {
        throw new IOException("no answer");
      }
      return reply;
    }
  }
}
