package com.example.bank;

import io.lettuce.core.RedisClient;
import io.lettuce.core.ScriptOutputType;
import java.net.URI;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.JedisPool;

/** A write appends its number to a list, and a read is an echo. */
public final class RedisClients {
  public static final String LIST = "notices";

  private static final String APPEND =
      "redis.call('RPUSH', KEYS[1], ARGV[1]) return string.rep(ARGV[1] .. ';', 200)";

  private RedisClients() {}

  @SuppressWarnings("deprecation") // Most services still have this pool.
  static Client jedis(String url) {
    JedisPool pool = new JedisPool(URI.create(url), 0);
    return (id, write) -> {
      try (Jedis jedis = pool.getResource()) {
        return write ? (String) jedis.eval(APPEND, 1, LIST, "" + id) : jedis.echo(Client.text(id));
      }
    };
  }

  /** All threads share one connection. Writes block, and reads are asynchronous. */
  static Client lettuce(String url) {
    var connection = RedisClient.create(url).connect();
    return (id, write) ->
        write
            ? connection.sync().eval(APPEND, ScriptOutputType.VALUE, new String[] {LIST}, "" + id)
            : connection.async().echo(Client.text(id)).get();
  }
}
