package com.example.ledger;

import java.io.IOException;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.JedisPool;
import redis.clients.jedis.exceptions.JedisException;

/** Reads a key through a pool, once from each of the given ports, and waits for its input's end. */
public final class Cache {
  private Cache() {}

  @SuppressWarnings("deprecation") // Most applications still use JedisPool.
  public static void main(String[] args) throws IOException {
    for (String port : args) {
      try (JedisPool pool = new JedisPool("127.0.0.1", Integer.parseInt(port));
          Jedis jedis = pool.getResource()) {
        System.out.println(jedis.get("key"));
      } catch (JedisException failure) {
        System.out.println("failed");
      }
    }
    System.exit(System.in.read());
  }
}
