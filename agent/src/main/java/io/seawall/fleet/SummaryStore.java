package io.seawall.fleet;

import io.seawall.fleet.redis.RedisLink;
import io.seawall.policy.settings.FleetSettings;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/**
 * The replicas' summaries in Redis, for one thread. Each has a key of its own, so that it expires
 * by itself, and a sorted set lists their ids by the time at which they were published.
 */
public final class SummaryStore implements Closeable {
  public static final int MOST_REPLICAS = 10_000;

  private static final long LIFE_MILLIS = 20_000;

  /** Redis serves nobody else during a script, so each reads only a few. */
  private static final int BATCH = 20;

  private static final String PUBLISH =
      "local time = redis.call('TIME')\n"
          + "local now = time[1] * 1000 + math.floor(time[2] / 1000)\n"
          + "redis.call('SET', KEYS[2], ARGV[2], 'PX', ARGV[3])\n"
          + "redis.call('ZREMRANGEBYSCORE', KEYS[1], '-inf', now - ARGV[3])\n"
          + "redis.call('ZADD', KEYS[1], now, ARGV[1])\n"
          + "redis.call('PEXPIRE', KEYS[1], ARGV[3])\n"
          + "return {}";

  private static final String WITHDRAW =
      "redis.call('DEL', KEYS[2]) redis.call('ZREM', KEYS[1], ARGV[1]) return {}";

  private static final String LIST = "return redis.call('ZREVRANGE', KEYS[1], 0, ARGV[1] - 1)";

  /** For each key its time to live and its text, which is empty for a key of another type. */
  private static final String READ =
      "local found = {}\n"
          + "for i, key in ipairs(KEYS) do\n"
          + "  local text = redis.pcall('GETRANGE', key, 0, ARGV[1] - 1)\n"
          + "  found[2 * i - 1] = string.format('%d', redis.call('PTTL', key))\n"
          + "  found[2 * i] = type(text) == 'string' and text or ''\n"
          + "end\n"
          + "return found";

  private static final long NO_SUCH_KEY = -2;

  public final FleetSettings fleet;

  private final RedisLink link;
  private final String index;

  /** A summary as Redis has it, which anyone with its password may have written. */
  public static final class Entry {
    public final String id;
    public final String text;
    public final long ageSeconds;

    Entry(String id, String text, long millisLeft) {
      this.id = id;
      this.text = text;
      ageSeconds = (LIFE_MILLIS - millisLeft) / 1000;
    }
  }

  public SummaryStore(FleetSettings fleet) {
    this.fleet = fleet;
    link = new RedisLink(fleet);
    index = "seawall:{" + fleet.name + "}:summaries";
  }

  public void publish(String id, String summary) throws IOException {
    link.eval(
        PUBLISH, Arrays.asList(index, keyOf(id)), Arrays.asList(id, summary, "" + LIFE_MILLIS));
  }

  public void withdraw(String id) throws IOException {
    link.eval(WITHDRAW, Arrays.asList(index, keyOf(id)), Collections.singletonList(id));
  }

  /** A longer summary is cut, and so reads as damaged. */
  public List<Entry> readAll(int mostBytes) throws IOException {
    List<String> ids =
        link.eval(
            LIST, Collections.singletonList(index), Collections.singletonList("" + MOST_REPLICAS));
    List<Entry> entries = new ArrayList<>();
    for (int from = 0; from < ids.size(); from += BATCH) {
      List<String> keys = new ArrayList<>(ids.subList(from, Math.min(from + BATCH, ids.size())));
      keys.replaceAll(this::keyOf);
      List<String> found = link.eval(READ, keys, Collections.singletonList("" + mostBytes));
      for (int i = 0; i < keys.size(); i++) {
        long millisLeft = Long.parseLong(found.get(2 * i));
        if (millisLeft != NO_SUCH_KEY) {
          entries.add(new Entry(ids.get(from + i), found.get(2 * i + 1), millisLeft));
        }
      }
    }
    return entries;
  }

  private String keyOf(String id) {
    return index + ":" + id;
  }

  @Override
  public void close() {
    link.close();
  }

  /** Names the server, with no secret. */
  @Override
  public String toString() {
    return link.toString();
  }
}
