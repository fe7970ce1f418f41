package io.seawall.it.reach.app.redis;

import static io.seawall.it.reach.app.redis.Reflect.call;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Future;

/** Jobs on one connection, which the first of them opens with a client of its own. */
public final class LettuceClients {
  private static final String LETTUCE = "io.lettuce.core.";
  private static Object connection;

  private LettuceClients() {}

  /** Opens a connection that pauses for minutes once a reconnect has failed twice. */
  public static Object connectWithSteepBackoff(String[] words) throws Exception {
    Class<?> delay = Class.forName(LETTUCE + "resource.Delay");
    Object steep =
        call(delay, "exponential", Duration.ZERO, Duration.ofMinutes(5), 500, MILLISECONDS);
    Object builder = call(Class.forName(LETTUCE + "resource.DefaultClientResources"), "builder");
    Object resources = call(call(builder, "reconnectDelay", steep), "build");
    Object client =
        call(Class.forName(LETTUCE + "RedisClient"), "create", resources, address(words));
    connection = call(client, "connect");
    return ping(words);
  }

  public static Object connectToCluster(String[] words) throws Exception {
    Class<?> type = Class.forName(LETTUCE + "cluster.RedisClusterClient");
    connection = call(call(type, "create", address(words)), "connect");
    return ping(words);
  }

  /** It asks its seed for the nodes again once a reconnect has failed twice. */
  public static Object connectToClusterAdaptively(String[] words) throws Exception {
    Object refresh =
        call(Class.forName(LETTUCE + "cluster.ClusterTopologyRefreshOptions"), "builder");
    call(refresh, "enableAllAdaptiveRefreshTriggers");
    call(refresh, "adaptiveRefreshTriggersTimeout", Duration.ofSeconds(1));
    call(refresh, "refreshTriggersReconnectAttempts", 3);
    call(refresh, "dynamicRefreshSources", false);
    Object options = call(Class.forName(LETTUCE + "cluster.ClusterClientOptions"), "builder");
    call(options, "topologyRefreshOptions", call(refresh, "build"));
    Object client =
        call(Class.forName(LETTUCE + "cluster.RedisClusterClient"), "create", address(words));
    call(client, "setOptions", call(options, "build"));
    connection = call(client, "connect");
    return ping(words);
  }

  public static Object ping(String[] words) throws Exception {
    return call(call(connection, "sync"), "ping");
  }

  public static Object get(String[] words) throws Exception {
    return call(call(connection, "sync"), "get", words[0]);
  }

  /** Sets this many keys in one MSET. */
  public static Object setMany(String[] words) throws Exception {
    Map<String, String> values = new HashMap<>();
    for (int i = Integer.parseInt(words[0]); i > 0; i--) {
      values.put("key" + i, "value");
    }
    return call(call(connection, "sync"), "mset", values);
  }

  /** Gives up on an increment as Lettuce's own timeout does. */
  public static Object incrementAndCancel(String[] words) throws Exception {
    Future<?> reply = (Future<?>) call(call(connection, "async"), "incr", words[0]);
    Thread.sleep(100);
    return reply.cancel(true);
  }

  private static Object address(String[] words) throws Exception {
    return call(
        Class.forName(LETTUCE + "RedisURI"), "create", Driver.HOST, Integer.parseInt(words[0]));
  }
}
