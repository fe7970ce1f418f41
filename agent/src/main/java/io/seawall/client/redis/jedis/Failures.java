package io.seawall.client.redis.jedis;

import io.seawall.guard.Problem;
import io.seawall.jvm.Callers;
import java.net.ConnectException;
import java.net.SocketTimeoutException;
import java.util.function.Predicate;
import redis.clients.jedis.exceptions.JedisConnectionException;
import redis.clients.jedis.exceptions.JedisException;

/** Jedis's own exceptions for what a policy does. */
final class Failures {
  private static final String JEDIS = "redis.clients.jedis.";

  private Failures() {}

  static JedisException of(Problem problem) {
    String message = problem.message();
    return new JedisConnectionException(
        message,
        problem.isTimeout() ? new SocketTimeoutException(message) : new ConnectException(message));
  }

  /** A timeout of a type that Jedis does not answer by sending the command again. */
  static JedisException finalTimeout(Problem timeout) {
    return new JedisException(timeout.message(), new SocketTimeoutException(timeout.message()));
  }

  static JedisException closed(String consequence) {
    return new JedisConnectionException(
        "seawall: timeout: the connection was closed at an earlier timeout, " + consequence);
  }

  static JedisException interrupted(InterruptedException interrupt) {
    Thread.currentThread().interrupt();
    return new JedisException(interrupt);
  }

  /** Whether a cluster, or another part of Jedis that retries, is making this call. */
  static boolean wouldBeResent() {
    return isCalledBy(
        name ->
            name.equals("JedisClusterCommand")
                || name.equals("executors.ClusterCommandExecutor")
                || name.equals("executors.RetryableCommandExecutor")
                || name.equals("executors.CircuitBreakerCommandExecutor")
                || (name.startsWith("mcf.") && name.endsWith("CommandExecutor")));
  }

  /** Whether this call is in the one kind of transaction that reads a reply for each command. */
  static boolean isInReliableTransaction() {
    return isCalledBy("ReliableTransaction"::equals);
  }

  private static boolean isCalledBy(Predicate<String> ofJedis) {
    for (Class<?> caller : Callers.onThisThread()) {
      String name = caller.getName();
      if (name.startsWith(JEDIS) && ofJedis.test(name.substring(JEDIS.length()))) {
        return true;
      }
    }
    return false;
  }
}
