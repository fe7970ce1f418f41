package io.seawall.policy.settings;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The {@code fleet} section. */
public final class FleetSettings {
  /** With sentinels, its host is the master's name and its port means nothing. */
  public final RedisUrl redis;

  public final List<RedisUrl> sentinels;
  public final @Nullable String caFile;
  public final String name;
  public final int replicas;

  public FleetSettings(Section fleet) {
    redis = RedisUrl.parse(fleet.text("redis"));
    List<RedisUrl> all = new ArrayList<>();
    for (String text : fleet.list("sentinels")) {
      all.addAll(RedisUrl.parseSentinels(text, redis.tls));
    }
    sentinels = Collections.unmodifiableList(all);
    caFile = fleet.textOrNull("ca-file");
    name = fleet.text("name");
    replicas = fleet.count("replicas");
  }

  /** Whether both reach the same keys in the same way, so that a connection can be kept. */
  public boolean sameStoreAs(FleetSettings other) {
    return redis.equals(other.redis)
        && new HashSet<>(sentinels).equals(new HashSet<>(other.sentinels))
        && Objects.equals(caFile, other.caFile)
        && name.equals(other.name);
  }
}
