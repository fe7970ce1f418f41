package io.seawall.it.reach.app.redis;

import static io.seawall.it.reach.app.redis.Reflect.call;
import static io.seawall.it.reach.app.redis.Reflect.make;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A {@code StringRedisTemplate}. The words are Jedis or Lettuce, a port and a key. */
public final class SpringData {
  private static final String REDIS = "org.springframework.data.redis.";
  private static final Map<String, Object> TEMPLATES = new HashMap<>();

  private SpringData() {}

  public static Object increment(String[] words) throws Exception {
    return call(call(template(words), "opsForValue"), "increment", words[2]);
  }

  /** Also takes how often to increment. Gives the number of results. */
  public static int pipeline(String[] words) throws Exception {
    Class<?> type = Class.forName(REDIS + "core.RedisCallback");
    Object callback =
        Proxy.newProxyInstance(
            type.getClassLoader(),
            new Class<?>[] {type},
            (self, method, connection) -> {
              for (int i = Integer.parseInt(words[3]); i > 0; i--) {
                call(connection[0], "incr", (Object) words[2].getBytes(UTF_8));
              }
              return null;
            });
    return ((List<?>) call(template(words), "executePipelined", callback)).size();
  }

  private static synchronized Object template(String[] words) throws Exception {
    String name = words[0] + words[1];
    if (!TEMPLATES.containsKey(name)) {
      Object server =
          make(
              REDIS + "connection.RedisStandaloneConfiguration",
              Driver.HOST,
              Integer.parseInt(words[1]));
      Object factory =
          words[0].equals("Jedis")
              ? make(REDIS + "connection.jedis.JedisConnectionFactory", server, patientJedis())
              : make(REDIS + "connection.lettuce.LettuceConnectionFactory", server);
      call(factory, "afterPropertiesSet");
      TEMPLATES.put(name, make(REDIS + "core.StringRedisTemplate", factory));
    }
    return TEMPLATES.get(name);
  }

  private static Object patientJedis() throws Exception {
    Object builder =
        call(Class.forName(REDIS + "connection.jedis.JedisClientConfiguration"), "builder");
    call(builder, "readTimeout", Duration.ofMillis(Driver.OWN_TIMEOUT_MILLIS));
    return call(call(builder, "usePooling"), "build");
  }
}
