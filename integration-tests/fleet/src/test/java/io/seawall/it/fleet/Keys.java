package io.seawall.it.fleet;

import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.it.support.RedisServer;
import java.io.IOException;
import java.util.List;

/** What a fleet leaves in Redis. */
final class Keys {
  private static final String NEVER_EXPIRES = ":-1";

  private Keys() {}

  static void assertAllExpire(RedisServer redis) throws IOException {
    List<String> keys = redis.ask("KEYS *");
    assertThat(keys).isNotEmpty().allMatch(key -> key.startsWith("seawall:{shop}:"));
    for (String key : keys) {
      assertThat(redis.run("PTTL '" + key + "'"))
          .as(key)
          .startsWith(":")
          .isNotEqualTo(NEVER_EXPIRES);
    }
    Figures.print("All %d keys expire", keys.size());
  }
}
