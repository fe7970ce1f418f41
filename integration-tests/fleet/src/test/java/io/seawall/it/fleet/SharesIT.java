package io.seawall.it.fleet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import io.seawall.it.support.Eventually;
import io.seawall.it.support.RedisServer;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ResourceLock;

/** Five JVMs that all reach Redis. The cases share them, each with a destination of its own. */
class SharesIT {
  // Cases that cost the most take turns, so that all together need a fraction of one core.
  private static final String MANY_CALLS = "many calls";
  private static final String MANY_THREADS = "many threads";
  private static final String MANY_WAITS = "many waits";

  /** What one JVM alone would let through in 10 s. At 40/s, a percent is only four calls. */
  private static final int RATE_AND_BURST_PERCENT = 110;

  private static final String POLICIES =
      """
      - {name: rate, match: {path: /rate}, rate-limit: {rate: 100/s, scope: fleet}}
      - {name: small-rate, match: {path: /small-rate}, rate-limit: {rate: 2/s, scope: fleet}}
      - name: waiting-rate
        match: {path: /waiting-rate}
        rate-limit: {rate: 40/s, max-wait: 5s, scope: fleet}
      - {name: bulkhead, match: {path: /bulkhead}, bulkhead: {max-concurrent: 20, scope: fleet}}
      - name: small-bulkhead
        match: {path: /small-bulkhead}
        bulkhead: {max-concurrent: 2, scope: fleet}
      - name: waiting-bulkhead
        match: {path: /waiting-bulkhead}
        bulkhead: {max-concurrent: 10, max-wait: 5s, scope: fleet}
      - name: small-waiting-bulkhead
        match: {path: /small-waiting-bulkhead}
        bulkhead: {max-concurrent: 2, max-wait: 5s, scope: fleet}
      inbound:
      - {name: door, match: {path: /door}, rate-limit: {rate: 40/s, scope: fleet}}
      """;

  private static RedisServer redis;
  private static Fleet fleet;

  @BeforeAll
  static void start() throws Exception {
    redis = Fleet.newRedis();
    fleet = Fleet.ofFive(Fleet.file(Fleet.redisAt(redis.port), POLICIES));
  }

  @AfterAll
  static void stop() throws Exception {
    try (RedisServer server = redis;
        Fleet all = fleet) {
      Keys.assertAllExpire(server);
    }
  }

  @Test
  @Execution(CONCURRENT)
  @ResourceLock(MANY_CALLS)
  void fiveThatWantThreeTimesTheRateGetTheRate() throws Exception {
    try (Partner partner = new Partner("/rate")) {
      fleet.pace(partner, 60);
      double end = Time.pass(15);
      fleet.pace(partner, 0);

      Figures.assertRateHeld("Three times the rate", partner.arrivals(), end, 100, 105);
      assertThat(fleet.takeTally(partner).failed()).isZero();
    }
  }

  @Test
  @Execution(CONCURRENT)
  @ResourceLock(MANY_CALLS)
  void theRateFollowsTheTrafficToOneJvm() throws Exception {
    try (Partner partner = new Partner("/rate")) {
      Replica busy = fleet.replicas.get(0);
      fleet.pace(partner, 30);
      double moved = Time.pass(4);
      fleet.pace(partner, 0);
      busy.pace(partner, 150);
      double end = Time.pass(8);
      busy.pace(partner, 0);

      Arrivals its = partner.arrivals().from(List.of(busy));
      double seconds = its.secondsUntilPerSecond(90, moved);
      Figures.print("One JVM has 90%% of the rate after %.2f s", seconds);
      assertThat(seconds).as(its.bySecond(moved, end)).isLessThanOrEqualTo(3);
      assertThat(its.perSecond(moved + 3, end)).isGreaterThanOrEqualTo(90);
      assertThat(partner.arrivals().inAnyTenSeconds(partner.arrivals().first(), end).getMax())
          .as("the most in 10 s, during the move too")
          .isLessThanOrEqualTo(1050);
    }
  }

  @Test
  @Execution(CONCURRENT)
  @ResourceLock(MANY_THREADS)
  void aBulkheadOf20IsFilledAndNeverExceeded() throws Exception {
    try (Partner partner = new Partner("/bulkhead", 500)) {
      // Shares are most at risk while they move, so the replicas take turns at wanting them all.
      for (int turn = 0; turn < 10; turn++) {
        fleet.keepCallers(partner, 5);
        fleet.replicas.get(turn % 5).keepCallers(partner, 20);
        Time.pass(2);
      }
      fleet.keepCallers(partner, 0);

      Arrivals arrivals = partner.arrivals();
      Figures.print(
          "A bulkhead of 20: at most %d at once, of %d calls",
          arrivals.mostAtOnce(), arrivals.count());
      assertThat(arrivals.mostAtOnce()).isEqualTo(20);
      assertThat(fleet.takeTally(partner).failed()).isZero();
    }
  }

  @Test
  @Execution(CONCURRENT)
  @ResourceLock(MANY_THREADS)
  void theBulkheadFollowsTheTrafficToOneJvm() throws Exception {
    try (Partner partner = new Partner("/bulkhead", 200)) {
      Replica busy = fleet.replicas.get(1);
      fleet.keepCallers(partner, 5);
      double moved = Time.pass(8);
      fleet.keepCallers(partner, 0);
      busy.keepCallers(partner, 25);
      Time.pass(6);
      busy.keepCallers(partner, 0);

      double seconds = partner.arrivals().from(List.of(busy)).secondsUntilAtOnce(18, moved);
      Figures.print("One JVM has 90%% of the bulkhead after %.2f s", seconds);
      assertThat(seconds).isLessThanOrEqualTo(3);
      assertThat(partner.arrivals().mostAtOnce()).isLessThanOrEqualTo(20);
    }
  }

  @Test
  @Execution(CONCURRENT)
  void aRateBelowOneForEachJvmStarvesNone() throws Exception {
    try (Partner partner = new Partner("/small-rate")) {
      fleet.pace(partner, 10);
      Time.pass(20);
      awaitCallsFromEach(partner, 4);
      double end = Time.now();
      fleet.pace(partner, 0);

      Arrivals arrivals = partner.arrivals();
      var counts = arrivals.inAnyTenSeconds(arrivals.first(), end);
      Figures.print(
          "2/s among five: %d to %d calls in any 10 s, by JVM %s",
          counts.getMin(), counts.getMax(), arrivals.countsOf(fleet.replicas));
      assertThat(arrivals.perSecond(arrivals.first(), end)).isGreaterThanOrEqualTo(0.9 * 2);
      assertThat(counts.getMax())
          .as("the rate, and a token that each JVM holds")
          .isLessThanOrEqualTo(20 + 5);
    }
  }

  @Test
  @Execution(CONCURRENT)
  void aBulkheadBelowOneForEachJvmStarvesNone() throws Exception {
    try (Partner partner = new Partner("/small-bulkhead", 100)) {
      double start = Time.now();
      fleet.keepCallers(partner, 1);
      awaitCallsFromEach(partner, 10);
      fleet.keepCallers(partner, 0);

      Arrivals arrivals = partner.arrivals();
      Figures.print(
          "A bulkhead of 2 among five: at most %d at once, each had 10 calls after %.1f s: %s",
          arrivals.mostAtOnce(), Time.now() - start, arrivals.countsOf(fleet.replicas));
      assertThat(arrivals.mostAtOnce()).isEqualTo(2);
    }
  }

  @Test
  @Execution(CONCURRENT)
  void sparseCallsPassASmallRateWhereverTheyCome() throws Exception {
    assertSparseCallsPass("/small-rate");
  }

  @Test
  @Execution(CONCURRENT)
  void sparseCallsThatMayWaitPassASmallBulkhead() throws Exception {
    assertSparseCallsPass("/small-waiting-bulkhead");
  }

  @Test
  @Execution(CONCURRENT)
  @ResourceLock(MANY_WAITS)
  void callsThatMayWaitAreSlowedToTheRate() throws Exception {
    try (Partner partner = new Partner("/waiting-rate")) {
      fleet.keepCallers(partner, 2);
      double end = Time.pass(20);
      fleet.keepCallers(partner, 0);

      Tally tally = fleet.takeTally(partner);
      Figures.print(
          "A rate with max-wait: %s, slowest %d ms", tally.summary(), tally.slowestMillis());
      Figures.assertRateHeld(
          "A rate with max-wait", partner.arrivals(), end, 40, RATE_AND_BURST_PERCENT);
      assertThat(tally.unanswered()).as("%s", tally).isZero();
    }
  }

  @Test
  @Execution(CONCURRENT)
  @ResourceLock(MANY_WAITS)
  void callsThatMayWaitQueueForTheBulkhead() throws Exception {
    try (Partner partner = new Partner("/waiting-bulkhead", 500)) {
      fleet.keepCallers(partner, 4);
      Time.pass(15);
      fleet.keepCallers(partner, 0);

      Tally tally = fleet.takeTally(partner);
      int most = partner.arrivals().mostAtOnce();
      Figures.print(
          "A bulkhead of 10 with max-wait: at most %d at once, %s", most, tally.summary());
      assertThat(most).isEqualTo(10);
      assertThat(tally.unanswered()).as("%s", tally).isZero();
    }
  }

  @Test
  @Execution(CONCURRENT)
  @ResourceLock(MANY_CALLS)
  void anInboundRateIsSharedThoughEachJvmHasItsOwnPort() throws Exception {
    try (Partner behind = new Partner("/unlimited")) {
      for (Replica replica : fleet.replicas) {
        replica.paceThroughSite("/door", behind, 24);
      }
      double end = Time.pass(12);
      for (Replica replica : fleet.replicas) {
        replica.paceThroughSite("/door", behind, 0);
      }

      Figures.assertRateHeld(
          "Three times an inbound rate", behind.arrivals(), end, 40, RATE_AND_BURST_PERCENT);
    }
  }

  /** Turns are drawn by lot, so no fixed time is sure to be enough. */
  private static void awaitCallsFromEach(Partner partner, int calls) {
    Eventually.patiently(
        "each JVM has had its turn",
        () -> Collections.min(partner.arrivals().countsOf(fleet.replicas)) >= calls);
  }

  /** One call a second, each from another JVM than the last. */
  private static void assertSparseCallsPass(String path) throws Exception {
    try (Partner partner = new Partner(path)) {
      for (int call = 0; call < 15; call++) {
        fleet.replicas.get(call % 5).call(partner, 1);
        Time.pass(1);
      }

      Tally tally = fleet.awaitTally(partner, 15);
      Figures.print(
          "Sparse calls to %s: %s, slowest %d ms", path, tally.summary(), tally.slowestMillis());
      assertThat(tally.unanswered()).as("%s", tally).isZero();
    }
  }
}
