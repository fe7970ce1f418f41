package io.seawall.fleet.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.seawall.call.ThreadContext;
import io.seawall.jvm.Grant;
import io.seawall.policy.settings.FleetSettings;
import io.seawall.policy.settings.RedisUrl;
import java.io.Closeable;
import java.io.IOException;
import java.math.BigInteger;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.Protocol.Command;

/**
 * The agent's own connection to the fleet's Redis, for one thread. That must not be one of the
 * application's, since it is exempt from policies and drills for good.
 */
public final class RedisLink implements Closeable {
  private final FleetSettings fleet;
  private final @Nullable Sentinels sentinels;
  private final Map<String, String> digests = new HashMap<>();
  private @Nullable Session session;

  /** Connects only when it is first used. */
  public RedisLink(FleetSettings fleet) {
    this.fleet = fleet;
    sentinels = fleet.sentinels.isEmpty() ? null : new Sentinels(fleet);
  }

  /**
   * Runs a Lua script that returns a flat array of strings, at most once.
   *
   * @throws IOException with the cause in a user's words. The next call connects anew.
   */
  public List<String> eval(String script, List<String> keys, List<String> args) throws IOException {
    ThreadContext.current().workForFleet();
    try {
      if (Grant.isWithheld()) {
        throw new IOException("the security manager does not let the agent connect");
      }
      return session == null ? connectAndRun(script, keys, args) : run(session, script, keys, args);
    } catch (IOException | RuntimeException | Error failure) {
      // A late answer would be taken for that of the next script.
      close();
      throw failure;
    }
  }

  private List<String> connectAndRun(String script, List<String> keys, List<String> args)
      throws IOException {
    if (sentinels == null) {
      session = new Session(fleet.redis, fleet.caFile);
      return run(session, script, keys, args);
    }
    RedisUrl master = sentinels.findMaster();
    try {
      session = new Session(master, fleet.caFile);
      return run(session, script, keys, args);
    } catch (IOException failure) {
      sentinels.doubtLastAnswer();
      throw new IOException("the master at " + master + ": " + failure.getMessage());
    }
  }

  private List<String> run(Session on, String script, List<String> keys, List<String> args)
      throws IOException {
    List<String> words = new ArrayList<>();
    words.add(digests.computeIfAbsent(script, RedisLink::digest));
    words.add(String.valueOf(keys.size()));
    words.addAll(keys);
    words.addAll(args);
    try {
      return on.ask(Command.EVALSHA, words);
    } catch (Session.UnknownScript notRun) {
      words.set(0, script);
      return on.ask(Command.EVAL, words);
    }
  }

  private static String digest(String script) {
    try {
      byte[] sum = MessageDigest.getInstance("SHA-1").digest(script.getBytes(UTF_8));
      return String.format("%040x", new BigInteger(1, sum));
    } catch (NoSuchAlgorithmException everyJvmHasIt) {
      throw new AssertionError(everyJvmHasIt);
    }
  }

  /** Drops the connection, and never blocks. */
  @Override
  public void close() {
    if (session != null) {
      session.close();
      session = null;
    }
  }

  @Override
  public String toString() {
    return sentinels == null ? fleet.redis.toString() : sentinels.toString();
  }
}
