package io.seawall.client.redis;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.HashMap;
import java.util.Iterator;
import java.util.Locale;
import java.util.Map;

/** What a Redis command means for its connection, and so how it may be treated. */
public enum Verb {
  /** Any command that is not listed, since it may write. */
  WRITE(""),

  READ(
      "GET MGET GETRANGE STRLEN GETBIT BITCOUNT BITPOS EXISTS TYPE TTL PTTL KEYS SCAN DBSIZE DUMP"
          + " HGET HMGET HGETALL HKEYS HVALS HLEN HEXISTS HSTRLEN HSCAN LINDEX LLEN LPOS LRANGE"
          + " SCARD SISMEMBER SMISMEMBER SMEMBERS SRANDMEMBER SINTER SUNION SDIFF SSCAN ZCARD"
          + " ZCOUNT ZLEXCOUNT ZSCORE ZMSCORE ZRANK ZREVRANK ZRANGE ZREVRANGE ZRANGEBYSCORE"
          + " ZREVRANGEBYSCORE ZRANGEBYLEX ZREVRANGEBYLEX ZSCAN XLEN XRANGE XREVRANGE XPENDING"
          + " GEOPOS GEODIST GEOHASH GEOSEARCH EVAL_RO EVALSHA_RO FCALL_RO JSON.GET JSON.MGET"
          + " FT.SEARCH"),

  /** Its answer is meant to be late. */
  BLOCK(
      "BLPOP BRPOP BRPOPLPUSH BLMOVE BLMOVEM BLMPOP BZPOPMIN BZPOPMAX BZMPOP WAIT WAITAOF"
          + " SHUTDOWN"),

  /** From here on, what the server sends no longer pairs up with commands. */
  LISTEN(
      "SUBSCRIBE PSUBSCRIBE SSUBSCRIBE UNSUBSCRIBE PUNSUBSCRIBE SUNSUBSCRIBE MONITOR SYNC PSYNC"),

  LOG_IN("AUTH HELLO"),

  /** Sets something that a new connection must be told again. */
  SET_UP("SELECT READONLY READWRITE"),

  /** Sets something that no new connection can take over, such as the keys that it has cached. */
  PIN("RESET"),

  /** The client's own housekeeping, which may run twice. */
  UPKEEP("CLIENT ASKING COMMAND ROLE QUIT"),

  /** How the client finds its servers, which it must be able to do in an outage. */
  TOPOLOGY("CLUSTER SENTINEL INFO"),

  /** Pools check their connections with it, and would drop a sound one if it were rejected. */
  PING("PING"),

  WATCH("WATCH"),
  UNWATCH("UNWATCH"),
  MULTI("MULTI"),
  EXEC("EXEC"),
  DISCARD("DISCARD"),

  /** One of the others, by its options. */
  STREAM_READ("XREAD XREADGROUP");

  private static final Map<String, Verb> BY_NAME = new HashMap<>();
  private static final int LONGEST_KEYWORD = 8;

  static {
    for (Verb verb : values()) {
      for (String name : verb.names.split(" ", -1)) {
        BY_NAME.put(name, verb);
      }
    }
  }

  private final String names;

  Verb(String names) {
    this.names = names;
  }

  /** The name of a client's command type, which the application may have made itself. */
  public static String nameOf(byte[] raw) {
    return new String(raw, ISO_8859_1).toUpperCase(Locale.ROOT);
  }

  /** The arguments are read only for the few commands that depend on them. Never STREAM_READ. */
  public static Verb of(String name, Iterable<byte[]> arguments) {
    Verb verb = BY_NAME.getOrDefault(name, WRITE);
    if (verb == STREAM_READ) {
      return blocks(arguments.iterator()) ? BLOCK : name.equals("XREAD") ? READ : WRITE;
    }
    if (verb == UPKEEP && name.equals("CLIENT")) {
      String what = nextKeyword(arguments.iterator());
      return what.equals("REPLY") ? LISTEN : what.equals("TRACKING") ? PIN : UPKEEP;
    }
    return verb;
  }

  /** Whether it is the application's own work, which a policy may reject. */
  public boolean isWork() {
    return this == READ || this == WRITE;
  }

  public boolean setsUp() {
    return this == LOG_IN || this == SET_UP;
  }

  public boolean endsTransaction() {
    return this == EXEC || this == DISCARD;
  }

  private static boolean blocks(Iterator<byte[]> arguments) {
    while (arguments.hasNext()) {
      String option = nextKeyword(arguments);
      if (option.equals("BLOCK") || option.equals("STREAMS")) {
        return option.equals("BLOCK");
      }
      if (option.equals("GROUP")) {
        // A group or a consumer may have any name.
        nextKeyword(arguments);
        nextKeyword(arguments);
      }
    }
    return false;
  }

  private static String nextKeyword(Iterator<byte[]> arguments) {
    byte[] next = arguments.hasNext() ? arguments.next() : null;
    return next == null || next.length > LONGEST_KEYWORD ? "" : nameOf(next);
  }
}
