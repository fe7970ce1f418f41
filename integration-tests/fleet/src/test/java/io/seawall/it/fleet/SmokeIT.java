package io.seawall.it.fleet;

import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.it.fleet.app.Service;
import io.seawall.it.support.Contract;
import io.seawall.it.support.Eventually;
import io.seawall.it.support.Jvm;
import io.seawall.it.support.RedisServer;
import io.seawall.it.support.RunningJvm;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The packaged jar shares limits when its file says so, and otherwise loads nothing for that. */
@Contract
class SmokeIT {
  private static final String LIMITS =
      "- {name: quota, match: {path: /quota}, rate-limit: {rate: 1/h, burst: 10, scope: %s}}";

  @Test
  void twoJvmsShareOneBurst() throws Exception {
    try (RedisServer redis = Fleet.newRedis();
        Partner partner = new Partner("/quota");
        Fleet fleet =
            Fleet.ready(
                Collections.nCopies(
                    2, Fleet.file(Fleet.redisAt(redis.port), LIMITS.formatted("fleet"))))) {
      fleet.pace(partner, 20);
      Eventually.holds("the burst is spent", () -> partner.arrivals().count() >= 10);
      Time.pass(1);

      Figures.print("A burst of 10 among two: %s", partner.arrivals().countsOf(fleet.replicas));
      assertThat(partner.arrivals().count()).isEqualTo(10);
      Keys.assertAllExpire(redis);
    }
  }

  @Test
  void withoutAFleetNoClassOfItOrOfRedisLoads() throws Exception {
    try (Partner partner = new Partner("/quota");
        RunningJvm jvm =
            Jvm.of(Service.class)
                .policy("policies:\n" + LIMITS.formatted("jvm"))
                .options("-verbose:class")
                .start()) {
      jvm.send("pace " + partner.urlFor("alone") + " 20");
      Eventually.patiently("the burst is spent", () -> partner.arrivals().count() == 10);
      // Past the second after which a fleet connects.
      Time.pass(1.5);
      List<String> loaded = jvm.awaitExit().stdout();

      assertThat(loaded)
          .anyMatch(line -> line.contains(" io.seawall.guard.RateLimiter "))
          .noneMatch(line -> line.contains("redis.clients.") || line.contains("io.seawall.fleet."));
    }
  }
}
