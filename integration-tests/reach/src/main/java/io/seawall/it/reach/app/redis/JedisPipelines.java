package io.seawall.it.reach.app.redis;

import static io.seawall.it.reach.app.redis.Driver.HOST;
import static io.seawall.it.reach.app.redis.Driver.OWN_TIMEOUT_MILLIS;
import static io.seawall.it.reach.app.redis.Reflect.call;
import static io.seawall.it.reach.app.redis.Reflect.make;

import java.io.Closeable;
import java.util.ArrayList;
import java.util.List;

/** Jobs for the pipelines that take their connections themselves, all on one client. */
public final class JedisPipelines {
  private static final String JEDIS = "redis.clients.jedis.";
  private static Object client;

  private JedisPipelines() {}

  /** Takes the client's class and a port. */
  public static Object connect(String[] words) throws Exception {
    Object address = make(JEDIS + "HostAndPort", HOST, Integer.parseInt(words[1]));
    client = make(JEDIS + words[0], address);
    return call(client, "get", "counter");
  }

  /** Like many a loader, it looks at no reply. */
  public static Object increment(String[] words) throws Exception {
    try (Closeable pipeline = (Closeable) call(client, "pipelined")) {
      call(pipeline, "incr", "counter");
      call(pipeline, "sync");
    }
    return "done";
  }

  public static Object lent(String[] words) throws Exception {
    return call(call(client, "getPool"), "getNumActive");
  }

  /** Takes the shards' ports, and gives the number of replies to a pipeline over many keys. */
  public static Object readShards(String[] words) throws Exception {
    List<Object> shards = new ArrayList<>();
    for (String port : words) {
      shards.add(make(JEDIS + "JedisShardInfo", HOST, Integer.parseInt(port), OWN_TIMEOUT_MILLIS));
    }
    if (client == null) {
      client = make(JEDIS + "ShardedJedis", shards);
    }
    Object pipeline = call(client, "pipelined");
    for (int i = 0; i < 100; i++) {
      call(pipeline, "get", "key" + i);
    }
    return ((List<?>) call(pipeline, "syncAndReturnAll")).size();
  }
}
