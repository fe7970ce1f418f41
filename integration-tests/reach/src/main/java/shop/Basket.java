package shop;

import io.seawall.it.reach.app.redis.Redis;

/** A caller that the report can name, since it is outside Seawall's packages. */
public final class Basket {
  private Basket() {}

  public static Object count(String[] words) throws Exception {
    return Redis.run(words);
  }
}
