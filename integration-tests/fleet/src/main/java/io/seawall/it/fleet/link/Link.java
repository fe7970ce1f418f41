package io.seawall.it.fleet.link;

import java.io.Closeable;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/** The packaged jar's {@code RedisLink}, which only reflection can reach. */
public final class Link implements Closeable {
  private final Closeable link;

  /** {@code keys} are those of {@code fleet}, other than its name. */
  public Link(ClassLoader agent, String keys) throws ReflectiveOperationException {
    Object file =
        agent
            .loadClass("io.seawall.policy.yaml.PolicyReader")
            .getMethod("parse", String.class)
            .invoke(null, "fleet: {name: shop, " + keys + "}");
    Object fleet = file.getClass().getField("fleet").get(file);
    link =
        (Closeable)
            agent
                .loadClass("io.seawall.fleet.redis.RedisLink")
                .getConstructor(fleet.getClass())
                .newInstance(fleet);
  }

  /** Adds one to the key {@code count}, and gives its value followed by the arguments. */
  public String count(String... arguments) throws IOException {
    String script = "return {tostring(redis.call('INCR', KEYS[1])), unpack(ARGV)}";
    try {
      return link.getClass()
          .getMethod("eval", String.class, List.class, List.class)
          .invoke(link, script, Collections.singletonList("count"), Arrays.asList(arguments))
          .toString();
    } catch (ReflectiveOperationException e) {
      if (e instanceof InvocationTargetException && e.getCause() instanceof IOException) {
        throw (IOException) e.getCause();
      }
      throw new IllegalStateException(e);
    }
  }

  @Override
  public void close() throws IOException {
    link.close();
  }

  @Override
  public String toString() {
    return link.toString();
  }
}
