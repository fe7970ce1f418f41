package io.seawall.it.fleet;

import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.it.support.Eventually;
import io.seawall.it.support.Jdk;
import io.seawall.it.support.RedisServer;
import io.seawall.it.support.Tier;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Replicas that a test drives together. In the full tier the first runs on Java 8. */
final class Fleet implements AutoCloseable {
  static final String PASSWORD = "marker-password";

  private static final int WARM_UP_CALLS = 400;

  final List<Replica> replicas = new ArrayList<>();

  private Fleet() {}

  static RedisServer newRedis() throws IOException {
    return new RedisServer("--requirepass", PASSWORD);
  }

  /** The keys of the section {@code fleet} that lead to this port. */
  static String redisAt(int port) {
    return "redis: 'redis://:" + PASSWORD + "@127.0.0.1:" + port + "'";
  }

  /** A file with these keys in {@code fleet}, that ends with these lines under {@code policies}. */
  static String file(String fleetKeys, String policies) {
    return """
        fleet: {name: shop, %s}
        policies:
        - {name: warm-up, match: {path: /warm-up}, rate-limit: {rate: 1/h, burst: %d}}
        %s
        """
        .formatted(fleetKeys, WARM_UP_CALLS / 2, policies);
  }

  /** Five replicas with the same file, that are warm and know of each other. */
  static Fleet ofFive(String file) throws Exception {
    return ready(Collections.nCopies(5, file));
  }

  static Fleet ready(List<String> files) throws Exception {
    Fleet fleet = starting(files);
    try {
      fleet.warmUp();
      fleet.awaitConnected();
      return fleet;
    } catch (Exception | AssertionError e) {
      fleet.kill();
      throw e;
    }
  }

  /** One replica for each file. */
  static Fleet starting(List<String> files) throws IOException {
    Fleet fleet = new Fleet();
    for (String file : files) {
      int index = fleet.replicas.size();
      Jdk jdk = index == 0 && Tier.isFull() ? Jdk.of(8) : Jdk.current();
      fleet.replicas.add(new Replica("replica" + index, jdk, file));
    }
    return fleet;
  }

  /** Loads and compiles what a call and a refusal need, under a limit that is not the fleet's. */
  void warmUp() throws Exception {
    try (Partner partner = new Partner("/warm-up")) {
      for (Replica replica : replicas) {
        replica.call(partner, WARM_UP_CALLS);
      }
      assertThat(awaitTally(partner, WARM_UP_CALLS * replicas.size()).failed()).isZero();
    }
  }

  void awaitConnected() {
    awaitMetric("seawall_fleet_connected", 1);
    awaitMetric("seawall_fleet_replicas", replicas.size());
  }

  void awaitMetric(String metric, int value) {
    for (Replica replica : replicas) {
      Eventually.patiently(
          replica.name + " has " + metric + " " + value, () -> replica.metric(metric) == value);
    }
  }

  void awaitLogs(String text) {
    for (Replica replica : replicas) {
      Eventually.holds(replica.name + " logs " + text, () -> replica.log().contains(text));
    }
  }

  void pace(Partner partner, int perSecondEach) throws Exception {
    for (Replica replica : replicas) {
      replica.pace(partner, perSecondEach);
    }
  }

  void keepCallers(Partner partner, int callersEach) throws Exception {
    for (Replica replica : replicas) {
      replica.keepCallers(partner, callersEach);
    }
  }

  Tally takeTally(Partner partner) throws Exception {
    Tally sum = new Tally(0, 0, 0, 0, "");
    for (Replica replica : replicas) {
      sum = sum.plus(replica.takeTally(partner));
    }
    return sum;
  }

  /** Waits until so many calls have ended. */
  Tally awaitTally(Partner partner, int calls) throws Exception {
    Tally[] sum = {takeTally(partner)};
    Eventually.patiently(
        calls + " calls have ended",
        () -> {
          sum[0] = sum[0].plus(takeTally(partner));
          return sum[0].answered() + sum[0].unanswered() == calls;
        });
    return sum[0];
  }

  @Override
  public void close() throws IOException {
    try {
      for (Replica replica : replicas) {
        assertThat(replica.log() + replica.metrics()).doesNotContain("internal fault", PASSWORD);
      }
    } finally {
      kill();
    }
  }

  private void kill() {
    replicas.forEach(Replica::close);
  }
}
