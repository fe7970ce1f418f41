package io.seawall.fleet;

import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.fleet.SimulatedFleet.Replica;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PermitShareTest {
  @RegisterExtension static final LocalRedis REDIS = new LocalRedis();

  private static String limit(int permits, String maxWait) {
    return "bulkhead: {scope: fleet, max-concurrent: " + permits + ", max-wait: " + maxWait + "}";
  }

  private static SimulatedFleet settled(int replicas, String sections) {
    SimulatedFleet fleet = new SimulatedFleet(REDIS, replicas).start(replicas, sections);
    fleet.callMillis = 100;
    fleet.run(4_000);
    return fleet;
  }

  private static List<Integer> shares(SimulatedFleet fleet) {
    return fleet.replicas.stream().map(replica -> replica.guard().permitLimit()).toList();
  }

  @ParameterizedTest
  @CsvSource({"5, 20, 100", "5, 20, 3000", "5, 2, 100", "12, 7, 700", "3, 1, 50"})
  void neverMoreThanTheLimitHoweverDemandMoves(int replicas, int permits, int callMillis) {
    int most = 0;
    for (int seed = 0; seed < 4 * Integer.getInteger("seeds", 1); seed++) {
      SimulatedFleet fleet = new SimulatedFleet(REDIS, seed).start(replicas, limit(permits, "0ms"));
      fleet.callMillis = callMillis;
      fleet.run(2_000);
      moveDemand(fleet, new Random(seed));
      assertThat(fleet.mostAtOnce).as("seed " + seed).isLessThanOrEqualTo(permits);
      most = Math.max(most, fleet.mostAtOnce);
    }
    assertThat(most).isEqualTo(permits);
  }

  private static void moveDemand(SimulatedFleet fleet, Random random) {
    for (int round = 0; round < 10; round++) {
      fleet.replicas.forEach(
          replica -> replica.perSecond = random.nextInt(3) == 0 ? 300 : random.nextInt(3));
      fleet.run(100 + random.nextInt(2_000));
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 5, 20})
  void neverMoreThanTheLimitFromTheMomentThatAllLease(int permits) {
    for (int seed = 0; seed < 10 * Integer.getInteger("seeds", 1); seed++) {
      SimulatedFleet fleet = new SimulatedFleet(REDIS, seed).start(5, limit(permits, "0ms"));
      fleet.callMillis = 300;
      while (!fleet.replicas.stream().allMatch(replica -> replica.fleet.isLeasing())) {
        assertThat(fleet.now).isLessThan(1_500);
        fleet.run(10);
      }
      fleet.eachCalls(300);
      fleet.run(2_500);
      assertThat(fleet.mostAtOnce).as("seed " + seed).isBetween(1, permits);
    }
  }

  @Test
  void theFirstCallsToADestinationGetAnEvenShare() {
    SimulatedFleet fleet = settled(5, limit(20, "0ms"));
    fleet.replicas.forEach(replica -> IntStream.range(0, 10).forEach(i -> replica.call()));
    assertThat(fleet.replicas).allMatch(replica -> replica.admitted == 4);
  }

  @Test
  void thePermitsFollowTheTrafficAndLeaveADeadReplica() {
    SimulatedFleet fleet = settled(5, limit(20, "0ms"));
    fleet.eachCalls(200);
    fleet.run(3_000);
    assertThat(shares(fleet)).containsOnly(4);
    fleet.eachCalls(0);
    fleet.replicas.get(0).perSecond = 600;
    fleet.run(2_500);
    assertThat(shares(fleet)).containsExactly(20, 0, 0, 0, 0);
    fleet.replicas.remove(0);
    fleet.eachCalls(200);
    fleet.run(6_500);
    assertThat(shares(fleet)).containsOnly(5);
    assertThat(fleet.mostAtOnce).isEqualTo(20);
  }

  @Test
  void aModestReplicaGetsAllThatItWantsBesideGreedyOnes() {
    SimulatedFleet fleet = settled(4, limit(20, "2s"));
    fleet
        .replicas
        .subList(1, 4)
        .forEach(replica -> IntStream.range(0, 20).forEach(i -> replica.keepCalling()));
    fleet.replicas.get(0).keepCalling();
    fleet.replicas.get(0).keepCalling();
    fleet.run(4_000);
    assertThat(shares(fleet)).containsExactly(2, 6, 6, 6);
  }

  @Test
  void fewerPermitsThanReplicasGoRound() {
    SimulatedFleet fleet = settled(5, limit(2, "0ms"));
    fleet.eachCalls(200);
    assertThat(fleet.admittedDuring(40_000)).isGreaterThan(2 * 400 * 3 / 4);
    assertThat(fleet.replicas).allMatch(replica -> replica.admitted > 40);
  }

  @Test
  void aCallThatMayWaitASecondGetsTheOnePermitOnAnyReplica() {
    SimulatedFleet fleet = settled(5, limit(1, "1s"));
    fleet.replicas.get(0).call();
    for (int round = 0; round < 10; round++) {
      fleet.run(2_600);
      fleet.replicas.get(round * 2 % 5).call();
    }
    fleet.run(1_000);
    assertThat(fleet.admitted()).isGreaterThanOrEqualTo(10);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 5})
  void noCallFailsAsReplicasComeAndGo(int replaced) {
    SimulatedFleet fleet = settled(5, limit(40, "0ms"));
    fleet.callMillis = 5;
    fleet.eachCalls(1);
    fleet.run(3_000);
    fleet.replicas.subList(0, replaced).clear();
    fleet.run(1_600);
    fleet.start(replaced, limit(40, "0ms")).eachCalls(1);
    fleet.run(10_000);
    assertThat(fleet.rejected()).isZero();
    assertThat(shares(fleet)).allMatch(share -> share >= 6);
  }

  @Test
  void aReplicaThatJoinsTakesNoPermitThatIsInUse() {
    SimulatedFleet fleet = settled(4, limit(20, "1s"));
    fleet.replicas.forEach(replica -> IntStream.range(0, 3).forEach(i -> replica.keepCalling()));
    fleet.run(2_000);
    fleet.start(1, limit(20, "1s"));
    assertThat(fleet.admittedDuring(3_000)).isEqualTo(12 * 30);
  }

  @ParameterizedTest
  @CsvSource({"1, false", "5, false", "5, true"})
  void noCallFailsInAnOutageOrAfterIt(int cutOff, boolean emptied) {
    SimulatedFleet fleet = settled(5, limit(20, "1s"));
    fleet.replicas.forEach(replica -> IntStream.range(0, 3).forEach(i -> replica.keepCalling()));
    fleet.run(3_000);
    fleet.replicas.subList(0, cutOff).forEach(replica -> replica.reachesRedis = false);
    assertThat(fleet.admittedDuring(8_000)).isEqualTo(15 * 80);
    if (emptied) {
      REDIS.client.flushAll();
    }
    for (Replica replica : fleet.replicas) {
      replica.reachesRedis = true;
      assertThat(fleet.admittedDuring(400)).isEqualTo(15 * 4);
    }
    assertThat(fleet.admittedDuring(6_000)).isEqualTo(15 * 60);
    assertThat(shares(fleet)).containsOnly(4);
  }

  @Test
  void withoutRedisEachKeepsItsShareOrTakesAnEvenOne() {
    SimulatedFleet fleet = settled(5, limit(20, "0ms"));
    fleet.replicas.get(0).perSecond = 600;
    fleet.run(3_000);
    fleet.start(1, limit(20, "0ms")).reachRedis(false);
    fleet.run(1_500);
    assertThat(shares(fleet)).containsExactly(20, 4, 4, 4, 4, 10);
  }

  @Test
  void twoVersionsKeepToTheLowerLimit() {
    SimulatedFleet fleet = settled(2, limit(20, "0ms")).start(1, limit(6, "0ms"));
    fleet.run(1_500);
    fleet.replicas.get(0).perSecond = 600;
    fleet.run(4_000);
    assertThat(fleet.mostAtOnce).isEqualTo(6);
  }

  @Test
  void aNewDestinationKeepsToTheLimitOnASlowRedis() {
    for (int headStart = 0; headStart < 2_000; headStart += 400) {
      SimulatedFleet fleet = new SimulatedFleet(REDIS, headStart).start(5, limit(20, "0ms"));
      fleet.callMillis = 5_000;
      fleet.answerMillis = 900;
      fleet.run(9_000);
      fleet.replicas.get(0).perSecond = 200;
      fleet.run(headStart);
      fleet.eachCalls(200);
      fleet.run(3_000);
      assertThat(fleet.mostAtOnce).as("after " + headStart).isEqualTo(20);
    }
  }

  @Test
  void rareCallsGetThroughBesideABusyReplica() {
    SimulatedFleet fleet = settled(5, limit(20, "0ms"));
    fleet.replicas.get(0).perSecond = 400;
    fleet.run(3_000);
    for (int i = 0; i < 8; i++) {
      fleet.replicas.get(1).call();
      fleet.run(2_000);
    }
    assertThat(fleet.replicas.get(1).admitted).isEqualTo(5);
    fleet.run(30_000);
    assertThat(shares(fleet)).containsExactly(20, 0, 0, 0, 0);
  }

  @Test
  void noCallFailsAsTheConnectionsSettingsChange() {
    SimulatedFleet fleet = settled(5, limit(20, "0ms"));
    fleet.callMillis = 5;
    fleet.eachCalls(10);
    fleet.run(7_000);
    fleet.replicas.forEach(Replica::connectAnew);
    fleet.run(6_000);
    assertThat(fleet.rejected()).isZero();
  }

  @ParameterizedTest
  @ValueSource(ints = {-3_600_000, 3_600_000})
  void aDeadReplicasPermitsReturnOnANewMastersClock(int aheadMillis) {
    SimulatedFleet fleet = settled(2, limit(20, "0ms"));
    fleet.eachCalls(600);
    fleet.run(2_000);
    fleet.replicas.remove(0);
    fleet.redisIsAheadMillis = aheadMillis;
    fleet.run(7_000);
    assertThat(shares(fleet)).containsExactly(20);
  }

  @Test
  void theLimitCanBeRaisedWithoutRedis() {
    SimulatedFleet fleet = settled(2, limit(4, "0ms"));
    fleet.eachCalls(100);
    fleet.run(2_000);
    fleet.reachRedis(false);
    fleet.run(2_000);
    fleet.replicas.forEach(replica -> replica.load(limit(40, "0ms")));
    fleet.run(500);
    assertThat(shares(fleet)).containsExactly(20, 20);
  }

  @Test
  void pastTheMostLimitsThatRedisKeepsNoReplicaIsLeftWithoutAPermit() {
    SimulatedFleet fleet = settled(3, limit(2, "1s"));
    for (int i = 0; i < Ledger.MOST_LIMITS; i++) {
      fleet.replicas.get(0).host = "host" + i;
      fleet.replicas.get(0).call();
    }
    fleet.run(1_500);
    fleet.replicas.forEach(replica -> replica.host = "further");
    assertThat(fleet.replicas).allMatch(Replica::call);
  }

  @Test
  void aKeyThatRedisEvictedLeavesNoPermitHeldForGood() {
    SimulatedFleet fleet = settled(2, limit(20, "0ms"));
    fleet.eachCalls(600);
    fleet.run(2_000);
    fleet.replicas.remove(0);
    REDIS.client.del("seawall:{test}:beats");
    fleet.run(5_000);
    assertThat(shares(fleet)).containsExactly(20);
  }
}
