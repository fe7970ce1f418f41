package io.seawall.it.reach.app.redis;

import static io.seawall.it.reach.app.redis.Reflect.call;
import static io.seawall.it.reach.app.redis.Reflect.make;

import java.io.Closeable;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import redis.clients.jedis.JedisPubSub;

/** A pool of two connections, one connection that is kept, or a cluster. */
final class JedisDriver implements Driver {
  private static final String JEDIS = "redis.clients.jedis.";

  private final Object client;
  private final boolean pooled;

  private interface Use<T> {
    T of(Object jedis) throws Exception;
  }

  JedisDriver(String way, int port) throws Exception {
    pooled = way.endsWith("pool");
    if (pooled) {
      Object settings = make("org.apache.commons.pool2.impl.GenericObjectPoolConfig");
      call(settings, "setMaxTotal", 2);
      call(settings, "setJmxEnabled", false);
      client =
          way.equals("pool")
              ? make(JEDIS + "JedisPool", settings, HOST, port, OWN_TIMEOUT_MILLIS)
              : connectionPool(port, settings);
    } else if (way.equals("kept")) {
      client = make(JEDIS + "Jedis", HOST, port, OWN_TIMEOUT_MILLIS);
    } else {
      Object seeds = Collections.singleton(make(JEDIS + "HostAndPort", HOST, port));
      client = make(JEDIS + "JedisCluster", seeds, OWN_TIMEOUT_MILLIS, 2);
    }
  }

  @Override
  public Object run(String command, Object... arguments) throws Exception {
    return use(jedis -> call(jedis, command, arguments));
  }

  @Override
  public Object pop(String key) throws Exception {
    return run("blpop", 0, new String[] {key});
  }

  @Override
  public List<?> transaction(String key, int times) throws Exception {
    return use(jedis -> increment(call(jedis, "multi"), key, times, "exec"));
  }

  @Override
  public List<?> pipeline(String key, int times) throws Exception {
    return use(jedis -> increment(call(jedis, "pipelined"), key, times, "syncAndReturnAll"));
  }

  @Override
  public String listen(String channel) throws Exception {
    AtomicReference<String> heard = new AtomicReference<>();
    JedisPubSub listener =
        new JedisPubSub() {
          @Override
          public void onMessage(String from, String message) {
            heard.set(message);
            unsubscribe();
          }

          @Override
          public void onSubscribe(String to, int count) {}

          @Override
          public void onUnsubscribe(String from, int count) {}
        };
    run("subscribe", listener, new String[] {channel});
    return heard.get();
  }

  /** The pool of UnifiedJedis and of clusters, from 4.0. */
  private static Object connectionPool(int port, Object settings) throws Exception {
    Object builder = call(Class.forName(JEDIS + "DefaultJedisClientConfig"), "builder");
    Object config = call(call(builder, "socketTimeoutMillis", OWN_TIMEOUT_MILLIS), "build");
    return make(
        JEDIS + "ConnectionPool", make(JEDIS + "HostAndPort", HOST, port), config, settings);
  }

  private static List<?> increment(Object batch, String key, int times, String end)
      throws Exception {
    for (int i = 0; i < times; i++) {
      call(batch, "incr", key);
    }
    return (List<?>) call(batch, end);
  }

  private <T> T use(Use<T> use) throws Exception {
    if (!pooled) {
      return use.of(client);
    }
    try (Closeable lent = (Closeable) call(client, "getResource")) {
      boolean isBare = lent.getClass().getName().endsWith("Connection");
      return use.of(isBare ? make(JEDIS + "Jedis", lent) : lent);
    }
  }
}
