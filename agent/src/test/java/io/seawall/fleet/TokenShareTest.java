package io.seawall.fleet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.seawall.fleet.SimulatedFleet.Replica;
import io.seawall.guard.Problem;
import io.seawall.guard.Role;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TokenShareTest {
  @RegisterExtension static final LocalRedis REDIS = new LocalRedis();

  private static final String HUNDRED = limit("100/s");
  private static final String QUOTA = limit("100/h, burst: 100");

  private static String limit(String rate) {
    return "rate-limit: {scope: fleet, rate: " + rate + "}";
  }

  private static SimulatedFleet settled(int replicas, String sections) {
    SimulatedFleet fleet = new SimulatedFleet(REDIS, replicas).start(replicas, sections);
    fleet.run(4_000);
    return fleet;
  }

  @ParameterizedTest
  @CsvSource({"1, 100", "5, 100", "5, 2000", "30, 100"})
  void anOverloadGetsTheRateFromItsFirstCall(int replicas, int rate) {
    SimulatedFleet fleet = settled(replicas, limit(rate + "/s"));
    fleet.eachCalls(3.0 * rate / replicas);
    fleet.run(14_000);
    IntSummaryStatistics windows = fleet.anyTenSecondsSince(4_000);
    assertThat(windows.getMin()).isGreaterThanOrEqualTo(rate * 9);
    assertThat(windows.getMax()).isLessThanOrEqualTo(rate * 105 / 10);
  }

  @ParameterizedTest
  @CsvSource({"5, 100", "30, 100", "30, 10"})
  void halfTheRateIsHardlyEverRejected(int replicas, int rate) {
    SimulatedFleet fleet = settled(replicas, limit(rate + "/s"));
    fleet.eachCalls(0.5 * rate / replicas);
    fleet.run(10_000);
    assertThat(fleet.admitted()).isGreaterThan(3 * rate);
    // A replica holds about three tokens here, and now and then four calls come within a beat.
    assertThat(fleet.rejected()).isLessThanOrEqualTo(fleet.admitted() / 200);
  }

  @Test
  void threadsThatWaitForTokensGetTheRateAndTakeTurns() {
    SimulatedFleet fleet = settled(5, limit("100/s, max-wait: 2s"));
    fleet.replicas.forEach(replica -> IntStream.range(0, 4).forEach(i -> replica.keepCalling()));
    fleet.run(2_000);
    assertThat(fleet.admittedDuring(10_000)).isBetween(950, 1_050);
    assertThat(fleet.rejected()).isZero();
    assertThat(fleet.replicas).allMatch(replica -> replica.admitted > 150);
  }

  @Test
  void oneThreadThatWaitsForTokensGetsTheWholeRate() {
    SimulatedFleet fleet = settled(5, limit("100/s, max-wait: 1s"));
    fleet.replicas.get(0).keepCalling();
    fleet.run(3_000);
    assertThat(fleet.admittedDuring(2_000)).isBetween(180, 220);
  }

  @Test
  void aCallThatNoTokenCanReachInTimeIsRejectedAtOnce() {
    SimulatedFleet fleet = settled(1, limit("10/s, max-wait: 1s"));
    IntStream.range(0, 100).forEach(i -> fleet.replicas.get(0).call());
    assertThat(fleet.rejected()).isGreaterThan(75);
    fleet.run(1_020);
    assertThat(fleet.admitted()).isBetween(15, 22);
    assertThat(fleet.admitted() + fleet.rejected()).isEqualTo(100);
  }

  @Test
  void aCallWhoseTimeEndsInTheQueueIsRejectedAsInOneJvm() {
    SimulatedFleet fleet = settled(1, limit("1/s, max-wait: 1m") + ", timeout: {total: 10ms}");
    Replica replica = fleet.replicas.get(0);
    List<CompletableFuture<Problem>> verdicts =
        IntStream.range(0, 10)
            .mapToObj(i -> replica.guard().begin(Role.CALL, null).acquire())
            .toList();
    List<CompletableFuture<Problem>> queued =
        verdicts.stream().filter(each -> !each.isDone()).toList();
    fleet.run(30);
    assertThat(queued)
        .isNotEmpty()
        .allMatch(each -> each.getNow(null).reason == Problem.Reason.RATE_LIMIT);
  }

  @Test
  void callsWithLittleTimeGetTheirPartOfAnOverload() {
    String waits = limit("100/s, max-wait: 1s");
    SimulatedFleet fleet = new SimulatedFleet(REDIS, 1).start(1, limit("100/s"));
    fleet.start(1, waits + ", timeout: {total: 20ms}").run(4_000);
    fleet.eachCalls(150);
    fleet.run(10_000);
    assertThat(fleet.replicas.get(1).admitted)
        .isCloseTo(fleet.replicas.get(0).admitted, withinPercentage(20));
  }

  @Test
  void aSmallBurstIsKeptByEachReplica() {
    SimulatedFleet fleet = settled(2, limit("100/s, burst: 1, max-wait: 1s"));
    fleet.replicas.get(0).perSecond = 200;
    fleet.run(3_000);
    assertThat(IntStream.range(0, 40).map(i -> fleet.admittedDuring(50)))
        .allMatch(calls -> calls <= 6);
    assertThat(fleet.admittedDuring(2_000)).isBetween(180, 201);
  }

  @Test
  void destinationsHaveALimitEach() {
    SimulatedFleet fleet = settled(2, HUNDRED);
    fleet.replicas.get(1).host = "other";
    fleet.eachCalls(300);
    fleet.run(3_000);
    assertThat(fleet.admittedDuring(2_000)).isBetween(380, 420);
  }

  @Test
  void aSlowQuotaSurvivesARestartOfAll() {
    SimulatedFleet fleet = settled(5, QUOTA);
    fleet.eachCalls(50);
    assertThat(fleet.admittedDuring(8_000)).isEqualTo(100);
    fleet.replicas.clear();
    fleet.run(10_000);
    fleet.start(5, QUOTA).run(1_000);
    fleet.eachCalls(50);
    assertThat(fleet.admittedDuring(10_000)).isZero();
    assertThat(fleet.admittedDuring(36_000)).isEqualTo(1);
    assertThat(REDIS.client.keys("*"))
        .hasSize(2)
        .allMatch(key -> REDIS.client.ttl(key) > 3_500 && REDIS.client.ttl(key) < 3_700);
  }

  @Test
  void aRestartLosesNoUnspentQuota() {
    SimulatedFleet fleet = settled(5, QUOTA);
    fleet.replicas.forEach(Replica::call);
    fleet.run(2_000);
    fleet.replicas.clear();
    fleet.start(5, QUOTA).run(7_000);
    fleet.eachCalls(50);
    assertThat(fleet.admittedDuring(8_000)).isEqualTo(95);
  }

  @Test
  void aSlowQuotaSurvivesAnEmptiedRedis() {
    SimulatedFleet fleet = settled(5, QUOTA);
    fleet.eachCalls(50);
    fleet.run(8_000);
    REDIS.client.flushAll();
    // While the fleet settles, the token of these 36 s may fall due at any time.
    assertThat(fleet.admittedDuring(8_000)).isLessThanOrEqualTo(1);
  }

  @Test
  void aRareCallFindsTheOneTokenOnAnyReplica() {
    SimulatedFleet fleet = settled(5, limit("10/m"));
    for (Replica replica : fleet.replicas) {
      assertThat(replica.call()).isTrue();
      fleet.run(2_000);
      assertThat(fleet.replicas.get(2).call()).isFalse();
      fleet.run(5_000);
    }
  }

  @Test
  void twoVersionsKeepToTheLowerRateUntilItHasGone() {
    SimulatedFleet fleet = settled(2, HUNDRED).start(1, limit("40/s"));
    fleet.replicas.get(0).perSecond = 300;
    fleet.run(4_000);
    assertThat(fleet.admittedDuring(4_000)).isBetween(150, 168);
    fleet.replicas.get(2).load(HUNDRED);
    fleet.run(8_000);
    assertThat(fleet.admittedDuring(4_000)).isBetween(380, 420);
  }

  @Test
  void twoVersionsKeepToTheLowerRateFromTheFirstCallToADestination() {
    SimulatedFleet fleet = new SimulatedFleet(REDIS, 1).start(4, HUNDRED).start(1, limit("50/s"));
    fleet.run(4_000);
    fleet.eachCalls(40);
    assertThat(fleet.admittedDuring(1_000)).as("the rate and the burst").isLessThanOrEqualTo(100);
    fleet.run(11_000);
    assertThat(fleet.anyTenSecondsSince(4_000).getMax()).isLessThanOrEqualTo(525);
  }

  @Test
  void aReplicaThatOnlyObservesTakesNothing() {
    SimulatedFleet fleet = settled(1, HUNDRED).start(1, "mode: observe, " + HUNDRED);
    fleet.eachCalls(300);
    fleet.run(10_000);
    assertThat(fleet.replicas.get(0).admitted).isGreaterThan(950);
    assertThat(fleet.replicas.get(1).rejected).isZero();
  }

  @ParameterizedTest
  @CsvSource({"14, false", "14, true", "60, false", "60, true"})
  void anOutageRejectsNoMoreAndAdmitsLittleMore(int each, boolean emptied) {
    SimulatedFleet fleet = settled(5, HUNDRED);
    fleet.eachCalls(each);
    fleet.run(4_000);
    fleet.reachRedis(false);
    fleet.run(12_000);
    assertThat(fleet.replicas).noneMatch(replica -> replica.fleet.isLeasing());
    if (emptied) {
      REDIS.client.flushAll();
    }
    for (Replica replica : fleet.replicas) {
      replica.reachesRedis = true;
      fleet.run(400);
    }
    fleet.run(12_000);
    assertThat(fleet.replicas).allMatch(replica -> replica.fleet.isLeasing());
    IntSummaryStatistics windows = fleet.anyTenSecondsSince(8_000);
    assertThat(windows.getMax()).isLessThanOrEqualTo(1_100);
    if (each * 5 < 100) {
      assertThat(fleet.rejected()).isZero();
    } else {
      assertThat(windows.getMin()).isGreaterThanOrEqualTo(900);
    }
  }

  @ParameterizedTest
  @CsvSource({"1500, false", "1500, true", "8000, false", "8000, true"})
  void anOutageLeavesNoDebt(int millis, boolean emptied) {
    SimulatedFleet fleet = settled(5, HUNDRED);
    fleet.eachCalls(60);
    fleet.run(4_000);
    fleet.reachRedis(false);
    fleet.run(millis);
    if (emptied) {
      REDIS.client.flushAll();
    }
    fleet.reachRedis(true);
    assertThat(IntStream.range(0, 8).map(second -> fleet.admittedDuring(1_000)))
        .allMatch(calls -> calls >= 85);
    assertThat(fleet.anyTenSecondsSince(7_000).getMax()).isLessThanOrEqualTo(1_100);
  }

  @Test
  void withoutRedisABusyReplicaKeepsItsShareAndAnIdleOneGetsAnEvenOne() {
    SimulatedFleet fleet = settled(5, HUNDRED);
    fleet.replicas.get(0).perSecond = 300;
    fleet.run(5_000);
    fleet.reachRedis(false);
    assertThat(fleet.admittedDuring(4_000)).isBetween(360, 420);
    fleet.replicas.get(0).perSecond = 0;
    fleet.replicas.get(1).perSecond = 300;
    fleet.run(1_000);
    assertThat(fleet.admittedDuring(4_000)).isBetween(78, 82);
  }

  @Test
  void oneThatStartsWithoutRedisDividesByTheFilesReplicas() {
    SimulatedFleet fleet = new SimulatedFleet(REDIS, 1).start(1, HUNDRED);
    fleet.reachRedis(false);
    fleet.eachCalls(300);
    fleet.run(3_000);
    assertThat(fleet.admittedDuring(4_000)).isBetween(198, 202);
  }

  @ParameterizedTest
  @CsvSource({"240, 5, 60", "400, 5, 14", "400, 1, 300", "900, 1, 70", "900, 5, 60"})
  void aSlowRedisCostsNoCalls(int answerMillis, int busy, int each) {
    SimulatedFleet fleet = settled(5, HUNDRED);
    fleet.answerMillis = answerMillis;
    fleet.replicas.subList(0, busy).forEach(replica -> replica.perSecond = each);
    fleet.run(4_000);
    int rejectedBefore = fleet.rejected();
    int admitted = fleet.admittedDuring(10_000);
    if (busy * each < 100) {
      assertThat(fleet.rejected() - rejectedBefore).isLessThanOrEqualTo(admitted / 100);
    } else {
      assertThat(admitted).isBetween(900, 1_050);
    }
  }

  @Test
  void tokensArePaidForOnceThoughAnswersAreLost() {
    SimulatedFleet fleet = settled(2, QUOTA);
    fleet.replicas.get(0).call();
    fleet.run(2_000);
    IntStream.range(0, 19).forEach(i -> fleet.replicas.get(0).call());
    fleet.losesAnswers = true;
    fleet.run(3_000);
    fleet.losesAnswers = false;
    fleet.run(5_000);
    fleet.eachCalls(50);
    fleet.run(8_000);
    assertThat(fleet.admitted()).isEqualTo(100);
  }

  @Test
  void aTokenIsPaidForThoughTheFirstBeatsFail() {
    SimulatedFleet fleet = new SimulatedFleet(REDIS, 1).start(1, QUOTA);
    fleet.reachRedis(false);
    assertThat(fleet.replicas.get(0).call()).isTrue();
    fleet.run(600);
    fleet.reachRedis(true);
    fleet.run(5_000);
    fleet.eachCalls(50);
    assertThat(fleet.admittedDuring(6_000)).isEqualTo(99);
  }

  @Test
  void aLowerRateIsNotChargedForTheHigherOnesTokens() {
    SimulatedFleet fleet = settled(5, limit("2000/s"));
    fleet.eachCalls(300);
    fleet.run(2_000);
    fleet.start(1, limit("10/s")).run(1_000);
    assertThat(fleet.admittedDuring(3_000)).isBetween(24, 36);
  }

  @Test
  void replicasThatAllStartWithARushLeaveAShortDebt() {
    SimulatedFleet fleet = new SimulatedFleet(REDIS, 1).start(30, HUNDRED);
    fleet.replicas.forEach(replica -> IntStream.range(0, 60).forEach(i -> replica.call()));
    assertThat(fleet.admitted()).isGreaterThan(1_000);
    fleet.run(4_000);
    int rejectedBefore = fleet.rejected();
    fleet.eachCalls(1);
    assertThat(fleet.admittedDuring(2_000)).isGreaterThan(40);
    assertThat(fleet.rejected()).isEqualTo(rejectedBefore);
  }

  @ParameterizedTest
  @CsvSource({"5, 4000, 10/s", "1, 0, 100/h"})
  void callsMayWaitForTheTokensInTheFleetsBucket(int replicas, int uptime, String rate) {
    SimulatedFleet fleet = new SimulatedFleet(REDIS, 1);
    fleet.start(replicas, limit(rate + ", burst: 100, max-wait: 2s")).run(uptime);
    IntStream.range(0, 80).forEach(i -> fleet.replicas.get(0).call());
    fleet.run(2_000);
    assertThat(fleet.admitted()).isEqualTo(80);
  }

  @Test
  void queuedCallsAreServedAfterAReloadRemovesTheLimit() {
    SimulatedFleet fleet = settled(1, limit("10/s, max-wait: 2s"));
    IntStream.range(0, 20).forEach(i -> fleet.replicas.get(0).call());
    fleet.replicas.get(0).load("rate-limit: 10/s");
    fleet.run(2_000);
    assertThat(fleet.admitted()).isEqualTo(20);
  }

  @Test
  void theRateCanBeRaisedWithoutRedis() {
    SimulatedFleet fleet = settled(2, limit("10/s"));
    fleet.eachCalls(100);
    fleet.run(2_000);
    fleet.reachRedis(false);
    fleet.run(2_000);
    fleet.replicas.forEach(replica -> replica.load(HUNDRED));
    fleet.run(2_000);
    assertThat(fleet.admittedDuring(2_000)).isBetween(190, 210);
  }

  @Test
  void destinationsPastTheMostThatRedisKeepsAreSplitEvenly() {
    SimulatedFleet fleet = settled(2, HUNDRED);
    Replica replica = fleet.replicas.get(0);
    for (int i = 0; i < Ledger.MOST_LIMITS; i++) {
      replica.host = "host" + i;
      replica.call();
    }
    fleet.run(1_000);
    replica.host = "further";
    replica.perSecond = 300;
    fleet.run(2_000);
    assertThat(fleet.admittedDuring(2_000)).isBetween(98, 102);
    replica.host = "host" + (Ledger.MOST_LIMITS - 1);
    fleet.run(2_000);
    assertThat(fleet.admittedDuring(2_000)).as("the last that is leased").isGreaterThan(180);
  }
}
