package io.seawall.it.fleet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertAll;

import io.seawall.it.support.FaultProxy;
import io.seawall.it.support.RedisServer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

/** Redis fails and recovers under steady, even demand: below some limits, and above others. */
class OutageIT {
  private static final int MAX_WAIT_MILLIS = 100;

  /** Well below the second for which a JVM waits for Redis. */
  private static final int NOISE_MILLIS = 300;

  private static final String POLICIES =
      """
      - {name: rate, match: {path: /rate}, rate-limit: {rate: 100/s, scope: fleet}}
      - name: waiting-rate
        match: {path: /waiting-rate}
        rate-limit: {rate: 20/s, max-wait: %dms, scope: fleet}
      - {name: bulkhead, match: {path: /bulkhead}, bulkhead: {max-concurrent: 20, scope: fleet}}
      """
          .formatted(MAX_WAIT_MILLIS);

  @Test
  void redisIsBlackHoledForLongerThanALease() throws Throwable {
    try (RedisServer redis = Fleet.newRedis();
        FaultProxy proxy = new FaultProxy(redis.port);
        Fleet fleet = Fleet.ofFive(Fleet.file(Fleet.redisAt(proxy.port()), POLICIES))) {
      assertUnharmed(
          "Black hole",
          fleet,
          () -> {
            proxy.blackHole();
            awaitOutage(fleet);
            Time.pass(9);
            proxy.heal();
          });
      Keys.assertAllExpire(redis);
    }
  }

  @Test
  void redisIsRestartedEmptyAfterAWhileAndThenAtOnce() throws Throwable {
    try (RedisServer redis = Fleet.newRedis();
        Fleet fleet = Fleet.ofFive(Fleet.file(Fleet.redisAt(redis.port), POLICIES))) {
      assertUnharmed(
          "Restart",
          fleet,
          () -> {
            redis.close();
            awaitOutage(fleet);
            redis.restartEmpty();
            fleet.awaitConnected();
            Time.pass(6);
            // Too quick to count as an outage, so only the missing data tells of it.
            redis.restartEmpty();
          });
      Keys.assertAllExpire(redis);
    }
  }

  @Test
  void aSentinelFailsRedisOver() throws Throwable {
    try (RedisServer master = Fleet.newRedis();
        RedisServer standby = master.replica();
        RedisServer sentinel = master.sentinel("main");
        Fleet fleet = Fleet.ofFive(Fleet.file(throughSentinel(sentinel), POLICIES))) {
      assertUnharmed(
          "Failover",
          fleet,
          () -> {
            master.close();
            awaitOutage(fleet);
          });
      assertThat(standby.ask("ROLE")).startsWith("master");
      Keys.assertAllExpire(standby);
    }
  }

  private static String throughSentinel(RedisServer sentinel) {
    return "redis: 'redis://:%s@main', sentinels: ['127.0.0.1:%d']"
        .formatted(Fleet.PASSWORD, sentinel.port);
  }

  private static void awaitOutage(Fleet fleet) {
    fleet.awaitMetric("seawall_fleet_connected", 0);
    fleet.awaitLogs("cannot reach Redis");
  }

  private static void assertUnharmed(String title, Fleet fleet, Executable outage)
      throws Throwable {
    try (Partner unlimited = new Partner("/unlimited");
        Partner belowRate = new Partner("/rate");
        Partner aboveRate = new Partner("/rate");
        Partner waiting = new Partner("/waiting-rate");
        Partner belowBulkhead = new Partner("/bulkhead", 500);
        Partner aboveBulkhead = new Partner("/bulkhead", 500)) {
      fleet.pace(unlimited, 5);
      fleet.pace(belowRate, 16);
      fleet.pace(aboveRate, 40);
      fleet.keepCallers(waiting, 2);
      fleet.keepCallers(belowBulkhead, 3);
      fleet.keepCallers(aboveBulkhead, 6);
      Time.pass(3);
      for (Partner partner : new Partner[] {unlimited, belowRate, waiting, belowBulkhead}) {
        fleet.takeTally(partner);
      }

      outage.execute();
      fleet.awaitConnected();
      fleet.awaitLogs("reaches Redis again");
      double recovered = Time.now();
      double end = Time.pass(8);

      // A pause of the machine delays calls under no limit too.
      long noise = fleet.takeTally(unlimited).slowestMillis();
      Tally rate = fleet.takeTally(belowRate);
      Tally bulkhead = fleet.takeTally(belowBulkhead);
      Tally waited = fleet.takeTally(waiting);
      Arrivals crowd = aboveBulkhead.arrivals();
      Figures.print("%s, below the rate: %s", title, rate.summary());
      Figures.print("%s, below the bulkhead: %s", title, bulkhead.summary());
      Figures.print("%s, above a bulkhead of 20: at most %d at once", title, crowd.mostAtOnce());
      Figures.print(
          "%s, the slowest call: %d ms under the rate, %d ms with a max-wait of %d, %d ms under no limit",
          title, rate.slowestMillis(), waited.slowestMillis(), MAX_WAIT_MILLIS, noise);
      assertAll(
          () ->
              Figures.assertRateHeld(
                  title + ", above the rate", aboveRate.arrivals(), end, 100, 110),
          () -> assertThat(rate.unanswered()).as("%s", rate).isZero(),
          () -> assertThat(bulkhead.unanswered()).as("%s", bulkhead).isZero(),
          () -> assertThat(rate.slowestMillis()).isLessThan(noise + NOISE_MILLIS),
          () ->
              assertThat(waited.slowestMillis()).isLessThan(noise + NOISE_MILLIS + MAX_WAIT_MILLIS),
          () -> assertThat(crowd.mostAtOnce()).isLessThanOrEqualTo(22),
          () -> assertThat(crowd.between(recovered, end).mostAtOnce()).isGreaterThanOrEqualTo(20));
    }
  }
}
