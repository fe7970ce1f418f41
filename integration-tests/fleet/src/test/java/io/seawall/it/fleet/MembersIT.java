package io.seawall.it.fleet;

import static java.util.Collections.nCopies;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertAll;

import io.seawall.it.support.Eventually;
import io.seawall.it.support.RedisServer;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** JVMs die, start and change their file. */
class MembersIT {
  private final RedisServer redis = Fleet.newRedis();
  private final Partner rated = new Partner("/rate");
  private final Partner slow = new Partner("/bulkhead", 500);

  MembersIT() throws IOException {}

  @AfterEach
  void stop() {
    rated.close();
    slow.close();
    redis.close();
  }

  @Test
  void theSharesOfAKilledJvmReturnToTheOthers() throws Exception {
    try (Fleet fleet = Fleet.ofFive(file("", "100/s", 20))) {
      fleet.pace(rated, 60);
      fleet.keepCallers(slow, 8);
      double killed = Time.pass(4);
      Replica victim = fleet.replicas.remove(4);
      victim.close();
      double end = Time.pass(14);

      assertThat(rated.arrivals().from(List.of(victim)).perSecond(killed - 2, killed))
          .as("the share that it had")
          .isGreaterThan(10);
      Arrivals survivors = rated.arrivals().from(fleet.replicas);
      double rateBack = survivors.secondsUntilPerSecond(97, killed);
      double bulkheadBack = slow.arrivals().from(fleet.replicas).secondsUntilAtOnce(20, killed);
      Figures.print(
          "A killed JVM's share is back after %.1f s of the rate, and %.1f s of the bulkhead",
          rateBack, bulkheadBack);
      assertThat(rateBack).as(survivors.bySecond(killed, end)).isLessThanOrEqualTo(10);
      assertThat(bulkheadBack).isLessThanOrEqualTo(10);
      assertThat(rated.arrivals().inAnyTenSeconds(rated.arrivals().first(), end).getMax())
          .isLessThanOrEqualTo(1050);
      assertThat(slow.arrivals().mostAtOnce()).isEqualTo(20);
      fleet.awaitMetric("seawall_fleet_replicas", 4);
    }
  }

  @Test
  void twoVersionsOfTheFileKeepToTheLowerLimitsUntilTheRollOutIsOver() throws Exception {
    String lower = file("", "100/s", 10);
    String higher = file("", "200/s", 20);
    try (Fleet fleet = Fleet.ready(List.of(higher, higher, higher, higher, lower))) {
      fleet.pace(rated, 40);
      fleet.keepCallers(slow, 6);
      double end = Time.pass(12);
      Arrivals underBoth = rated.arrivals();
      int mostUnderBoth = slow.arrivals().mostAtOnce();
      fleet.replicas.get(4).replacePolicy(higher);
      Eventually.patiently(
          "the higher limits hold",
          () ->
              Double.isFinite(rated.arrivals().secondsUntilPerSecond(130, end))
                  && slow.arrivals().mostAtOnce() >= 20);

      double rateRaised = rated.arrivals().secondsUntilPerSecond(130, end);
      Figures.print(
          "Bulkheads of 10 and 20: at most %d at once. The higher rate holds %.1f s after the last file is replaced",
          mostUnderBoth, rateRaised);
      assertAll(
          () -> Figures.assertRateHeld("Rates of 100/s and 200/s", underBoth, end, 100, 105),
          () -> assertThat(mostUnderBoth).isEqualTo(10),
          () -> assertThat(slow.arrivals().mostAtOnce()).isEqualTo(20));
    }
  }

  @Test
  void anHourlyQuotaSurvivesARestartOfAll() throws Exception {
    List<String> files = nCopies(5, file("", "100/h, burst: 20", 20));
    try (Fleet fleet = Fleet.ready(files)) {
      fleet.pace(rated, 10);
      Time.pass(4);
    }
    int before = rated.arrivals().count();
    // Until Redis takes them all for dead.
    Time.pass(6);
    int unheard;
    try (Fleet fleet = Fleet.starting(files)) {
      // At once, as a service does, and not only when it has heard from Redis.
      fleet.pace(rated, 10);
      fleet.awaitConnected();
      Time.pass(1);
      unheard = rated.arrivals().count() - before;
      Time.pass(3);
    }

    Arrivals all = rated.arrivals();
    int earned = (int) ((Time.now() - all.first()) / 36);
    int later = all.count() - before - unheard;
    Figures.print(
        "100/h with a burst of 20: %d calls before a restart of all, %d as they start, %d later",
        before, unheard, later);
    assertThat(before).isBetween(18, 20);
    // No call waits for Redis, so a JVM that has yet to hear from it lets its first call through.
    assertThat(before + unheard).isLessThanOrEqualTo(20 + earned + files.size());
    assertThat(later).isLessThanOrEqualTo(earned);
    Keys.assertAllExpire(redis);
  }

  @Test
  void jvmsThatStartWhileRedisIsDownDivideTheLimitsByTheReplicasInTheFile() throws Exception {
    redis.close();
    try (Fleet fleet = Fleet.starting(nCopies(2, file(", replicas: 5", "100/s", 20)))) {
      fleet.warmUp();
      fleet.pace(rated, 80);
      fleet.keepCallers(slow, 12);
      fleet.awaitLogs("cannot reach Redis");
      fleet.awaitMetric("seawall_fleet_connected", 0);
      double start = Time.pass(1);
      double end = Time.pass(5);

      for (Replica replica : fleet.replicas) {
        double rate = rated.arrivals().from(List.of(replica)).perSecond(start, end);
        int most = slow.arrivals().from(List.of(replica)).mostAtOnce();
        Figures.print("A fifth of 100/s and of 20 without Redis: %.1f/s, %d at once", rate, most);
        assertThat(rate).isBetween(18.0, 22.0);
        assertThat(most).isEqualTo(4);
      }

      redis.restartEmpty();
      fleet.awaitConnected();
      Eventually.patiently(
          "the two have the whole limits",
          () ->
              rated.arrivals().perSecond(Time.now() - 2, Time.now()) >= 90
                  && slow.arrivals().mostAtOnce() == 20);
    }
  }

  private String file(String moreFleetKeys, String rate, int atOnce) {
    return Fleet.file(
        Fleet.redisAt(redis.port) + moreFleetKeys,
        """
        - {name: rate, match: {path: /rate}, rate-limit: {rate: %s, scope: fleet}}
        - {name: bulkhead, match: {path: /bulkhead}, bulkhead: {max-concurrent: %d, scope: fleet}}
        """
            .formatted(rate, atOnce));
  }
}
